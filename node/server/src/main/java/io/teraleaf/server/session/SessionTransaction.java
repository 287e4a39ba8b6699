package io.teraleaf.server.session;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.transaction.Isolation;
import io.teraleaf.cluster.transaction.Recovery;
import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.server.variable.SessionVariables;
import io.teraleaf.sql.statement.Statement;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** When the transactions of a connection begin and end, by MySQL's rules. */
final class SessionTransaction {
  private final Aggregator aggregator;
  private final SessionState state;
  private final BooleanSupplier cancelled;
  private @Nullable Transaction open;

  /** Of the running statement, for other threads to look at. */
  private volatile @Nullable Transaction running;

  private boolean outdated;

  SessionTransaction(Aggregator aggregator, SessionState state, BooleanSupplier cancelled) {
    this.cancelled = cancelled;
    this.aggregator = aggregator;
    this.state = state;
  }

  boolean isOpen() {
    return open != null;
  }

  boolean hasWritten(Predicate<TableSchema> wanted) {
    return open != null && open.hasWritten(wanted);
  }

  /** From any thread. */
  boolean isWaitingForLock() {
    Transaction current = running;
    return current != null && current.isWaitingForLock();
  }

  void begin(Statement.Begin begin, Warnings warnings) {
    if (open != null) {
      commit();
    }
    boolean repeatable = state.variables.nextTransactionIsRepeatable();
    open = start(begin.access());
    if (begin.withSnapshot() && repeatable) {
      open.takeSnapshot();
    } else if (begin.withSnapshot()) {
      warnings.warn(
          ErrorCode.SNAPSHOT_IGNORED,
          "WITH CONSISTENT SNAPSHOT was ignored, as it needs the isolation level REPEATABLE READ");
    }
  }

  /** For the server's own statements, while no transaction is open. */
  void beginRepeatable() {
    open = aggregator.begin(Isolation.REPEATABLE_READ, false);
    open.takeSnapshot();
  }

  /** Outside a transaction, as in MySQL, it is gone with the statement. */
  void savepoint(String name) {
    beginUnlessAutocommit();
    if (open != null) {
      open.savepoint(name);
    }
  }

  void rollbackTo(String savepoint) {
    holding(savepoint).rollbackTo(savepoint);
  }

  void release(String savepoint) {
    holding(savepoint).release(savepoint);
  }

  private Transaction holding(String savepoint) {
    if (open == null) {
      throw new SqlException(
          ErrorCode.UNKNOWN_SAVEPOINT, "SAVEPOINT " + savepoint + " does not exist");
    }
    return open;
  }

  /** The transaction is over even if this fails. */
  void commit() {
    end(Transaction::commit);
  }

  void rollback() {
    end(Transaction::rollback);
  }

  private void end(Consumer<Transaction> outcome) {
    state.variables = state.variables.withoutNextTransaction();
    Transaction ending = open;
    open = null;
    if (ending != null) {
      try {
        outcome.accept(ending);
      } finally {
        state.temporaryTables.purge();
      }
    }
  }

  /** Commits, as a change to the catalog does first; such a change is itself a write. */
  void commitBeforeDefinition() {
    commit();
    requireWritable();
  }

  void requireWritable() {
    if (open != null ? open.isReadOnly() : state.variables.nextTransactionIsReadOnly()) {
      throw new SqlException(
          ErrorCode.READ_ONLY_TRANSACTION, "Cannot execute statement in a READ ONLY transaction.");
    }
  }

  /** For a statement that has failed without a trace, perhaps as a table changed under it. */
  void noteIfOutdated(SqlException failure) {
    outdated =
        failure.code() == ErrorCode.TABLE_CHANGED || failure.code() == ErrorCode.NO_SUCH_TABLE;
  }

  /** Whether the statement that has just failed may do better with a new plan. */
  boolean takeOutdated() {
    boolean was = outdated;
    outdated = false;
    return was;
  }

