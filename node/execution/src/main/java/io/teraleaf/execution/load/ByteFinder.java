package io.teraleaf.execution.load;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Finds the next of four bytes, looking at eight at a time. */
record ByteFinder(long first, long second, long third, long fourth) {
  /** How far beyond the byte that it finds it may read. */
  static final int OVERREAD_BYTES = Long.BYTES;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long LOW_BITS = 0x0101_0101_0101_0101L;
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

  static ByteFinder of(int first, int second, int third, int fourth) {
    return new ByteFinder(repeat(first), repeat(second), repeat(third), repeat(fourth));
  }

  private static long repeat(int value) {
    return (value & 0xFF) * LOW_BITS;
  }

  /** The caller makes sure that there is one to find. */
  int next(byte[] data, int from) {
    for (int at = from; ; at += Long.BYTES) {
      long word = (long) WORDS.get(data, at);
      long found =
          (zeros(word ^ first) | zeros(word ^ second) | zeros(word ^ third) | zeros(word ^ fourth))
              & HIGH_BITS;
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
  }

  /** Sets the high bit of the lowest zero byte, and of none below it. */
  private static long zeros(long word) {
    return (word - LOW_BITS) & ~word;
  }
}
