package io.teraleaf.execution.aggregate;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.core.vector.WideVector;
import io.teraleaf.execution.function.exact.Narrow;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sums exact numbers. A sum is a long, whatever its type; only an overflow or a wider value brings
 * in a second long for the multiples of 2^64, and only one near 128 bits a BigInteger.
 */
final class ExactSumAccumulator extends NullableAccumulator {
  /** As in MySQL, a sum may outgrow its type's 65 digits, up to the 81 of its arithmetic. */
  private static final BigInteger LIMIT = BigInteger.TEN.pow(81);

  private long[] sums = {};
  private long @Nullable [] carries;
  private final Map<Integer, BigInteger> excess = new HashMap<>();

  @Override
  public void grow(int capacity) {
    super.grow(capacity);
    sums = Arrays.copyOf(sums, capacity);
    carries = carries == null ? null : Arrays.copyOf(carries, capacity);
  }

  @Override
  public void add(int[] groups, Batch arguments) {
    ColumnVector column = arguments.column(0);
    long[] values = Narrow.values(column);
    boolean[] nulls = column.nulls();
    int rows = column.size();
    if (values == null) {
      addWide(groups, (WideVector) column);
    } else if (nulls != null) {
      for (int row = 0; row < rows; row++) {
        if (!nulls[row]) {
          add(groups[row], values[row]);
        }
      }
    } else if (sums.length == 1 && rows > 0) {
      addToOnlyGroup(values, rows);
    } else {
      addLongs(groups, values, rows);
    }
  }

  private void addLongs(int[] groups, long[] values, int rows) {
    long[] totals = sums;
    boolean[] hasValue = seen;
    for (int row = 0; row < rows; row++) {
      int group = groups[row];
      long value = values[row];
      long before = totals[group];
      long after = before + value;
      totals[group] = after;
      hasValue[group] = true;
      if (((before ^ after) & (value ^ after)) < 0) {
        carry(group, value >> 63 | 1);
      }
    }
  }

  /** Sums the halves apart, which cannot overflow, in a loop that the JIT vectorizes. */
  private void addToOnlyGroup(long[] values, int rows) {
    long upper = 0;
    long lower = 0;
    for (int row = 0; row < rows; row++) {
      upper += values[row] >> Integer.SIZE;
      lower += values[row] & 0xFFFF_FFFFL;
    }
    add(0, lower);
    add(0, upper >> Integer.SIZE, upper << Integer.SIZE);
  }

  private void addWide(int[] groups, WideVector wide) {
    for (int row = 0; row < wide.size(); row++) {
      int group = groups[row];
      if (wide.isNull(row)) {
        continue;
      }
      if (isModest(wide.high()[row]) && (carries == null || isModest(carries[group]))) {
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
    add(group, low);
    carry(group, high - (low >> 63));
  }

  private void add(int group, long value) {
    long before = sums[group];
    long after = before + value;
    sums[group] = after;
    seen[group] = true;
    if (((before ^ after) & (value ^ after)) < 0) {
      carry(group, value >> 63 | 1);
    }
  }

  private void carry(int group, long amount) {
    if (amount != 0) {
      carries = carries == null ? new long[sums.length] : carries;
      carries[group] += amount;
    }
  }

  @Override
  public ColumnVector results(int from, int count) {
    if (carries == null && excess.isEmpty()) {
      return WideVector.widen(
          new LongVector(Arrays.copyOfRange(sums, from, from + count), nulls(from, count), count));
    }
    VectorBuilder results = new VectorBuilder(Layout.WIDE, count);
    for (int group = from; group < from + count; group++) {
      BigInteger more = excess.isEmpty() ? null : excess.get(group);
      long high = (carries == null ? 0 : carries[group]) + (sums[group] >> 63);
      if (!seen[group]) {
        results.appendNull();
      } else if (more == null) {
        results.appendWide(high, sums[group]);
      } else {
        results.appendWide(checked(more.add(WideVector.toBigInteger(high, sums[group]))));
      }
    }
    return results.build();
  }

  private static BigInteger checked(BigInteger sum) {
    if (sum.abs().compareTo(LIMIT) >= 0) {
      throw new SqlException(
          ErrorCode.VALUE_OUT_OF_RANGE, "DECIMAL value is out of range in 'SUM'");
    }
    return sum;
  }

  @Override
  public long retainedBytes() {
    return (carries == null ? 9L : 17L) * seen.length + 128L * excess.size();
  }
}