  /**
   * Runs a statement that uses tables. If it fails, it alone is undone; but error 1213 ends the
   * transaction. It is run again after a failover that has cost the transaction nothing else.
   *
   * @param repeatable asked after a failure: whether the statement can be run once more
   */
  <T> T run(Function<StatementScope, T> statement, BooleanSupplier repeatable) {
    beginUnlessAutocommit();
    Transaction transaction = open;
    if (transaction == null) {
      return runAlone(statement, repeatable);
    }
    Recovery recovery = new Recovery(cancelled);
    while (true) {
      try {
        return runIn(transaction, statement, repeatable);
      } catch (SqlException e) {
        if (e.code() == ErrorCode.DEADLOCK) {
          rollback();
          throw e;
        }
        if (outdated) {
          transaction.dropSnapshotOfLastStatement();
        }
        if (transaction.isRolledBack()
            || !repeatable.getAsBoolean()
            || !recovery.allowsRetry(transaction, e)) {
          throw e;
        }
      }
    }
  }

  /** Runs a statement that uses no table, and therefore begins no transaction. */
  <T> T runOutside(Function<StatementScope, T> statement) {
    try (Transaction transaction = aggregator.begin(Isolation.READ_COMMITTED, true)) {
      return runIn(transaction, statement, () -> false);
    }
  }

  /** A statement that is its whole transaction can start over after a deadlock or a failover. */
  private <T> T runAlone(Function<StatementScope, T> statement, BooleanSupplier repeatable) {
    SessionVariables chosen = state.variables;
    Recovery recovery = new Recovery(cancelled);
    RetryLimit retries = null;
    while (true) {
      state.variables = chosen;
      Transaction transaction = start(Statement.Access.DEFAULT);
      try (transaction) {
        T result = runIn(transaction, statement, repeatable);
        transaction.commit();
        return result;
      } catch (SqlException e) {
        retries = retries == null ? new RetryLimit(chosen.lockWait()) : retries;
        boolean again =
            repeatable.getAsBoolean()
                && (e.code() == ErrorCode.DEADLOCK
                    ? retries.allowAnother()
                    : recovery.allowsRetry(transaction, e));
        if (!again) {
          throw e;
        }
      }
    }
  }

  private <T> T runIn(
      Transaction transaction, Function<StatementScope, T> statement, BooleanSupplier repeatable) {
    Duration lockWait = state.variables.lockWait();
    RetryLimit retries = null;
    running = transaction;
    outdated = false;
    try (StatementScope scope = transaction.startStatement(lockWait)) {
      while (true) {
        try {
          T result = statement.apply(scope);
          scope.complete();
          return result;
        } catch (SqlException e) {
          if (e.code() != ErrorCode.WRITE_CONFLICT) {
            if (repeatable.getAsBoolean()) {
              noteIfOutdated(e);
            }
            throw e;
          }
          if (!scope.canRetry() || !repeatable.getAsBoolean()) {
            throw new SqlException(
                ErrorCode.DEADLOCK,
                "A row was changed after this transaction's snapshot; try restarting transaction",
                e);
          }
          retries = retries == null ? new RetryLimit(lockWait) : retries;
          if (!retries.allowAnother()) {
            throw new SqlException(
                ErrorCode.LOCK_WAIT_TIMEOUT,
                "Lock wait timeout exceeded, as the rows kept changing; try restarting transaction",
                e);
          }
          scope.restart();
        }
      }
    } finally {
      running = null;
    }
  }

  private void beginUnlessAutocommit() {
    if (open == null && !state.variables.autocommit()) {
      open = start(Statement.Access.DEFAULT);
    }
  }

  private Transaction start(Statement.Access access) {
    SessionVariables variables = state.variables;
    state.variables = variables.withoutNextTransaction();
    return aggregator.begin(
        variables.nextTransactionIsRepeatable()
            ? Isolation.REPEATABLE_READ
            : Isolation.READ_COMMITTED,
        access == Statement.Access.DEFAULT
            ? variables.nextTransactionIsReadOnly()
            : access == Statement.Access.READ_ONLY);
  }
}
