package io.teraleaf.storage.segment;

import io.teraleaf.core.vector.LongVector;

/** The smallest and largest of some rows that are not NULL; both zero if there are none. */
record LongBounds(long min, long max) {
  static LongBounds of(LongVector column, int from, int to) {
    long[] values = column.values();
    boolean[] nulls = column.nulls();
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int row = from; row < to; row++) {
      if (nulls == null || !nulls[row]) {
        min = Math.min(min, values[row]);
        max = Math.max(max, values[row]);
      }
    }
    return min > max ? new LongBounds(0, 0) : new LongBounds(min, max);
  }

  /** The distance between them, unsigned. */
  long span() {
    return max - min;
  }
}
