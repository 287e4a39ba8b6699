package io.teraleaf.storage.table;

/**
 * What a reader sees: the commits at or before a timestamp, and what its own transaction appended
 * in statements numbered below its own.
 */
public record ReadView(long timestamp, long transactionId, int statement) {
  /** The id of a reader that has written nothing. No transaction has it. */
  public static final long NO_TRANSACTION = 0;

  public static ReadView at(long timestamp) {
    return new ReadView(timestamp, NO_TRANSACTION, 0);
  }
}
