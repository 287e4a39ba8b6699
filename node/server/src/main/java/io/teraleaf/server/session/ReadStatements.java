package io.teraleaf.server.session;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.expression.AssignedVariables;
import io.teraleaf.execution.pruning.IndexChoice;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.optimizer.Estimates;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.PlanText;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.statement.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** The statements that run a query, and the queries within others. */
final class ReadStatements {
  private final Services services;
  private final SessionState state;
  private final SessionTransaction transaction;
  private final Cancellation cancellation;
  private final StatementRunner runner;

  ReadStatements(
      Services services,
      SessionState state,
      SessionTransaction transaction,
      Cancellation cancellation,
      StatementRunner runner) {
    this.services = services;
    this.state = state;
    this.transaction = transaction;
    this.cancellation = cancellation;
    this.runner = runner;
  }

  /** Runs a query whose columns assign these variables. */
  void select(Statement.Select select, Request request, AssignedVariables variables) {
    runner.assigning(variables, () -> select(select, request, false));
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
        runner.attempts(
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
            ? runner.compute(project.outputs(), request)
            : read(query, request, false, stream -> requireNonNull(stream.next()).row(0));
    return Cursor.typed(row, query.root().types());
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

  /**
   * The reader is called again if the query starts over, which it does only before its first row.
   */
  <T> T read(Query query, Request request, boolean profile, Function<BatchStream, T> reader) {
    boolean locks = query.locksRows();
    if (locks) {
      transaction.requireWritable();
    }
    AtomicBoolean unread = new AtomicBoolean(true);
    StatementRunner.Attempts<T> attempts =
        runner.attempts(
            request,
            profile,
            (scope, context) -> {
              runner.admit(query, context);
              BatchStream started = runner.start(query, scope, context);
              try (BatchStream rows =
                  locks ? services.writes().readAhead(started, context.memory()) : started) {
                // Before the first row the client is sent nothing.
                Runnable atFirstRow =
                    () -> {
                      runner.pass();
                      unread.setPlain(false);
                    };
                return reader.apply(new WatchedRows(rows, null, atFirstRow));
              }
            });
    T result =
        query.readsTable()
            ? runner.runAdmitted(attempts, unread::getPlain)
            : transaction.runOutside(attempts);
    attempts.keepInsertId();
    return result;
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
