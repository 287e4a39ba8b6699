package io.teraleaf.cluster.transaction;

/** Where one statement stands in its transaction's steps. Only the statement moves it on. */
final class Steps {
  private final Transaction transaction;
  private final int first;
  private final boolean canRetry;
  private volatile int statement;
  private volatile int current;

  Steps(Transaction transaction, boolean canRetry) {
    this.transaction = transaction;
    this.canRetry = canRetry;
    first = transaction.nextStep();
    statement = first;
    current = first;
  }

  /** The first step of the statement's first try. */
  int first() {
    return first;
  }

  /** The first step of this try, below which its queries see the transaction's changes. */
  int statement() {
    return statement;
  }

  int current() {
    return current;
  }

  /** Whether no earlier statement depends on the snapshot. */
  boolean canRetry() {
    return canRetry;
  }

  void advance() {
    current = transaction.nextStep();
  }

  void startAgain() {
    advance();
    statement = current;
  }
}
