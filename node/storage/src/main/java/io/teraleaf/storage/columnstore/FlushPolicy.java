package io.teraleaf.storage.columnstore;

import io.teraleaf.core.time.HybridClock;
import io.teraleaf.storage.table.TableLimits;

/** Decides when the buffer that takes a table's rows is flushed. */
record FlushPolicy(TableLimits limits) {
  /**
   * Seeks step over a hot row's old versions, so a buffer that is mostly those is flushed early.
   */
  private static final int MIN_DEAD_ROWS = 2048;

  /** Scans are much slower on a buffer, so one of some size is flushed once writes pause. */
  private static final int MIN_IDLE_ROWS = 4096;

  private static final long IDLE_MICROS = 2_000_000;

  /** The oldest reader's timestamp stands in for the time. */
  boolean isDue(RowBuffer buffer, long oldestReader) {
    return buffer.size() >= limits.bufferRows()
        || buffer.rawBytes() >= limits.bufferBytes()
        || buffer.deletions.count() > Math.max(MIN_DEAD_ROWS, buffer.size() / 2)
        || (buffer.size() >= MIN_IDLE_ROWS
            && HybridClock.microsBetween(buffer.newestCommit(), oldestReader) >= IDLE_MICROS);
  }
}
