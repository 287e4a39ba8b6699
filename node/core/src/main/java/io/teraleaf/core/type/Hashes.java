package io.teraleaf.core.type;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The hash functions that place rows in partitions. Their results never change. */
public final class Hashes {
  private static final long GOLDEN = 0x9E37_79B9_7F4A_7C15L;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Hashes() {}

  /** Spreads every bit of the value over the whole result, without collisions. */
  public static long mix(long value) {
    long mixed = (value ^ (value >>> 32)) * GOLDEN;
    mixed = (mixed ^ (mixed >>> 29)) * 0xBF58_476D_1CE4_E5B9L;
    return mixed ^ (mixed >>> 32);
  }

  /** Folds one more value into a hash; the order of values matters. */
  public static long combine(long hash, long value) {
    return mix(hash * GOLDEN + value);
  }

  public static long ofBytes(byte[] data, int from, int to) {
    long hash = (long) to - from;
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      hash = combine(hash, (long) LONGS.get(data, at));
    }
    long tail = 0;
    for (; at < to; at++) {
      tail = tail << 8 | (data[at] & 0xFF);
    }
    return combine(hash, tail);
  }
}
