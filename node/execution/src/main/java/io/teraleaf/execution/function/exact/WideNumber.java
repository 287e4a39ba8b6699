package io.teraleaf.execution.function.exact;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.core.vector.WideVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A mutable integer for loops over rows. It computes in 128 bits without allocating, and in a
 * {@link BigInteger} only while its value needs more. Operations change the receiver and return it.
 */
public final class WideNumber {
  /** Enough for any product or quotient of two decimals. */
  private static final int MAX_POWER = 2 * SqlType.MAX_DECIMAL_DIGITS;

  private static final WideNumber[] POWERS_OF_TEN =
      IntStream.rangeClosed(0, MAX_POWER)
          .mapToObj(power -> new WideNumber().set(BigInteger.TEN.pow(power)))
          .toArray(WideNumber[]::new);

  private long high;
  private long low;
  private @Nullable BigInteger huge;

  public WideNumber set(long value) {
    return set(value >> 63, value);
  }

  public WideNumber set(long newHigh, long newLow) {
    high = newHigh;
    low = newLow;
    huge = null;
    return this;
  }

  public WideNumber set(BigInteger value) {
    if (value.bitLength() < 128) {
      return set(value.shiftRight(64).longValue(), value.longValue());
    }
    set(WideVector.HUGE_MARK, value.longValue());
    huge = value;
    return this;
  }

  /** Takes a row of a LONG or WIDE vector. */
  public WideNumber set(ColumnVector vector, int row) {
    if (vector instanceof WideVector wide) {
      return wide.isHuge(row) ? set(wide.bigInteger(row)) : set(wide.high()[row], wide.low()[row]);
    }
    return set(((LongVector) vector).values()[row]);
  }

  /** The low 64 bits. */
  public long low() {
    return low;
  }

  public boolean fitsLong() {
    return high == low >> 63;
  }

  public boolean fitsUnsignedLong() {
    return high == 0;
  }

  public boolean fitsDigits(int digits) {
    WideNumber limit = POWERS_OF_TEN[Math.min(digits, MAX_POWER)];
    if (huge != null) {
      return huge.abs().compareTo(limit.toBigInteger()) < 0;
    }
    return limit.huge != null
        || Unsigned128.compare(magnitudeHigh(), magnitudeLow(), limit.high, limit.low) < 0;
  }

  /** Whether the value is within the range of BIGINT, BIGINT UNSIGNED or a DECIMAL. */
  public boolean fits(SqlType type) {
    if (type.isInteger()) {
      return type.unsigned() ? fitsUnsignedLong() : fitsLong();
    }
    return fitsDigits(type.precision());
  }

  public int signum() {
    if (huge != null) {
      return huge.signum();
    }
    return high != 0 || low == 0 ? Long.signum(high) : 1;
  }

  public BigInteger toBigInteger() {
    return huge != null ? huge : WideVector.toBigInteger(high, low);
  }

  public void appendTo(VectorBuilder wideValues) {
    if (huge != null) {
      wideValues.appendWide(huge);
    } else {
      wideValues.appendWide(high, low);
    }
  }

  public WideNumber negate() {
    if (huge != null || high == Long.MIN_VALUE) {
      return set(toBigInteger().negate());
    }
    return setSigned(high, low, true);
  }

  public WideNumber add(WideNumber other) {
    long sumLow = low + other.low;
    long sumHigh = high + other.high + (Long.compareUnsigned(sumLow, low) < 0 ? 1 : 0);
    if (huge != null || other.huge != null || ((high ^ sumHigh) & (other.high ^ sumHigh)) < 0) {
      return set(toBigInteger().add(other.toBigInteger()));
    }
    return set(sumHigh, sumLow);
  }

  public WideNumber multiply(WideNumber other) {
    if (fitsLong() && other.fitsLong()) {
      return set(Math.multiplyHigh(low, other.low), low * other.low);
    }
    if (huge == null
        && other.huge == null
        && (magnitudeHigh() == 0 || other.magnitudeHigh() == 0)) {
      long upper = magnitudeHigh() | other.magnitudeHigh();
      long factor = magnitudeHigh() == 0 ? magnitudeLow() : other.magnitudeLow();
      long cross = upper * factor;
      long carry = Math.unsignedMultiplyHigh(magnitudeLow(), other.magnitudeLow());
      if (Math.unsignedMultiplyHigh(upper, factor) == 0 && (cross | carry | (cross + carry)) >= 0) {
        return setSigned(
            cross + carry, magnitudeLow() * other.magnitudeLow(), (high ^ other.high) < 0);
      }
    }
    return set(toBigInteger().multiply(other.toBigInteger()));
  }

