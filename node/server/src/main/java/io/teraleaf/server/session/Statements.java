package io.teraleaf.server.session;

import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.type.Value;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.mysql.handler.Exchange;
import io.teraleaf.server.admission.Admission;
import io.teraleaf.sql.statement.PlannedStatement;
import io.teraleaf.sql.statement.ProgramStatement;
import io.teraleaf.sql.statement.Statement;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Takes each statement of a connection, or of its procedures, from planning to diagnostics. */
final class Statements {

  private final Services services;
  private final SessionState state;
  private final SessionTransaction transaction;
  private final Cancellation cancellation;
  private final ReadStatements reads;
  private final WriteStatements writes;
  private final SessionLocks locks;
  private final Admission admission;
  private final StatementSwitch kinds;

  Statements(
      Services services,
      SessionState state,
      SessionTransaction transaction,
      Cancellation cancellation) {
    this.services = services;
    this.state = state;
    this.transaction = transaction;
    this.cancellation = cancellation;

    locks = new SessionLocks(services.aggregator(), state, transaction, cancellation);
    admission = services.queue().newAdmission(new QueueWaiter(state, cancellation));
    StatementRunner runner =
        new StatementRunner(services, state, transaction, cancellation, locks.named(), admission);
    reads = new ReadStatements(services, state, transaction, cancellation, runner);
    writes = new WriteStatements(services, state, transaction, runner);
    kinds = new StatementSwitch(services, state, transaction, cancellation, this, admission);
  }

  ReadStatements reads() {
    return reads;
  }

  WriteStatements writes() {
    return writes;
  }

  SessionLocks locks() {
    return locks;
  }

  /** From any thread: the state in the process list. */
  String activity() {
    return admission.isWaiting() ? "Waiting in query queue" : locks.activity();
  }

  void checkCancelled() {
    cancellation.check();
  }

  /** Plans a statement that is to run now, once no other connection has locked its tables. */
  PlannedStatement plan(Supplier<PlannedStatement> plan) {
    PlannedStatement planned = planUnderLease(plan);
    while (!locks.admit(planned.statement())) {
      planned = planUnderLease(plan);
    }
    return planned;
  }

  /** Without a lease the catalog may be out of date, which only a few statements can do with. */
  private PlannedStatement planUnderLease(Supplier<PlannedStatement> plan) {
    Directory directory = services.aggregator().directory();
    if (!directory.holdsLease()) {
      try {
        PlannedStatement planned = plan.get();
        if (needsNoCatalog(planned.statement())) {
          return planned;
        }
      } catch (SqlException _) {
        // It fails again below, unless a newer catalog has what it names.
      }
      directory.awaitLease();
    }
    return plan.get();
  }

  /** A commit waits for the lease by itself, so that its failure ends the transaction. */
  private static boolean needsNoCatalog(Statement statement) {
    return statement instanceof Statement.Commit
        || statement instanceof Statement.Rollback
        || statement instanceof Statement.ShowWarnings
        || statement instanceof Statement.ShowProcessList;
  }

  Diagnostics diagnose(Warnings warnings, long rowCount) {
    return Diagnostics.of(warnings, rowCount, state.variables.keepsNotes());
  }

  /** Runs a statement, which leaves its diagnostics unless it fails. See {@link #runAfresh}. */
  Completion execute(
      PlannedStatement planned,
      Supplier<PlannedStatement> planner,
      Warnings warnings,
      Exchange exchange) {
    cancellation.check();
    Completion completion =
        runAfresh(planned, planner, parameters -> new Request(parameters, warnings, exchange));
    if (!Diagnostics.outlast(planned.statement())) {
      state.diagnostics = diagnose(warnings, completion.rowCount(state.client().countsFoundRows()));
    }
    return completion;
  }

  /** Runs a statement, and plans it again if one of its tables was altered before it got going. */
  Completion runAfresh(
      PlannedStatement first,
      Supplier<PlannedStatement> planner,
      Function<List<Value>, Request> requests) {
    RetryLimit retries = null;
    long failedAtVersion = -1;
    for (PlannedStatement planned = first; ; planned = plan(planner)) {
      Request request = requests.apply(planned.parameters());
      boolean _ = transaction.takeOutdated();
      try {
        return kinds.run(planned.statement(), request);
      } catch (SqlException e) {
        long version = services.aggregator().catalog().version();
        retries = retries == null ? new RetryLimit(state.variables.lockWait()) : retries;
        if (!transaction.takeOutdated()
            || planned.statement() instanceof Statement.Procedural(ProgramStatement.Call _)
            || version == failedAtVersion
            || !retries.allowAnother()) {
          throw e;
        }
        failedAtVersion = version;
        request.warnings().clear();
      }
    }
  }

  /** Leaves the diagnostics of a failure, and gives it back. */
  SqlException failed(SqlException failure, Warnings warnings) {
    state.diagnostics = diagnose(warnings, Diagnostics.NO_ROW_COUNT).withError(failure);
    return failure;
  }

  void close() {
    kinds.close();
    locks.close();
    admission.close();
  }
}
