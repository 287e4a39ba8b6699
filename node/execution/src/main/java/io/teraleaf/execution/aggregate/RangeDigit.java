package io.teraleaf.execution.aggregate;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.function.exact.Narrow;
import org.jspecify.annotations.Nullable;

/**
 * Codes an integer by its distance from a base, which lies below all values so far. NULL is zero.
 */
final class RangeDigit implements KeyDigit {
  /** Values within this leave room for the sums below. */
  private static final long MAX_MAGNITUDE = 1L << 60;

  private long least = Long.MAX_VALUE;
  private long greatest = Long.MIN_VALUE;
  private long base;
  private int bits;

  @Override
  public boolean admit(ColumnVector column) {
    long[] values = Narrow.values(column);
    if (values != null && areCovered(values, column.nulls(), column.size())) {
      return true;
    }
    for (int row = 0; values != null && row < column.size(); row++) {
      if (!column.isNull(row)) {
        least = Math.min(least, values[row]);
        greatest = Math.max(greatest, values[row]);
      }
    }
    if (values == null || least < -MAX_MAGNITUDE || greatest > MAX_MAGNITUDE) {
      bits = TOO_MANY_BITS;
      return false;
    }
    // The range at least doubles, and has its spare codes on both sides, so it seldom moves.
    long span = greatest - least + 1;
    bits = Math.max(bits + 1, Long.SIZE - Long.numberOfLeadingZeros(span + span / 16));
    base = least - 1 - ((1L << bits) - 1 - span) / 2;
    return false;
  }

  private boolean areCovered(long[] values, boolean @Nullable [] nulls, int rows) {
    long lowest = base + 1;
    long highest = base + (1L << bits) - 1;
    long signs = 0;
    if (nulls == null) {
      for (int row = 0; row < rows; row++) {
        signs |= (values[row] - lowest) | (highest - values[row]);
      }
    } else {
      for (int row = 0; row < rows; row++) {
        signs |= nulls[row] ? 0 : (values[row] - lowest) | (highest - values[row]);
      }
    }
    return signs >= 0;
  }

  @Override
  public int bits() {
    return bits;
  }

  @Override
  public void appendTo(long[] joint, ColumnVector column) {
    long[] values = requireNonNull(Narrow.values(column));
    boolean[] nulls = column.nulls();
    int rows = column.size();
    int shift = bits;
    long zero = base;
    if (nulls == null) {
      for (int row = 0; row < rows; row++) {
        joint[row] = joint[row] << shift | (values[row] - zero);
      }
    } else {
      for (int row = 0; row < rows; row++) {
        joint[row] = joint[row] << shift | (nulls[row] ? 0 : values[row] - zero);
      }
    }
  }

  @Override
  public long retainedBytes() {
    return 0;
  }
}
