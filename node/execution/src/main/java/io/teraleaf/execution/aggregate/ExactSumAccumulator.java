package io.teraleaf.execution.aggregate;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.core.vector.WideVector;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Sums in 128 bits, which no number of 64-bit values overflows, and in BigIntegers beyond. */
final class ExactSumAccumulator extends NullableAccumulator {
  /** The low and then the high half for each group, side by side in one cache line. */
  private long[] sums = {};

  private final Map<Integer, BigInteger> excess = new HashMap<>();

  @Override
  public void grow(int capacity) {
    super.grow(capacity);
    sums = Arrays.copyOf(sums, 2 * capacity);
  }

  @Override
  public void add(int[] groups, Batch arguments) {
    ColumnVector column = arguments.column(0);
    boolean[] nulls = column.nulls();
    if (column instanceof LongVector longs) {
      long[] values = longs.values();
      for (int row = 0; row < longs.size(); row++) {
        if (nulls == null || !nulls[row]) {
          add(groups[row], values[row] >> 63, values[row]);
        }
      }
      return;
    }
    WideVector wide = (WideVector) column;
    for (int row = 0; row < wide.size(); row++) {
      if (nulls != null && nulls[row]) {
        continue;
      }
      int group = groups[row];
      if (wide.fitsLong(row) || (isModest(wide.high()[row]) && isModest(sums[2 * group + 1]))) {
        add(group, wide.high()[row], wide.low()[row]);
      } else {
        seen[group] = true;
        excess.merge(group, wide.bigInteger(row), BigInteger::add);
      }
    }
  }

  /** Two such high halves add up with room to spare for any number of 64-bit values. */
  private static boolean isModest(long high) {
    return high > -(1L << 60) && high < 1L << 60;
  }

  private void add(int group, long high, long low) {
    long before = sums[2 * group];
    long after = before + low;
    sums[2 * group] = after;
    sums[2 * group + 1] += high + (((before & low) | ((before | low) & ~after)) >>> 63);
    seen[group] = true;
  }

  @Override
  public ColumnVector results(int from, int count) {
    VectorBuilder results = new VectorBuilder(Layout.WIDE, count);
    for (int group = from; group < from + count; group++) {
      BigInteger more = excess.isEmpty() ? null : excess.get(group);
      if (!seen[group]) {
        results.appendNull();
      } else if (more == null) {
        results.appendWide(sums[2 * group + 1], sums[2 * group]);
      } else {
        results.appendWide(
            checked(more.add(WideVector.toBigInteger(sums[2 * group + 1], sums[2 * group]))));
      }
    }
    return results.build();
  }

  /** As in MySQL, a sum may outgrow its type's 65 digits, up to the 81 of its arithmetic. */
  private static BigInteger checked(BigInteger sum) {
    if (sum.abs().compareTo(BigInteger.TEN.pow(81)) >= 0) {
      throw new SqlException(
          ErrorCode.VALUE_OUT_OF_RANGE, "DECIMAL value is out of range in 'SUM'");
    }
    return sum;
  }

  @Override
  public long retainedBytes() {
    return 17L * seen.length + 128L * excess.size();
  }
}
