package io.teraleaf.storage.transaction;

import io.teraleaf.core.vector.Batch;

/**
 * The rows that have some keys. Row {@code i} equals key {@code keys[i]} and is at {@code
 * addresses[i]}.
 *
 * @param rows with all of the table's columns
 * @param complete false if more rows have the keys, which only those that rows may share can be
 */
public record KeyMatches(int[] keys, long[] addresses, Batch rows, boolean complete) {
  /** About the most that one call gives for keys that rows may share. */
  public static final int MAX_ROWS = 65_536;

  public static final long MAX_BYTES = 8L << 20;

  public KeyMatches withRows(Batch changed) {
    return new KeyMatches(keys, addresses, changed, complete);
  }
}
