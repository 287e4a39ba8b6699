package io.teraleaf.core.convert;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import java.math.BigDecimal;
import java.math.MathContext;

/** Writes a FLOAT or DOUBLE with the fewest digits that read back as the same number. */
final class FloatingText {
  /** Two different decimal numbers of this many digits are never the same double. */
  private static final int DOUBLE_DIGITS = 15;

  private static final int FLOAT_DIGITS = 6;

  /** MySQL writes an exponent when the point would stand this far from the first digit. */
  private static final int MAX_PLAIN_PLACES = 15;

  private FloatingText() {}

  static void append(ByteWriter out, SqlType type, double value) {
    if (Double.doubleToRawLongBits(value) < 0) {
      out.writeByte('-');
    }
    double magnitude = Math.abs(value);
    if (magnitude == 0) {
      out.writeByte('0');
      return;
    }
    boolean single = type.kind() == TypeKind.FLOAT;
    int precision = single ? FLOAT_DIGITS : DOUBLE_DIGITS;
    int scale = precision - 1 - (int) Math.floor(Math.log10(magnitude));
    if (scale >= 0 && scale <= Decimals.MAX_EXACT_DOUBLE_POWER) {
      long digits = Math.round(magnitude * Decimals.doublePowerOfTen(scale));
      if (readsAs(Decimals.toDouble(digits, scale), magnitude, single)) {
        appendDigits(out, digits, scale);
        return;
      }
    }
    BigDecimal shortest =
        new BigDecimal(single ? Float.toString((float) magnitude) : Double.toString(magnitude));
    if (shortest.precision() == 2) {
      // Java prints two digits even where one is enough.
      BigDecimal oneDigit = shortest.round(new MathContext(1));
      shortest = readsAs(oneDigit.doubleValue(), magnitude, single) ? oneDigit : shortest;
    }
    appendDigits(out, shortest.unscaledValue().longValue(), shortest.scale());
  }

  private static boolean readsAs(double read, double value, boolean single) {
    return single ? (float) read == (float) value : read == value;
  }

  private static void appendDigits(ByteWriter out, long paddedDigits, int paddedScale) {
    long digits = paddedDigits;
    int scale = paddedScale;
    for (; digits % 10 == 0; digits /= 10) {
      scale--;
    }
    int count = NumberText.digitCount(digits);
    int placesBeforePoint = count - scale;
    if (placesBeforePoint > -MAX_PLAIN_PLACES
        && (placesBeforePoint <= MAX_PLAIN_PLACES || scale > 0)) {
      NumberText.appendDecimal(out, digits, Math.max(scale, 0));
      NumberText.appendDigits(out, 0, Math.max(-scale, 0));
    } else {
      NumberText.appendDecimal(out, digits, count - 1);
      out.writeByte('e');
      NumberText.appendDecimal(out, placesBeforePoint - 1, 0);
    }
  }
}
