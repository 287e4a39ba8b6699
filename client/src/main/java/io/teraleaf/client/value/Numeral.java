package io.teraleaf.client.value;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A number as a file spells it.
 *
 * @param text the same number as SQL spells it
 * @param code whether it is more likely a name: 007, +4930123456, 12E3
 */
public record Numeral(
    String text,
    int wholeDigits,
    int scale,
    boolean hasMark,
    boolean hasGroups,
    boolean hasExponent,
    boolean code) {
  private static final int MAX_LENGTH = 400;
  private static final int PHONE_DIGITS = 7;
  private static final int EXACT_DOUBLE_DIGITS = 15;
  private static final MathContext ALL_DOUBLE_DIGITS = new MathContext(17, RoundingMode.HALF_EVEN);
  private static final String GROUPERS = " \u00a0\u202f'’";
  private static final Pattern EXPONENT = Pattern.compile("[eE][+-]?\\d{1,3}");

  public static boolean isNumber(String text) {
    return parse(text, DecimalMark.POINT) != null || parse(text, DecimalMark.COMMA) != null;
  }

  public static @Nullable Numeral parse(String text, DecimalMark mark) {
    int length = text.length();
    if (length == 0 || length > MAX_LENGTH) {
      return null;
    }
    char sign = text.charAt(0);
    boolean negative = sign == '-' || sign == '−';
    int start = negative || sign == '+' ? 1 : 0;
    int at = endOfDigits(text, start);
    int digits = at - start;
    boolean zeroFirst = digits > 0 && text.charAt(start) == '0';
    char grouper = at < length ? text.charAt(at) : '0';
    boolean grouped = grouper == mark.other().symbol || GROUPERS.indexOf(grouper) >= 0;
    if (grouped) {
      if (digits == 0 || digits > 3 || zeroFirst) {
        return null;
      }
      for (; at < length && text.charAt(at) == grouper; at += 4, digits += 3) {
        if (endOfDigits(text, at + 1) != at + 4) {
          return null;
        }
      }
    }
    boolean marked = at < length && text.charAt(at) == mark.symbol;
    int scale = marked ? endOfDigits(text, at + 1) - at - 1 : 0;
    if (marked ? scale == 0 : digits == 0) {
      return null;
    }
    at += marked ? scale + 1 : 0;
    boolean exponent = at < length;
    if (exponent && !EXPONENT.matcher(text).region(at, length).matches()) {
      return null;
    }
    String plain = sign == '−' || sign == '+' ? (negative ? "-" : "") + text.substring(1) : text;
    plain = grouped ? plain.replace(String.valueOf(grouper), "") : plain;
    plain = marked ? plain.replace(mark.symbol, '.') : plain;
    boolean code = zeroFirst && digits > 1;
    if (!marked) {
      code |= grouper == ' ' || (sign == '+' && digits >= PHONE_DIGITS);
      code |= exponent && text.charAt(at) == 'E' && Character.isDigit(text.charAt(at + 1));
    }
    if (exponent) {
      BigDecimal value = new BigDecimal(plain);
      if (Double.isInfinite(value.doubleValue())) {
        return null;
      }
      digits = Math.max(value.precision() - value.scale(), 0);
      scale = Math.max(value.scale(), 0);
    }
    return new Numeral(plain, digits, scale, marked, grouped, exponent, code);
  }

  public Numeral asNoCode() {
    return code
        ? new Numeral(text, wholeDigits, scale, hasMark, hasGroups, hasExponent, false)
        : this;
  }

  /** Whether digits other than zero follow the first {@code places} of the fraction. */
  public boolean exceedsScale(int places) {
    return scale > places && new BigDecimal(text).stripTrailingZeros().scale() > places;
  }

  /** Whether it is a DOUBLE, printed with as few digits as will do or with 17. */
  public boolean fitsDouble() {
    if (wholeDigits + scale <= EXACT_DOUBLE_DIGITS) {
      return true;
    }
    BigDecimal value = new BigDecimal(text);
    double nearest = value.doubleValue();
    return Double.isFinite(nearest)
        && (BigDecimal.valueOf(nearest).compareTo(value) == 0
            || new BigDecimal(nearest, ALL_DOUBLE_DIGITS).compareTo(value) == 0);
  }

  public boolean fitsLong() {
    return scale == 0 && (wholeDigits < 19 || new BigDecimal(text).toBigInteger().bitLength() < 64);
  }

  static int endOfDigits(String text, int start) {
    int at = start;
    while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
      at++;
    }
    return at;
  }
}
