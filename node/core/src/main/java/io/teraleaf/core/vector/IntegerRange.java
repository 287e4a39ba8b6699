package io.teraleaf.core.vector;

import org.jspecify.annotations.Nullable;

/** The lowest and highest value of a vector of integers. It is empty if all are NULL. */
public record IntegerRange(long lowest, long highest) {
  /** Null unless all values are integers that fit longs. */
  public static @Nullable IntegerRange of(ColumnVector column) {
    if (!(column instanceof LongVector)
        && !(column instanceof WideVector wide && wide.allFitLongs(0, wide.size()))) {
      return null;
    }
    long[] values = lowHalves(column);
    boolean[] nulls = column.nulls();
    long lowest = Long.MAX_VALUE;
    long highest = Long.MIN_VALUE;
    for (int row = 0, size = column.size(); row < size; row++) {
      if (nulls == null || !nulls[row]) {
        lowest = Math.min(lowest, values[row]);
        highest = Math.max(highest, values[row]);
      }
    }
    return new IntegerRange(lowest, highest);
  }

  /** The lowest 64 bits of each of a vector's integers. */
  public static long[] lowHalves(ColumnVector column) {
    return column instanceof WideVector wide ? wide.low() : ((LongVector) column).values();
  }

  public boolean isEmpty() {
    return highest < lowest;
  }

  public boolean hasAtMost(long integers) {
    return isEmpty() || Long.compareUnsigned(highest - lowest, integers) < 0;
  }

  /** How many integers it spans, once {@link #hasAtMost} has shown that a long holds that. */
  public long size() {
    return isEmpty() ? 0 : highest - lowest + 1;
  }
}
