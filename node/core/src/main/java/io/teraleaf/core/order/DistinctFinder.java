package io.teraleaf.core.order;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The hash table behind {@link DistinctValues}. Each value is reduced to a 64-bit key, which for
 * longs, doubles and strings of up to seven bytes is the value itself, so nothing more is compared.
 */
final class DistinctFinder {
  private static final int STEP_ROWS = 1024;
  private static final int MAX_INLINE_BYTES = 7;
  private static final int NULL_CODE = -1;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final ColumnVector column;
  private int size;
  private boolean keysAreValues = true;
  private long[] keyOfCode = new long[16];
  private int[] firstRowOfCode = new int[16];

  /** A code plus one, or zero where free. */
  private int[] slots = new int[64];

  DistinctFinder(ColumnVector column) {
    this.column = column;
  }

  @Nullable DistinctValues find(int limit) {
    int[] codes = new int[column.size()];
    long[] keys = new long[STEP_ROWS];
    for (int from = 0; from < codes.length; from += STEP_ROWS) {
      int count = Math.min(STEP_ROWS, codes.length - from);
      fillKeys(from, count, keys);
      assignCodes(from, count, keys, codes);
      if (size > limit) {
        return null;
      }
    }
    for (int row = 0; column.nulls() != null && row < codes.length; row++) {
      codes[row] = codes[row] == NULL_CODE ? size : codes[row];
    }
    return new DistinctValues(column.gather(firstRowOfCode, size), codes);
  }

  private void fillKeys(int from, int count, long[] keys) {
    switch (column) {
      case LongVector longs -> System.arraycopy(longs.values(), from, keys, 0, count);
      case DoubleVector doubles -> {
        for (int i = 0; i < count; i++) {
          keys[i] = Double.doubleToRawLongBits(doubles.values()[from + i]);
        }
      }
      case WideVector wide -> {
        for (int i = 0; i < count; i++) {
          keys[i] = wide.fingerprint(from + i);
          keysAreValues &= wide.fitsLong(from + i);
        }
      }
      case BytesVector bytes -> {
        for (int i = 0; i < count; i++) {
          keys[i] = keyOf(bytes.data(), bytes.starts()[from + i], bytes.ends()[from + i]);
        }
      }
    }
  }

  private long keyOf(byte[] data, int from, int to) {
    int length = to - from;
    if (length > MAX_INLINE_BYTES) {
      keysAreValues = false;
      return Hashes.ofBytes(data, from, to);
    }
    long word =
        from + Long.BYTES <= data.length
            ? (long) LONGS.get(data, from)
            : (long) LONGS.get(Arrays.copyOfRange(data, from, from + Long.BYTES), 0);
    return (word & ((1L << (length * Byte.SIZE)) - 1))
        | (long) length << (MAX_INLINE_BYTES * Byte.SIZE);
  }

  private void assignCodes(int from, int count, long[] keys, int[] codes) {
    boolean[] nulls = column.nulls();

    for (int i = 0; i < count; i++) {
      int row = from + i;
      if (nulls != null && nulls[row]) {
        codes[row] = NULL_CODE;
        continue;
      }
      int slot = firstSlot(keys[i]);
      int code = slots[slot] - 1;
      while (code >= 0
          && !(keyOfCode[code] == keys[i]
              && (keysAreValues
                  || RowOrder.compare(column, firstRowOfCode[code], column, row, Collation.BINARY)
                      == 0))) {
        slot = (slot + 1) & (slots.length - 1);
        code = slots[slot] - 1;
      }
      if (code < 0) {
        code = add(row, keys[i], slot);
      }
      codes[row] = code;
    }
  }

  private int firstSlot(long key) {
    return (int) Hashes.mix(key) & (slots.length - 1);
  }

  private int add(int row, long key, int freeSlot) {
    int code = size++;
    firstRowOfCode[code] = row;
    keyOfCode[code] = key;
    slots[freeSlot] = code + 1;
    if (code + 1 == keyOfCode.length) {
      grow();
    }
    return code;
  }

  /** A table at most a quarter full makes the first slot nearly always the right one. */
  private void grow() {
    keyOfCode = Arrays.copyOf(keyOfCode, 2 * keyOfCode.length);
    firstRowOfCode = Arrays.copyOf(firstRowOfCode, keyOfCode.length);
    slots = new int[4 * keyOfCode.length];
    for (int code = 0; code < size; code++) {
      int slot = firstSlot(keyOfCode[code]);
      while (slots[slot] != 0) {
        slot = (slot + 1) & (slots.length - 1);
      }
      slots[slot] = code + 1;
    }
  }
}
