package io.teraleaf.execution.function.exact;

import io.teraleaf.core.convert.Decimals;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import org.jspecify.annotations.Nullable;

/**
 * Exact arithmetic in 64 bits. Whatever does not fit throws {@link ArithmeticException}, on which
 * the caller does the batch again in {@link WideNumber}s.
 */
public final class Narrow {
  private Narrow() {}

  /** The values of a LONG or WIDE vector, or null unless every slot fits a long. */
  public static long @Nullable [] values(ColumnVector vector) {
    if (!(vector instanceof WideVector wide)) {
      return ((LongVector) vector).values();
    }
    return wide.allFitLongs(0, wide.size()) ? wide.low() : null;
  }

  public static ColumnVector inLayout(LongVector values, Layout layout) {
    return layout == Layout.WIDE ? WideVector.widen(values) : values;
  }

  /** The values times a power of ten from 0 to 18. */
  public static long[] scaleUp(long[] values, int size, int digits) {
    if (digits == 0) {
      return values;
    }
    long factor = Decimals.powerOfTen(digits);
    long[] scaled = new long[size];
    for (int row = 0; row < size; row++) {
      scaled[row] = Math.multiplyExact(values[row], factor);
    }
    return scaled;
  }

  /** The quotient, rounded half away from zero. */
  public static long divideRounded(long dividend, long divisor) {
    long quotient = Math.divideExact(dividend, divisor);
    long twiceRest = 2 * Math.abs(dividend - quotient * divisor);
    boolean away = Long.compareUnsigned(twiceRest, Math.abs(divisor)) >= 0;
    return away ? quotient + (((dividend ^ divisor) >> 63) | 1) : quotient;
  }

  /** 1 if {@code left < right} and otherwise 0, without a branch. */
  public static long less(long left, long right) {
    long difference = left - right;
    return (difference ^ ((left ^ right) & (difference ^ left))) >>> 63;
  }

  public static long requireBetween(long value, long least, long greatest) {
    if (value < least || value > greatest) {
      throw new ArithmeticException("out of range");
    }
    return value;
  }
}
