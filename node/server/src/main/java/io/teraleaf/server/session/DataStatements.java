package io.teraleaf.server.session;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.expression.EvaluationContext;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.server.write.WriteContext;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.statement.Statement;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The statements that run a query or write rows. */
final class DataStatements {
  private final Services services;
  private final SessionState state;
  private final SessionTransaction transaction;
  private final Cancellation cancellation;

  DataStatements(
      Services services,
      SessionState state,
      SessionTransaction transaction,
      Cancellation cancellation) {
    this.services = services;
    this.state = state;
    this.transaction = transaction;
    this.cancellation = cancellation;
  }

  void select(Statement.Select select, Request request, boolean profile) {
    long rows =
        read(
            limited(select.query()),
            request,
            profile,
            stream -> request.exchange().sendRows(select.columns(), stream));
    services.metrics().returned(rows);
  }

  /** The values of a query that gives one row. */
  List<Literal> evaluate(Query query, Request request) {
    List<Value> row = read(query, request, false, stream -> requireNonNull(stream.next()).row(0));
    List<SqlType> types = query.root().types();
    return IntStream.range(0, row.size())
        .mapToObj(column -> new Literal(row.get(column), types.get(column)))
        .toList();
  }

  Completion insert(Statement.Insert insert, Request request, boolean profile) {
    return write(
        insert.table(), request, profile, context -> services.writes().insert(insert, context));
  }

  Completion load(Statement.LoadData load, Request request) {
    return write(
        load.table(),
        request,
        false,
        context -> services.writes().load(load, request.exchange(), context));
  }

  private Completion write(
      TableSchema table,
      Request request,
      boolean profile,
      Function<WriteContext, Completion> writer) {
    transaction.requireWritable();
    Completion completion =
        transaction.run(scope ->
            inContext(
                request, profile, context -> writer.apply(writeContext(table, scope, context))));
    services.metrics().wrote(completion.affectedRows());
    return completion;
  }

  private WriteContext writeContext(TableSchema table, StatementScope scope, QueryContext context) {
    return new WriteContext(
        new EvaluationContext(
            context.bindings(), context.warnings(), context.options().compile(), context.memory()),
        query -> start(query, scope, context),
        rows -> {
          cancellation.check();
          scope.insert(table, rows);
        });
  }

  private <T> T read(
      Query query, Request request, boolean profile, Function<BatchStream, T> reader) {
    Function<StatementScope, T> statement =
        scope ->
            inContext(
                request,
                profile,
                context -> {
                  try (BatchStream rows = start(query, scope, context)) {
                    return reader.apply(rows);
                  }
                });
    return readsTable(query) ? transaction.run(statement) : transaction.runOutside(statement);
  }

  /** Starts a query. One that is profiled leaves its profile in the session when it ends. */
  private BatchStream start(Query query, StatementScope scope, QueryContext context) {
    ResultStream rows = scope.query(query, context);
    if (!context.options().profile()) {
      return rows;
    }
    return new BatchStream() {
      @Override
      public @Nullable Batch next() {
        Batch batch = rows.next();
        if (batch == null) {
          state.profile = rows.profile();
        }
        return batch;
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }

  private <T> T inContext(Request request, boolean profile, Function<QueryContext, T> work) {
    long nowMicros = ChronoUnit.MICROS.between(Instant.EPOCH, services.wallClock().instant());
    Bindings bindings = new Bindings(request.parameters(), List.of(), nowMicros, state.timeZone());
    try (QueryContext context =
        services
            .executor()
            .newContext(bindings, state.variables.executionOptions(profile), request.warnings())) {
      return cancellation.during(context, () -> work.apply(context));
    }
  }

  /** Applies {@code sql_select_limit}, over which a LIMIT of the query's own takes precedence. */
  private Query limited(Query query) {
    long limit = state.variables.selectLimit();
    return limit == Long.MAX_VALUE || hasLimit(query.root())
        ? query
        : new Query(new Plan.Limit(query.root(), 0, limit), query.subqueries());
  }

  private static boolean hasLimit(Plan plan) {
    return plan instanceof Plan.Project project
        ? hasLimit(project.input())
        : plan instanceof Plan.Limit || plan instanceof Plan.TopN;
  }

  private static boolean readsTable(Query query) {
    return readsTable(query.root())
        || query.subqueries().stream().anyMatch(subquery -> readsTable(subquery.plan()));
  }

  private static boolean readsTable(Plan plan) {
    return plan instanceof Plan.Unary unary ? readsTable(unary.input()) : plan instanceof Plan.Scan;
  }
}
