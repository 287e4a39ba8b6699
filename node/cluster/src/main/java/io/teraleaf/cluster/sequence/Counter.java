package io.teraleaf.cluster.sequence;

import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;

/**
 * One table's AUTO_INCREMENT counter, on the leader. Values are unsigned. Safe for use by many
 * threads.
 *
 * <p>Values are reserved a block at a time, so a lost leader skips the rest of a block. A block
 * that lasts less than a second doubles the next one, and any other halves it.
 */
final class Counter {
  private static final long MIN_BLOCK = 1000;
  private static final long BUSY_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** A block is at most the column's range shifted by this, so crashes do not use it up. */
  private static final int MAX_BLOCK_SHIFT = 10;

  private final long maximum;
  private final LongConsumer storeCeiling;
  private long last;
  private long ceiling;
  private long block;
  private long reservedAtNanos;
  private boolean stopped;

  Counter(long last, long maximum, LongConsumer storeCeiling) {
    this.maximum = maximum;
    this.last = Long.compareUnsigned(last, maximum) > 0 ? maximum : last;
    this.storeCeiling = storeCeiling;
    ceiling = this.last;
  }

  /** Takes so many consecutive values and gives the last, or 0 if too few are left. */
  synchronized long take(long count) {
    return Long.compareUnsigned(count, maximum - last) > 0 ? 0 : advanceTo(last + count);
  }

  /** Gives the largest value that is then used or skipped. */
  synchronized long advanceTo(long value) {
    if (stopped) {
      throw Counters.moved();
    }
    if (Long.compareUnsigned(value, ceiling) > 0) {
      reserveFrom(value);
    }
    if (Long.compareUnsigned(value, last) > 0) {
      last = value;
    }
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
