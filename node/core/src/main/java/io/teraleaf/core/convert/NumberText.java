package io.teraleaf.core.convert;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.type.SqlType;

/** Writes the digits of exact numbers. */
final class NumberText {
  private NumberText() {}

  /** How many digits a number has, apart from its sign. */
  static int digitCount(long number) {
    long negated = number > 0 ? -number : number;
    int count = 1;
    while (count <= SqlType.MAX_LONG_DIGITS && negated <= -Decimals.powerOfTen(count)) {
      count++;
    }
    return count;
  }

  /** Appends the last {@code width} digits of a number that is not negative. */
  static void appendDigits(ByteWriter out, long number, int width) {
    int offset = out.extend(width);
    byte[] bytes = out.array();
    long rest = number;
    for (int at = offset + width - 1; at >= offset; at--, rest /= 10) {
      bytes[at] = (byte) ('0' + rest % 10);
    }
  }

  static void appendDecimal(ByteWriter out, long unscaled, int scale) {
    if (unscaled < 0) {
      out.writeByte('-');
    }
    int width = Math.max(digitCount(unscaled), scale + 1) + (scale > 0 ? 1 : 0);
    int offset = out.extend(width);
    byte[] bytes = out.array();
    int point = scale > 0 ? offset + width - 1 - scale : -1;
    // Negative, because the least long has no positive twin.
    long rest = unscaled > 0 ? -unscaled : unscaled;
    for (int at = offset + width - 1; at >= offset; at--) {
      if (at == point) {
        bytes[at] = '.';
      } else {
        bytes[at] = (byte) ('0' - rest % 10);
        rest /= 10;
      }
    }
  }
}
