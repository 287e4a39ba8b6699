package io.teraleaf.server.session;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.expression.AssignedVariables;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.expression.ConnectionLocks;
import io.teraleaf.execution.expression.SessionLink;
import io.teraleaf.execution.profile.StatementProfile;
import io.teraleaf.execution.pruning.IndexChoice;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.server.admission.Admission;
import io.teraleaf.server.variable.SessionVariables;
import io.teraleaf.server.write.WriteContext;
import io.teraleaf.server.write.Written;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.optimizer.Estimates;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.PlanText;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.statement.InsertSource;
import io.teraleaf.sql.statement.Statement;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The statements that run a query or write rows. */
final class DataStatements {
  private final Services services;
  private final SessionState state;
  private final SessionTransaction transaction;
  private final Cancellation cancellation;
  private final ConnectionLocks namedLocks;
  private final Admission admission;
  private @Nullable AssignedVariables assigning;

  DataStatements(
      Services services,
      SessionState state,
      SessionTransaction transaction,
      Cancellation cancellation,
      ConnectionLocks namedLocks,
      Admission admission) {
    this.admission = admission;
    this.namedLocks = namedLocks;
    this.services = services;
    this.state = state;
    this.transaction = transaction;
    this.cancellation = cancellation;
  }

  /** Runs a query whose columns assign these variables. */
  void select(Statement.Select select, Request request, AssignedVariables variables) {
    assigning = variables;
    try {
      select(select, request, false);
    } finally {
      assigning = null;
    }
  }

  void select(Statement.Select select, Request request, boolean profile) {
    timed(
        select,
        () -> {
          long rows =
              read(
                  limited(select.query()),
                  request,
                  profile,
                  stream -> request.exchange().sendRows(select.columns(), stream));
          services.metrics().returned(rows);
          state.workload.returned(rows);
        });
  }

  /** As in MySQL, no time limit holds within a procedure. */
  void timed(Statement.Select select, Runnable work) {
    long millis =
        select.timeLimitMillis() > 0 ? select.timeLimitMillis() : state.variables.timeLimitMillis();
    if (millis == 0 || state.frame != null) {
      work.run();
    } else {
      cancellation.within(millis, work);
    }
  }

  /** Describes a plan, with the indexes that these parameters lead its scans to. */
  List<String> explain(Statement.Explain explain, Request request) {
    Estimates estimates = Estimates.of(state, request.parameters());
    Function<Plan, String> notes =
        plan -> explain.withEstimates() ? " est_rows=" + Math.round(estimates.rows(plan)) : "";
    return transaction.runOutside(
        new Attempts<>(
            request,
            false,
            (_, context) ->
                PlanText.explain(
                    explain.query(),
                    request.parameters(),
                    scan -> IndexChoice.explain(scan, context),
                    notes)));
  }

  /** The values of a query that gives one row. */
  List<Literal> evaluate(Query query, Request request) {
    List<Value> row =
        query.subqueries().isEmpty()
                && query.root() instanceof Plan.Project project
                && project.input().equals(Plans.ONE_ROW)
            ? compute(project.outputs(), request)
            : read(query, request, false, stream -> requireNonNull(stream.next()).row(0));
    return typed(row, query.root().types());
  }

  /** Needs neither a transaction nor operators, which would cost a procedure's loop the most. */
  private List<Value> compute(List<Expression> expressions, Request request) {
    SessionLink link = new SessionLink(namedLocks, assigning);
    List<Value> row = new ArrayList<>(expressions.size());
    try (QueryContext context = newContext(request, false, link)) {
      cancellation.during(
          () -> stop(context),
          () -> {
            expressions.forEach(expression -> row.add(context.constant(expression)));
            return row;
          });
    }
    link.lastInsertId().ifPresent(id -> state.lastInsertId = id);
    return row;
  }

  private QueryContext newContext(Request request, boolean profile, SessionLink link) {
    long nowMicros = ChronoUnit.MICROS.between(Instant.EPOCH, services.wallClock().instant());
    Bindings bindings =
        new Bindings(
            request.parameters(),
            List.of(),
            nowMicros,
            state.timeZone(),
            state.dateOrder(),
            state.sqlMode(),
            link);
    return services
        .executor()
        .newContext(bindings, state.variables.executionOptions(profile), request.warnings());
  }

  /** Runs a query to its end, and keeps its rows in the given memory or on disk. */
  Cursor open(Query query, Request request, MemoryBudget memory) {
    List<BatchStream> spools = new ArrayList<>(1);
    try {
      read(query, request, false, rows -> spools.add(services.writes().spool(rows, memory)));
      return new Cursor(spools.removeLast(), query.root().types());
    } finally {
      spools.forEach(BatchStream::close);
    }
  }

  static List<Literal> typed(List<Value> row, List<SqlType> types) {
    List<Literal> literals = new ArrayList<>(row.size());
    for (Value value : row) {
      literals.add(new Literal(value, types.get(literals.size())));
    }
    return literals;
  }

  Completion insert(Statement.Insert insert, Request request, boolean profile) {
    boolean queries = insert.source() instanceof InsertSource.FromQuery;
    return write(
        request,
        profile,
        queries,
        () -> true,
        context -> services.writes().insert(insert, context));
  }

  /** The client sends its file only once. */
  Completion load(Statement.LoadData load, Request request) {
    AtomicBoolean unasked = new AtomicBoolean(true);
    return write(
        request,
        /* profile= */ false,
        /* queries= */ false,
        unasked::get,
        context -> {
          TableSchema _ = context.scope().writing(load.table());
          unasked.set(false);
          return services.writes().load(load, request.exchange(), context);
        });
  }

