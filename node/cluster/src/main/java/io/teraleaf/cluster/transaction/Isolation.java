package io.teraleaf.cluster.transaction;

public enum Isolation {
  /** Each statement sees what was committed when it first reads a table. */
  READ_COMMITTED,
  /** Every statement sees what was committed when the transaction first read a table. */
  REPEATABLE_READ
}
