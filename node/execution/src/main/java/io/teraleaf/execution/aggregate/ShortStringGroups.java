package io.teraleaf.execution.aggregate;

import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BytesVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Function;

/**
 * Remembers the groups of short strings by their bytes. Hashing and comparing a string by its
 * collation takes ten times as long, and most keys repeat exactly.
 */
final class ShortStringGroups {
  /** Fewer rows do not repay the table. */
  static final int MIN_BATCH_ROWS = 512;

  private static final int SLOT_BITS = 13;
  private static final int SLOTS = 1 << SLOT_BITS;
  static final int SIZE_BYTES = SLOTS * (2 * Long.BYTES + Integer.BYTES);

  private static final int MAX_KEYS = SLOTS / 8 * 5;
  private static final int MAX_LENGTH = 2 * Long.BYTES - 1;
  private static final int UNKNOWN = -1;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Two words a slot: the bytes, and in the last byte the length plus one. */
  private final long[] keys = new long[2 * SLOTS];

  private final int[] groupOfSlot = new int[SLOTS];
  private int size;
  private long rowsSeen;
  private long rowsMissed;

  ShortStringGroups() {
    Arrays.fill(groupOfSlot, UNKNOWN);
  }

  /** False once the strings have proved too long or too many. */
  boolean isUseful() {
    return rowsMissed < rowsSeen / 2 + 2L * MAX_KEYS;
  }

  /** The group of each row. {@code general} is asked for those that are not remembered. */
  int[] assign(BytesVector strings, Function<Batch, int[]> general) {
    int[] groups = new int[strings.size()];
    int[] missed = new int[groups.length];
    int count = 0;
    for (int row = 0; row < groups.length; row++) {
      int slot = slotOf(strings, row, false);
      groups[row] = slot < 0 ? UNKNOWN : groupOfSlot[slot];
      missed[count] = row;
      count += groups[row] >>> 31;
    }
    rowsSeen += groups.length;
    rowsMissed += count;
    if (count > 0) {
      int[] found = general.apply(Batch.of(strings.gather(missed, count)));
      for (int i = 0; i < count; i++) {
        groups[missed[i]] = found[i];
        int slot = size < MAX_KEYS ? slotOf(strings, missed[i], true) : -1;
        if (slot >= 0) {
          groupOfSlot[slot] = found[i];
        }
      }
    }
    return groups;
  }

  /** The string's slot, or the free one that it would take; -1 if it can have none. */
  private int slotOf(BytesVector strings, int row, boolean adds) {
    byte[] data = strings.data();
    int start = strings.starts()[row];
    int length = strings.ends()[row] - start;
    long head = 0;
    long tail = -1;
    if (!strings.isNull(row)) {
      if (length > MAX_LENGTH) {
        return -1;
      }
      head = word(data, start, Math.min(length, Long.BYTES));
      tail = (long) (length + 1) << 56;
      if (length > Long.BYTES) {
        tail |= word(data, start + Long.BYTES, length - Long.BYTES);
      }
    }
    int slot = (int) (Hashes.combine(tail, head) >>> -SLOT_BITS);
    for (; keys[2 * slot + 1] != 0; slot = (slot + 1) & (SLOTS - 1)) {
      if (keys[2 * slot] == head && keys[2 * slot + 1] == tail) {
        return slot;
      }
    }
    if (adds) {
      keys[2 * slot] = head;
      keys[2 * slot + 1] = tail;
      size++;
    }
    return slot;
  }

  /** Up to eight bytes, the first of them lowest. */
  private static long word(byte[] data, int from, int length) {
    if (length > 0 && from <= data.length - Long.BYTES) {
      return (long) WORDS.get(data, from) & (-1L >>> -(length * Byte.SIZE));
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (data[from + i] & 0xFFL) << (i * Byte.SIZE);
    }
    return word;
  }
}
