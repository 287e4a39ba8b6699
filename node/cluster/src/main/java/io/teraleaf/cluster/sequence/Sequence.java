package io.teraleaf.cluster.sequence;

import io.teraleaf.core.convert.Decimals;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;

/**
 * One table's AUTO_INCREMENT counter. Values are unsigned. Safe for use by many threads.
 *
 * <p>Values are reserved on disk a block at a time, so a crash skips the rest of a block. A block
 * that lasts less than a second doubles the next one, and any other halves it.
 */
public final class Sequence {
  private static final long MIN_BLOCK = 1000;
  private static final long BUSY_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** A block is at most the column's range shifted by this, so crashes do not use it up. */
  private static final int MAX_BLOCK_SHIFT = 10;

  private final String description;
  private final long maximum;
  private final LongConsumer storeCeiling;
  private long last;
  private long ceiling;
  private long block;
  private long reservedAtNanos;
  private boolean stopped;

  Sequence(TableSchema table, long last, LongConsumer storeCeiling) {
    ColumnSchema column = table.columns().get(Sequences.columnOf(table));
    description = "AUTO_INCREMENT column '%s' of table '%s'".formatted(column.name(), table.name());
    maximum = Decimals.maximum(column.type()).longValue();
    this.last = Long.compareUnsigned(last, maximum) > 0 ? maximum : last;
    this.storeCeiling = storeCeiling;
    ceiling = this.last;
  }

  /** Takes so many consecutive values, and gives the first. */
  public synchronized long take(long count) {
    if (Long.compareUnsigned(count, maximum - last) > 0) {
      throw new SqlException(
          ErrorCode.AUTO_INCREMENT_EXHAUSTED,
          "The %s has run out of values: its type ends at %s"
              .formatted(description, Long.toUnsignedString(maximum)));
    }
    long first = last + 1;
    advanceTo(last + count);
    return first;
  }

  /** Makes sure that a value, which fits the column, and all below it are never given out. */
  public synchronized void advanceTo(long value) {
    if (stopped) {
      throw new SqlException(ErrorCode.SHUTTING_DOWN, "Server shutdown in progress");
    }
    if (Long.compareUnsigned(value, ceiling) > 0) {
      reserveFrom(value);
    }
    if (Long.compareUnsigned(value, last) > 0) {
      last = value;
    }
  }

  /** The largest value that has been given out or skipped; 0 if there is none. */
  public synchronized long last() {
    return last;
  }

  private void reserveFrom(long value) {
    long now = System.nanoTime();
    long wanted = Math.max(MIN_BLOCK, now - reservedAtNanos < BUSY_NANOS ? block * 2 : block / 2);
    block = Math.min(wanted, maximum >>> MAX_BLOCK_SHIFT);
    reservedAtNanos = now;
    long raised = Long.compareUnsigned(block, maximum - value) > 0 ? maximum : value + block;
    storeCeiling.accept(raised);
    ceiling = raised;
  }

  /** Gives the last value, and none after it. */
  synchronized long stop() {
    stopped = true;
    return last;
  }
}
