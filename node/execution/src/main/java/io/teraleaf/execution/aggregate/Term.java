package io.teraleaf.execution.aggregate;

import io.teraleaf.core.convert.Decimals;
import io.teraleaf.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * An exact number for each selected row of a chunk: {@code offset + factor * values[i]}. Constants
 * only change the offset and the factor, so they cost the rows nothing. The parts may wrap around;
 * the whole is right because it lies within the bounds. Bounds that would overflow throw {@link
 * ArithmeticException}.
 *
 * @param values null for a constant
 */
record Term(long offset, long factor, long @Nullable [] values, long least, long greatest) {
  static Term constant(long value) {
    return new Term(value, 0, null, value, value);
  }

  /** Whether this many of its values add up within a long. */
  boolean isSummable(int rows) {
    long limit = Long.MAX_VALUE / rows;
    return least >= -limit && greatest <= limit;
  }

  Term plus(long constant) {
    return new Term(
        offset + constant,
        factor,
        values,
        Math.addExact(least, constant),
        Math.addExact(greatest, constant));
  }

  Term times(long constant) {
    long one = Math.multiplyExact(least, constant);
    long other = Math.multiplyExact(greatest, constant);
    return new Term(
        offset * constant, factor * constant, values, Math.min(one, other), Math.max(one, other));
  }

  Term scaledUp(int digits) {
    if (digits > SqlType.MAX_LONG_DIGITS) {
      throw new ArithmeticException("long overflow");
    }
    return times(Decimals.powerOfTen(digits));
  }
}
