package io.teraleaf.server.session;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.transaction.Isolation;
import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.server.variable.SessionVariables;
import io.teraleaf.sql.statement.Statement;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** When the transactions of a connection begin and end, by MySQL's rules. */
final class SessionTransaction {
  private final Aggregator aggregator;
  private final SessionState state;
  private @Nullable Transaction open;

  SessionTransaction(Aggregator aggregator, SessionState state) {
    this.aggregator = aggregator;
    this.state = state;
  }

  boolean isOpen() {
    return open != null;
  }

  void begin(Statement.Access access) {
    if (open != null) {
      commit();
    }
    open = start(access);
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
      outcome.accept(ending);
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

  /** Runs a statement that uses tables. If it fails, it alone is undone. */
  <T> T run(Function<StatementScope, T> statement) {
    if (open == null && !state.variables.autocommit()) {
      open = start(Statement.Access.DEFAULT);
    }
    return open != null
        ? runIn(open, statement)
        : runAlone(start(Statement.Access.DEFAULT), statement);
  }

  /** Runs a statement that uses no table, and therefore begins no transaction. */
  <T> T runOutside(Function<StatementScope, T> statement) {
    return runAlone(aggregator.begin(Isolation.READ_COMMITTED, true), statement);
  }

  private static <T> T runAlone(Transaction transaction, Function<StatementScope, T> statement) {
    try (transaction) {
      T result = runIn(transaction, statement);
      transaction.commit();
      return result;
    }
  }

  private static <T> T runIn(Transaction transaction, Function<StatementScope, T> statement) {
    try (StatementScope scope = transaction.startStatement()) {
      T result = statement.apply(scope);
      scope.complete();
      return result;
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
