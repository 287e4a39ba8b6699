package io.teraleaf.core.convert;

import java.math.BigInteger;

/** The double nearest to a decimal number, in the cases where a few multiplications settle it. */
final class NearestDouble {
  /** Within these powers of ten, any long gives a normal, finite double. */
  private static final int MAX_POWER = 280;

  /** Each power of ten is at least {@code MANTISSAS[i] * 2^EXPONENTS[i]}, by under one unit. */
  private static final long[] MANTISSAS = new long[2 * MAX_POWER + 1];

  private static final int[] EXPONENTS = new int[MANTISSAS.length];

  static {
    int fractionBits = 1024;
    for (int power = -MAX_POWER; power <= MAX_POWER; power++) {
      BigInteger magnitude = BigInteger.TEN.pow(Math.abs(power));
      BigInteger fixedPoint =
          power < 0
              ? BigInteger.ONE.shiftLeft(fractionBits).divide(magnitude)
              : magnitude.shiftLeft(fractionBits);
      int dropped = fixedPoint.bitLength() - Long.SIZE;
      MANTISSAS[power + MAX_POWER] = fixedPoint.shiftRight(dropped).longValue();
      EXPONENTS[power + MAX_POWER] = dropped - fractionBits;
    }
  }

  private NearestDouble() {}

  /** The nearest double to {@code digits * 10^power}, or NaN if it is too close to call. */
  static double of(long digits, int power) {
    if (digits == 0) {
      return 0;
    }
    if (digits <= Decimals.MAX_EXACT_DOUBLE_INTEGER
        && Math.abs(power) <= Decimals.MAX_EXACT_DOUBLE_POWER) {
      return power < 0
          ? (double) digits / Decimals.doublePowerOfTen(-power)
          : (double) digits * Decimals.doublePowerOfTen(power);
    }
    if (Math.abs(power) > MAX_POWER) {
      return Double.NaN;
    }
    int shift = Long.numberOfLeadingZeros(digits);
    // The true product is at least this and less than two units more.
    long product = Math.unsignedMultiplyHigh(digits << shift, MANTISSAS[power + MAX_POWER]);
    int spareBits = Long.SIZE - Long.numberOfLeadingZeros(product) - Double.PRECISION;
    long half = 1L << (spareBits - 1);
    long spare = product & (2 * half - 1);
    if (spare == half || spare == half - 1) {
      return Double.NaN;
    }
    long mantissa = (product >>> spareBits) + (spare > half ? 1 : 0);
    return Math.scalb(
        (double) mantissa, EXPONENTS[power + MAX_POWER] + Long.SIZE - shift + spareBits);
  }
}
