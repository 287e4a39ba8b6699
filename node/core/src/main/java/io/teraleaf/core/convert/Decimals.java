package io.teraleaf.core.convert;

import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Exact numbers held as unscaled digits. Rounding is half away from zero, as in MySQL. */
public final class Decimals {
  /** What a method that gives a long gives when the result does not fit; use its big twin then. */
  public static final long OVERFLOW = Long.MIN_VALUE;

  /** The largest power of ten that a double holds exactly. */
  static final int MAX_EXACT_DOUBLE_POWER = 22;

  /** The largest number up to which a double holds every integer. */
  static final long MAX_EXACT_DOUBLE_INTEGER = 1L << 53;

  private static final long[] POWERS =
      LongStream.iterate(1, power -> power * 10).limit(SqlType.MAX_LONG_DIGITS + 1).toArray();
  private static final BigInteger[] BIG_POWERS =
      IntStream.rangeClosed(0, 2 * SqlType.MAX_DECIMAL_DIGITS)
          .mapToObj(BigInteger.TEN::pow)
          .toArray(BigInteger[]::new);
  private static final double[] DOUBLE_POWERS =
      IntStream.rangeClosed(0, MAX_EXACT_DOUBLE_POWER)
          .mapToDouble(exponent -> BIG_POWERS[exponent].doubleValue())
          .toArray();

  private Decimals() {}

  /** For exponents from 0 to 18. */
  public static long powerOfTen(int exponent) {
    return POWERS[exponent];
  }

  public static BigInteger bigPowerOfTen(int exponent) {
    return exponent < BIG_POWERS.length ? BIG_POWERS[exponent] : BigInteger.TEN.pow(exponent);
  }

  static double doublePowerOfTen(int exponent) {
    return DOUBLE_POWERS[exponent];
  }

  /** For a positive divisor. */
  public static long divideRounded(long dividend, long divisor) {
    long quotient = dividend / divisor;
    long remainder = Math.abs(dividend - quotient * divisor);
    return remainder >= divisor - remainder ? quotient + Long.signum(dividend) : quotient;
  }

  /** The digits at another scale, or {@link #OVERFLOW}. */
  public static long rescale(long unscaled, int fromScale, int toScale) {
    int shift = toScale - fromScale;
    if (shift == 0 || unscaled == 0) {
      return unscaled;
    }
    if (shift < -SqlType.MAX_LONG_DIGITS) {
      long digit = shift == -SqlType.MAX_LONG_DIGITS - 1 ? unscaled / POWERS[-shift - 1] : 0;
      return divideRounded(digit, 10);
    }
    if (shift < 0) {
      return divideRounded(unscaled, POWERS[-shift]);
    }
    if (shift > SqlType.MAX_LONG_DIGITS) {
      return OVERFLOW;
    }
    long product = unscaled * POWERS[shift];
    return Math.multiplyHigh(unscaled, POWERS[shift]) == product >> 63 ? product : OVERFLOW;
  }

  public static BigInteger unscaled(BigDecimal number, int scale) {
    return number.setScale(scale, RoundingMode.HALF_UP).unscaledValue();
  }

  /** The digits of a double as it is printed, at a scale; or {@link #OVERFLOW}. */
  public static long unscaled(double number, int scale) {
    if (scale <= MAX_EXACT_DOUBLE_POWER) {
      double scaled = number * DOUBLE_POWERS[scale];
      double nearest = Math.rint(scaled);
      // Far from a tie, the error of the multiplication cannot change the rounding.
      if (Math.abs(scaled) < 1e12 && Math.abs(scaled - nearest) < 0.499) {
        return (long) nearest;
      }
    }
    BigInteger digits = unscaled(BigDecimal.valueOf(number), scale);
    return digits.bitLength() < Long.SIZE ? digits.longValue() : OVERFLOW;
  }

  /** Digits that an exact type has room for, in its layout. */
  public static Value value(SqlType type, BigInteger unscaled) {
    return type.layout() == Layout.LONG ? Value.of(unscaled.longValue()) : Value.of(unscaled);
  }

  /** The greatest unscaled value of an exact type. */
  public static BigInteger maximum(SqlType type) {
    BigInteger bound =
        type.isInteger()
            ? BigInteger.ONE.shiftLeft(integerBits(type) - (type.unsigned() ? 0 : 1))
            : bigPowerOfTen(type.precision());
    return bound.subtract(BigInteger.ONE);
  }

  /** The least unscaled value of an exact type. */
  public static BigInteger minimum(SqlType type) {
    if (type.unsigned()) {
      return BigInteger.ZERO;
    }
    return type.isInteger() ? maximum(type).not() : maximum(type).negate();
  }

  private static int integerBits(SqlType type) {
    return switch (type.kind()) {
      case TINYINT -> 8;
      case SMALLINT -> 16;
      case MEDIUMINT -> 24;
      case INT -> 32;
      case YEAR -> 12;
      case BIT -> (int) type.length();
      default -> 64;
    };
  }

  /** A row, not NULL, of a LONG or WIDE vector. */
  public static BigDecimal toBigDecimal(ColumnVector vector, int row, int scale) {
    return vector instanceof LongVector longs
        ? BigDecimal.valueOf(longs.values()[row], scale)
        : new BigDecimal(((WideVector) vector).bigInteger(row), scale);
  }

  /** A value, not NULL, of an exact type. */
  public static BigDecimal toBigDecimal(Value value, int scale) {
    return value instanceof Value.OfLong(long unscaled)
        ? BigDecimal.valueOf(unscaled, scale)
        : new BigDecimal(((Value.OfWide) value).value(), scale);
  }

  /** The nearest double. */
  public static double toDouble(long unscaled, int scale) {
    if (scale == 0) {
      return (double) unscaled;
    }
    boolean exact = unscaled >= -MAX_EXACT_DOUBLE_INTEGER && unscaled <= MAX_EXACT_DOUBLE_INTEGER;
    return exact && scale <= MAX_EXACT_DOUBLE_POWER
        ? (double) unscaled / DOUBLE_POWERS[scale]
        : BigDecimal.valueOf(unscaled, scale).doubleValue();
  }

  /** The nearest double to a row, not NULL, of a LONG or WIDE vector. */
  public static double toDouble(ColumnVector vector, int row, int scale) {
    if (vector instanceof WideVector wide) {
      return wide.fitsLong(row)
          ? toDouble(wide.low()[row], scale)
          : toBigDecimal(wide, row, scale).doubleValue();
    }
    return toDouble(((LongVector) vector).values()[row], scale);
  }
}
