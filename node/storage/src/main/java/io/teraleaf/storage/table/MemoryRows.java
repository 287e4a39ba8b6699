package io.teraleaf.storage.table;

import io.teraleaf.core.vector.Batch;
import java.util.List;

/** Rows of a snapshot that are in no segment. Any thread may read them. */
public interface MemoryRows {
  /** The number of slots, each of which holds a row or nothing. Never 0. */
  int slots();

  /** Whether all are known to meet the seek's implied condition. */
  default boolean isVouched() {
    return false;
  }

  /**
   * The rows in a range of slots, which may be none. The same range gives the same rows each time.
   *
   * @param columns of the table, or {@link RowIds#COLUMN} for a vector of longs with the addresses
   */
  Batch read(List<Integer> columns, int from, int count);
}
