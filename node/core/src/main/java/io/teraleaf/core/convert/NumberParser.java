package io.teraleaf.core.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * Reads the number at the start of a text: spaces, a sign, digits with a point, an exponent. After
 * {@link #parse}, ask for it in the form wanted; text with no number reads as zero. For one thread.
 */
public final class NumberParser {
  public enum Outcome {
    /** A number with nothing but white space around it. */
    VALID,
    TRAILING_JUNK,
    NO_NUMBER
  }

  /** More digits than rounding to any DECIMAL can depend on. */
  private static final int MAX_KEPT_DIGITS = 128;

  /** Beyond this power of ten every type overflows, or rounds to zero. */
  private static final int MAX_MAGNITUDE = 400;

  private static final int MAX_EXPONENT = 100_000_000;
  private static final long ROOM_FOR_A_DIGIT = (Long.MAX_VALUE - 9) / 10;

  private byte[] text = {};
  private int digitsFrom;
  private int digitsTo;
  private int numberTo;
  private boolean negative;

  /** The number is all of its digits, read as an integer, times ten to this power. */
  private int power;

  private long digits;
  private boolean digitsOverflowed;

  /**
   * The unscaled value of text such as {@code -123.4500} that has exactly {@code scale} digits
   * after its point, at most sixteen on each side and eighteen in all; else {@link
   * Decimals#OVERFLOW}.
   */
  public static long parsePlain(byte[] data, int from, int to, int scale) {
    int point = scale == 0 ? to : to - scale - 1;
    if (point <= from || to - from > SqlType.MAX_LONG_DIGITS + 1) {
      return Decimals.OVERFLOW;
    }
    int minus = data[from] == '-' ? 1 : 0;
    long value =
        scale == 0
            ? Digits.parse(data, from + minus, to)
            : parseAroundPoint(data, from + minus, point, to);
    return value < 0 ? Decimals.OVERFLOW : (value ^ -minus) + minus;
  }

  private static long parseAroundPoint(byte[] data, int from, int point, int to) {
    if (data[point] != '.' || point == from) {
      return -1;
    }
    int count = to - from - 1;
    int scale = to - point - 1;
    if (count <= Long.BYTES && to > Long.BYTES) {
      // Reading the whole part one byte earlier closes the gap that the point leaves.
      long fractionBytes = Digits.lastBytes(scale);
      long joined =
          (Digits.word(data, to - Long.BYTES) & fractionBytes)
              | (Digits.word(data, to - Long.BYTES - 1) & ~fractionBytes);
      return Digits.parseLast(joined, count);
    }
    long whole = Digits.parse(data, from, point);
    long fraction = Digits.parse(data, point + 1, to);
    return (whole | fraction) < 0 ? -1 : whole * Decimals.powerOfTen(scale) + fraction;
  }

  public Outcome parse(byte[] data, int from, int to) {
    text = data;
    digits = 0;
    digitsOverflowed = false;
    power = 0;
    int at = Digits.skipSpaces(data, from, to);
    negative = at < to && data[at] == '-';
    if (negative || (at < to && data[at] == '+')) {
      at++;
    }
    digitsFrom = at;
    at = readDigits(at, to);
    boolean anyDigit = at > digitsFrom;
    if (at < to && data[at] == '.') {
      int fractionFrom = at + 1;
      at = readDigits(fractionFrom, to);
      power = fractionFrom - at;
      anyDigit |= at > fractionFrom;
    }
    digitsTo = at;
    if (!anyDigit) {
      negative = false;
      return Outcome.NO_NUMBER;
    }
    numberTo = readExponent(at, to);
    return Digits.skipSpaces(data, numberTo, to) == to ? Outcome.VALID : Outcome.TRAILING_JUNK;
  }

  private int readDigits(int from, int to) {
    byte[] data = text;
    long value = digits;
    int at = from;
    for (; at < to && Digits.isDigit(data[at]); at++) {
      if (value > ROOM_FOR_A_DIGIT) {
        digitsOverflowed = true;
      } else {
        value = value * 10 + (data[at] - '0');
      }
    }
    digits = value;
    return at;
  }

  private int readExponent(int from, int to) {
    if (from + 1 >= to || (text[from] | 0x20) != 'e') {
      return from;
    }
    byte sign = text[from + 1];
    int first = sign == '-' || sign == '+' ? from + 2 : from + 1;
    int exponent = 0;
    int at = first;
    for (; at < to && Digits.isDigit(text[at]); at++) {
      exponent = Math.min(exponent * 10 + (text[at] - '0'), MAX_EXPONENT);
    }
    power += sign == '-' ? -exponent : exponent;
    return at == first ? from : at;
  }

  /** The nearest double, which is infinite if the number is too large. */
  public double toDouble() {
    double magnitude = digitsOverflowed ? Double.NaN : NearestDouble.of(digits, power);
    if (Double.isNaN(magnitude)) {
      magnitude = Double.parseDouble(new String(text, digitsFrom, numberTo - digitsFrom, UTF_8));
    }
    return negative ? -magnitude : magnitude;
  }

  /** The unscaled digits, rounded; or {@link Decimals#OVERFLOW} to ask for the big form. */
  public long toLong(int scale) {
    if (digitsOverflowed) {
      BigInteger unscaled = toBigInteger(scale);
      return unscaled.bitLength() < Long.SIZE ? unscaled.longValue() : Decimals.OVERFLOW;
    }
    return Decimals.rescale(negative ? -digits : digits, -power, scale);
  }

  /** The unscaled digits, rounded. */
  public BigInteger toBigInteger(int scale) {
    return Decimals.unscaled(toBigDecimal(), scale);
  }

  /** Whether digits other than zeros lie beyond this scale. */
  public boolean isRoundedAt(int scale) {
    long dropped = -(long) power - scale;
    for (int at = digitsTo - 1; dropped > 0 && at >= digitsFrom; at--) {
      if (text[at] != '.') {
        if (text[at] != '0') {
          return true;
        }
        dropped--;
      }
    }
    return false;
  }

  /** The number, to 128 digits, and no further from 1 than 400 powers of ten. */
  public BigDecimal toBigDecimal() {
    BigInteger kept = BigInteger.valueOf(digits);
    int keptPower = power;
    if (digitsOverflowed) {
      StringBuilder leading = new StringBuilder();
      for (int at = digitsFrom; at < digitsTo; at++) {
        if (text[at] == '.' || (text[at] == '0' && leading.isEmpty())) {
          continue;
        }
        if (leading.length() < MAX_KEPT_DIGITS) {
          leading.append((char) text[at]);
        } else {
          keptPower++;
        }
      }
      kept = new BigInteger(leading.toString());
    }
    int scale = -Math.clamp(keptPower, -MAX_MAGNITUDE - MAX_KEPT_DIGITS, MAX_MAGNITUDE);
    return new BigDecimal(negative ? kept.negate() : kept, scale);
  }
}
