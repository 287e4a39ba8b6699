package io.teraleaf.execution.function.exact;

/** Comparison and division of unsigned numbers held in two longs. */
final class Unsigned128 {
  private static final long HALF_MASK = 0xFFFF_FFFFL;

  private Unsigned128() {}

  static int compare(long leftHigh, long leftLow, long rightHigh, long rightLow) {
    return leftHigh != rightHigh
        ? Long.compareUnsigned(leftHigh, rightHigh)
        : Long.compareUnsigned(leftLow, rightLow);
  }

  /** The low 64 bits of the quotient of two numbers below 2^127. */
  static long quotientLow(long high, long low, long byHigh, long byLow) {
    if (byHigh == 0) {
      return high == 0
          ? Long.divideUnsigned(low, byLow)
          : divideByLong(Long.remainderUnsigned(high, byLow), low, byLow);
    }
    // Dividing by the divisor's top 64 bits gives the quotient, or one too many.
    int zeros = Long.numberOfLeadingZeros(byHigh);
    long top = (byHigh << zeros) | (byLow >>> (64 - zeros));
    long estimate = divideByLong(high, low, top) >>> (64 - zeros);
    long productHigh = Math.unsignedMultiplyHigh(estimate, byLow) + estimate * byHigh;
    return compare(productHigh, estimate * byLow, high, low) > 0 ? estimate - 1 : estimate;
  }

  /** Long division in 32-bit digits; {@code high} is below the divisor. */
  private static long divideByLong(long high, long low, long divisor) {
    int zeros = Long.numberOfLeadingZeros(divisor);
    long normal = divisor << zeros;
    long upper = zeros == 0 ? high : (high << zeros) | (low >>> (64 - zeros));
    long lower = low << zeros;
    long first = nextDigit(upper, lower >>> 32, normal);
    long rest = ((upper << 32) | (lower >>> 32)) - first * normal;
    return (first << 32) | nextDigit(rest, lower & HALF_MASK, normal);
  }

  /** The quotient of {@code rest * 2^32 + digit} by a divisor whose top bit is set. */
  private static long nextDigit(long rest, long digit, long divisor) {
    long quotient = Long.divideUnsigned(rest, divisor >>> 32);
    long high = rest >>> 32;
    long low = (rest << 32) | digit;
    while (compare(Math.unsignedMultiplyHigh(quotient, divisor), quotient * divisor, high, low)
        > 0) {
      quotient--;
    }
    return quotient;
  }
}
