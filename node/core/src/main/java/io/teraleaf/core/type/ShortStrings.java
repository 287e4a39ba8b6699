package io.teraleaf.core.type;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Handles a string of up to eight bytes as one word. Among short strings of mixed lengths, a loop
 * over the bytes spends most of its time on mispredicting its end.
 */
public final class ShortStrings {
  public static final int MAX_LENGTH = Long.BYTES;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private ShortStrings() {}

  /** The bits of a word that a string of this length fills. */
  static long mask(int length) {
    // In two steps, since a shift by 64 is none.
    return ~(-1L << (4 * length) << (4 * length));
  }

  /** The string's bytes, the first one lowest, padded with zeros. */
  public static long word(byte[] data, int from, int length) {
    if (from <= data.length - Long.BYTES) {
      return (long) LONGS.get(data, from) & mask(length);
    }
    long word = 0;
    for (int at = length - 1; at >= 0; at--) {
      word = word << Byte.SIZE | (data[from + at] & 0xFF);
    }
    return word;
  }

  /** Copies a string of any length, and may spoil up to eight bytes after it in the target. */
  public static void append(byte[] source, int from, int length, byte[] target, int at) {
    if (length <= MAX_LENGTH
        && from <= source.length - Long.BYTES
        && at <= target.length - Long.BYTES) {
      LONGS.set(target, at, (long) LONGS.get(source, from));
    } else {
      System.arraycopy(source, from, target, at, length);
    }
  }
}