  Completion change(Statement.Change change, Request request, boolean profile) {
    return write(
        request, profile, true, () -> true, context -> services.writes().change(change, context));
  }

  Completion change(Statement.ChangeSeveral several, Request request, boolean profile) {
    return write(
        request, profile, true, () -> true, context -> services.writes().change(several, context));
  }

  /** {@code queries} tells whether the write begins with a query for its rows. */
  private Completion write(
      Request request,
      boolean profile,
      boolean queries,
      BooleanSupplier repeatable,
      Function<WriteContext, Written> writer) {
    transaction.requireWritable();
    Attempts<Written> attempts =
        new Attempts<>(
            request,
            profile,
            (scope, context) -> {
              Written written =
                  writer.apply(
                      new WriteContext(
                          scope,
                          context,
                          (query, inner) ->
                              new WatchedRows(
                                  start(query, scope, inner),
                                  () -> admission.begin(query, () -> stop(context)),
                                  admission::pass),
                          state.variables.foreignKeyChecks()));
              // A conflict that only the statement's end showed could not be retried.
              scope.flush();
              return written;
            });
    Written written =
        queries ? runAdmitted(attempts, repeatable) : transaction.run(attempts, repeatable);
    Completion completion = written.completion();
    services.metrics().wrote(completion.affectedRows());
    if (written.generatedId() != 0) {
      state.lastInsertId = written.generatedId();
    } else if (attempts.keepInsertId()) {
      return new Completion(
          completion.affectedRows(), completion.foundRows(), state.lastInsertId, completion.info());
    }
    return completion;
  }

  /**
   * The reader is called again if the query starts over, which it does only before its first row.
   */
  <T> T read(Query query, Request request, boolean profile, Function<BatchStream, T> reader) {
    boolean locks = query.locksRows();
    if (locks) {
      transaction.requireWritable();
    }
    AtomicBoolean unread = new AtomicBoolean(true);
    Attempts<T> attempts =
        new Attempts<>(
            request,
            profile,
            (scope, context) -> {
              admission.begin(query, () -> stop(context));
              BatchStream started = start(query, scope, context);
              try (BatchStream rows =
                  locks ? services.writes().readAhead(started, context.memory()) : started) {
                // Before the first row the client is sent nothing.
                Runnable atFirstRow =
                    () -> {
                      admission.pass();
                      unread.setPlain(false);
                    };
                return reader.apply(new WatchedRows(rows, null, atFirstRow));
              }
            });
    T result =
        query.readsTable()
            ? runAdmitted(attempts, unread::getPlain)
            : transaction.runOutside(attempts);
    attempts.keepInsertId();
    return result;
  }

  /** A statement that starts again after the queue gets what SET TRANSACTION chose for it. */
  private <T> T runAdmitted(Attempts<T> attempts, BooleanSupplier repeatable) {
    SessionVariables chosen = state.variables;
    return admission.run(() -> {
      if (!transaction.isOpen()) {
        state.variables = chosen;
      }
      return transaction.run(attempts, repeatable);
    });
  }

  private static void stop(QueryContext context) {
    requireNonNull(context.bindings().session()).interrupt();
    context.cancel();
  }

  /** Starts a query. One that is profiled leaves its profile in the session when it ends. */
  private BatchStream start(Query query, StatementScope scope, QueryContext context) {
    if (!context.options().profile()) {
      return scope.query(query, context);
    }
    long startNanos = System.nanoTime();
    ResultStream rows = scope.query(query, context);
    return new BatchStream() {
      @Override
      public @Nullable Batch next() {
        Batch batch = rows.next();
        if (batch == null) {
          long elapsedNanos = System.nanoTime() - startNanos;
          Estimates estimates = Estimates.of(state, context.bindings().parameters());
          state.profile = StatementProfile.of(query, rows.profile(), elapsedNanos, estimates);
        }
        return batch;
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }

  /** Runs a statement, each time afresh, and where KILL and the loss of the client can reach it. */
  private final class Attempts<T> implements Function<StatementScope, T> {
    private final Request request;
    private final boolean profile;
    private final BiFunction<StatementScope, QueryContext, T> work;
    private @Nullable SessionLink latest;

    Attempts(Request request, boolean profile, BiFunction<StatementScope, QueryContext, T> work) {
      this.request = request;
      this.profile = profile;
      this.work = work;
    }

    @Override
    public T apply(StatementScope scope) {
      if (latest != null) {
        request.warnings().clear();
        Optional.ofNullable(assigning).ifPresent(AssignedVariables::clear);
      }
      SessionLink link = new SessionLink(namedLocks, assigning);
      latest = link;
      try (QueryContext context = newContext(request, profile, link)) {
        return cancellation.during(
            () -> {
              stop(context);
              scope.cancel();
            },
            () -> work.apply(scope, context));
      }
    }

    /** Gives the session the argument of LAST_INSERT_ID, and tells whether there was one. */
    boolean keepInsertId() {
      OptionalLong given = requireNonNull(latest).lastInsertId();
      if (given.isPresent()) {
        state.lastInsertId = given.getAsLong();
      }
      return given.isPresent();
    }
  }

  /** Applies {@code sql_select_limit}, over which a LIMIT of the query's own takes precedence. */
  private Query limited(Query query) {
    long limit = state.variables.selectLimit();
    return limit == Long.MAX_VALUE || state.frame != null || hasLimit(query.root())
        ? query
        : new Query(new Plan.Limit(query.root(), 0, limit), query.subqueries());
  }

  private static boolean hasLimit(Plan plan) {
    return plan instanceof Plan.Project project
        ? hasLimit(project.input())
        : plan instanceof Plan.Limit || plan instanceof Plan.TopN;
  }
}
