package io.teraleaf.core.convert;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads ASCII digits, eight at a time where it can. */
final class Digits {
  static final long HIGH_BITS = 0x8080_8080_8080_8080L;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ZEROS = 0x3030_3030_3030_3030L;

  /** Added to a byte, sets its high bit if it is above nine. */
  private static final long ABOVE_NINE = 0x7676_7676_7676_7676L;

  private Digits() {}

  /** Eight bytes, the first of them lowest. */
  static long word(byte[] data, int at) {
    return (long) WORDS.get(data, at);
  }

  static boolean isDigit(int character) {
    return character >= '0' && character <= '9';
  }

  static boolean isSpace(int character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
  }

  static int skipSpaces(byte[] data, int from, int to) {
    int at = from;
    while (at < to && isSpace(data[at])) {
      at++;
    }
    return at;
  }

  static int skipDigits(byte[] data, int from, int to) {
    int at = from;
    while (at < to && isDigit(data[at])) {
      at++;
    }
    return at;
  }

  /** The value of one to sixteen digits; negative for any other text. */
  static long parse(byte[] data, int from, int to) {
    int length = to - from;
    if (length <= Long.BYTES) {
      return length > 0 ? parseShort(data, from, to) : -1;
    }
    if (length > 2 * Long.BYTES) {
      return -1;
    }
    long high = parseShort(data, from, to - Long.BYTES);
    long low = parseShort(data, to - Long.BYTES, to);
    return (high | low) < 0 ? -1 : high * 100_000_000 + low;
  }

  private static long parseShort(byte[] data, int from, int to) {
    long word = to >= Long.BYTES ? word(data, to - Long.BYTES) : wordEndingEarly(data, to);
    return parseLast(word, to - from);
  }

  /** The value of the last one to eight bytes of a word; negative unless all are digits. */
  static long parseLast(long word, int count) {
    long digits = (word ^ ZEROS) & lastBytes(count);
    if ((((digits + ABOVE_NINE) | digits) & HIGH_BITS) != 0) {
      return -1;
    }
    long pairs = ((digits * (1 + (10 << 8))) >>> 8) & 0x00FF_00FF_00FF_00FFL;
    long fours = ((pairs * (1 + (100 << 16))) >>> 16) & 0x0000_FFFF_0000_FFFFL;
    return (fours * (1 + (10_000L << 32))) >>> 32;
  }

  /** The mask of a word's last one to eight bytes. */
  static long lastBytes(int count) {
    return -1L << (Long.SIZE - Byte.SIZE * count);
  }

  private static long wordEndingEarly(byte[] data, int to) {
    long word = 0;
    for (int at = 0; at < to; at++) {
      word = word >>> Byte.SIZE | (long) data[at] << (Long.SIZE - Byte.SIZE);
    }
    return word;
  }
}
