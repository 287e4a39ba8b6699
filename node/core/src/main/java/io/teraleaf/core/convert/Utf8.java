package io.teraleaf.core.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Checks and measures UTF-8 in byte ranges. */
public final class Utf8 {
  private Utf8() {}

  public static boolean isValid(byte[] data, int from, int to) {
    return validUntil(data, from, to) == to;
  }

  /** Where the first malformed character starts, or {@code to}. */
  public static int validUntil(byte[] data, int from, int to) {
    int at = from;
    while ((at = asciiUntil(data, at, to)) < to) {
      int length = validLength(data, at, to);
      if (length == 0) {
        break;
      }
      at += length;
    }
    return at;
  }

  /** Where the first byte beyond ASCII is, or {@code to}. */
  public static int asciiUntil(byte[] data, int from, int to) {
    int at = from;
    for (; at < to && at + Long.BYTES <= data.length; at += Long.BYTES) {
      long high = Digits.word(data, at) & Digits.HIGH_BITS;
      if (high != 0) {
        return Math.min(to, at + Long.numberOfTrailingZeros(high) / Byte.SIZE);
      }
    }
    while (at < to && data[at] >= 0) {
      at++;
    }
    return Math.min(at, to);
  }

  private static int validLength(byte[] data, int at, int to) {
    int first = data[at] & 0xFF;
    int length = Integer.numberOfLeadingZeros(~first << 24);
    if (length < 2 || length > 4 || at + length > to) {
      return 0;
    }
    int codePoint = first & (0x7F >> length);
    for (int i = 1; i < length; i++) {
      if (!isContinuation(data[at + i])) {
        return 0;
      }
      codePoint = codePoint << 6 | (data[at + i] & 0x3F);
    }
    boolean shortestAndAllowed =
        switch (length) {
          case 2 -> codePoint >= 0x80;
          case 3 -> codePoint >= 0x800 && !Character.isSurrogate((char) codePoint);
          default -> Character.isSupplementaryCodePoint(codePoint);
        };
    return shortestAndAllowed ? length : 0;
  }

  public static boolean isContinuation(byte value) {
    return (value & 0xC0) == 0x80;
  }

  /** How many characters valid text has. */
  public static int characters(byte[] data, int from, int to) {
    int count = 0;
    for (int at = from; at < to; at++) {
      count += isContinuation(data[at]) ? 0 : 1;
    }
    return count;
  }

  /** Where valid text is after {@code count} characters, or {@code to} if it has fewer. */
  public static int skip(byte[] data, int from, int to, long count) {
    int at = from;
    for (long left = count; left > 0 && at < to; left--) {
      do {
        at++;
      } while (at < to && isContinuation(data[at]));
    }
    return at;
  }

  /**
   * Bytes for a message: cut short, with control characters and malformed bytes as {@code \xNN}.
   */
  public static String excerpt(byte[] data, int from, int to, int maxCharacters) {
    StringBuilder shown = new StringBuilder();
    int at = from;
    for (int count = 0; at < to && count < maxCharacters; count++) {
      int length = data[at] >= ' ' ? 1 : validLength(data, at, to);
      shown.append(
          length == 0 ? "\\x%02X".formatted(data[at]) : new String(data, at, length, UTF_8));
      at += Math.max(length, 1);
    }
    return at < to ? shown + "..." : shown.toString();
  }
}