  /** Multiplies by a power of ten; a negative power rounds as {@link #divide} does. */
  public WideNumber shift(int digits, RoundingMode rounding) {
    if (digits == 0) {
      return this;
    }
    return digits > 0 ? multiply(POWERS_OF_TEN[digits]) : divide(POWERS_OF_TEN[-digits], rounding);
  }

  /** Multiplies by a power of ten; a negative power rounds half up. */
  public WideNumber shift(int digits) {
    return shift(digits, RoundingMode.HALF_UP);
  }

  /**
   * Divides by a number other than zero, rounding DOWN, HALF_UP, to the FLOOR or to the CEILING.
   */
  public WideNumber divide(WideNumber divisor, RoundingMode rounding) {
    if (needsBigDivision(divisor)) {
      return set(
          new BigDecimal(toBigInteger())
              .divide(new BigDecimal(divisor.toBigInteger()), rounding)
              .toBigInteger());
    }
    boolean negative = (high ^ divisor.high) < 0;
    long byHigh = divisor.magnitudeHigh();
    long byLow = divisor.magnitudeLow();
    long dividendHigh = magnitudeHigh();
    long dividendLow = magnitudeLow();
    long quotientHigh =
        byHigh == 0 && dividendHigh != 0 ? Long.divideUnsigned(dividendHigh, byLow) : 0;
    long quotientLow = Unsigned128.quotientLow(dividendHigh, dividendLow, byHigh, byLow);
    setRemainder(dividendHigh, dividendLow, byHigh, byLow, quotientHigh, quotientLow);
    boolean inexact = (high | low) != 0;
    boolean awayFromZero =
        switch (rounding) {
          case DOWN -> false;
          case FLOOR -> inexact && negative;
          case CEILING -> inexact && !negative;
          case HALF_UP ->
              Unsigned128.compare((high << 1) | (low >>> 63), low << 1, byHigh, byLow) >= 0;
          default -> throw new IllegalArgumentException("cannot round " + rounding);
        };
    if (awayFromZero && ++quotientLow == 0) {
      quotientHigh++;
    }
    return setSigned(quotientHigh, quotientLow, negative);
  }

  /** What is left by a division, with the sign of the dividend. */
  public WideNumber remainder(WideNumber divisor) {
    if (needsBigDivision(divisor)) {
      return set(toBigInteger().remainder(divisor.toBigInteger()));
    }
    long dividendHigh = high;
    long dividendLow = low;
    divide(divisor, RoundingMode.DOWN);
    setRemainder(dividendHigh, dividendLow, divisor.high, divisor.low, high, low);
    return this;
  }

  private boolean needsBigDivision(WideNumber divisor) {
    return huge != null
        || divisor.huge != null
        || high == Long.MIN_VALUE
        || divisor.high == Long.MIN_VALUE;
  }

  /** Dividend less divisor times quotient; modulo 2^128, which suits signed and unsigned alike. */
  private void setRemainder(
      long dividendHigh,
      long dividendLow,
      long byHigh,
      long byLow,
      long quotientHigh,
      long quotientLow) {
    long productLow = quotientLow * byLow;
    long productHigh =
        Math.unsignedMultiplyHigh(quotientLow, byLow) + quotientLow * byHigh + quotientHigh * byLow;
    long borrow = Long.compareUnsigned(dividendLow, productLow) < 0 ? 1 : 0;
    set(dividendHigh - productHigh - borrow, dividendLow - productLow);
  }

  private WideNumber setSigned(long upper, long lower, boolean negated) {
    return negated ? set(negatedHigh(upper, lower), -lower) : set(upper, lower);
  }

  private long magnitudeHigh() {
    return high < 0 ? negatedHigh(high, low) : high;
  }

  private long magnitudeLow() {
    return high < 0 ? -low : low;
  }

  private static long negatedHigh(long upper, long lower) {
    return lower == 0 ? -upper : ~upper;
  }
}
