package io.teraleaf.execution.aggregate;

import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Numbers short strings by their bytes, in the order of first sight. NULL is zero. Hashing and
 * comparing by a collation takes ten times as long, and most keys repeat exactly.
 */
final class StringDigit implements KeyDigit {
  /** A string's bytes, padded with zeros, and in the last byte its length. */
  private static final int WORDS = 4;

  private static final int MAX_LENGTH = WORDS * Long.BYTES - 1;
  private static final int MAX_CODES = 1 << 15;
  private static final int SLOTS_PER_CODE = 8;
  private static final int NO_CODE = -1;

  /** In a shorter array, such as a dictionary's, many strings are too near the end to be loaded. */
  private static final int MAX_PADDED_BYTES = 8 << 10;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** For each length, which bits of each word belong to the string. */
  private static final long[] MASKS =
      IntStream.range(0, WORDS * (MAX_LENGTH + 1))
          .map(index ->
              Math.clamp(index / WORDS - (long) (index % WORDS) * Long.BYTES, 0, Long.BYTES))
          .mapToLong(bytes -> bytes == 0 ? 0 : -1L >>> -(bytes * Byte.SIZE))
          .toArray();

  private long[] wordsOfCode = new long[WORDS * 32];

  /** A code, or zero where free. */
  private char[] slots = new char[SLOTS_PER_CODE * 32];

  private int codeLimit = 1;
  private int[] codes = {};

  @Override
  public boolean admit(ColumnVector column) {
    BytesVector strings = (BytesVector) column;
    int bitsBefore = bits();
    int rows = strings.size();
    codes = codes.length < rows ? new int[rows] : codes;
    byte[] data = strings.data();
    if (data.length <= MAX_PADDED_BYTES) {
      data = Arrays.copyOf(data, data.length + WORDS * Long.BYTES);
    }
    int[] starts = strings.starts();
    int[] ends = strings.ends();
    for (int row = 0; row < rows; row++) {
      codes[row] = codeOf(data, starts[row], ends[row] - starts[row]);
    }
    boolean[] nulls = strings.nulls();
    for (int row = 0; nulls != null && row < rows; row++) {
      codes[row] = nulls[row] ? 0 : codes[row];
    }
    return bits() == bitsBefore;
  }

  private int codeOf(byte[] data, int start, int length) {
    if (length > MAX_LENGTH) {
      return NO_CODE;
    }
    byte[] bytes = data;
    int from = start;
    if (start > data.length - WORDS * Long.BYTES) {
      bytes = Arrays.copyOfRange(data, start, start + WORDS * Long.BYTES);
      from = 0;
    }
    long first = word(bytes, from, length, 0);
    long second = word(bytes, from, length, 1);
    long third = word(bytes, from, length, 2);
    long last = word(bytes, from, length, 3) | (long) length << -Byte.SIZE;
    char[] table = slots;
    long[] words = wordsOfCode;
    int slot = hash(first, second, third, last) & (table.length - 1);
    for (; table[slot] != 0; slot = (slot + 1) & (table.length - 1)) {
      int at = WORDS * table[slot];
      if (((words[at] ^ first)
              | (words[at + 1] ^ second)
              | (words[at + 2] ^ third)
              | (words[at + 3] ^ last))
          == 0) {
        return table[slot];
      }
    }
    return codeLimit == MAX_CODES ? NO_CODE : add(first, second, third, last);
  }

  private static long word(byte[] data, int start, int length, int index) {
    return (long) LONGS.get(data, start + index * Long.BYTES) & MASKS[WORDS * length + index];
  }

  private static int hash(long first, long second, long third, long last) {
    return (int)
        Hashes.combine(first + Long.rotateLeft(third, 29), second + Long.rotateLeft(last, 23));
  }

  private int add(long first, long second, long third, long last) {
    if (WORDS * codeLimit == wordsOfCode.length) {
      wordsOfCode = Arrays.copyOf(wordsOfCode, 2 * wordsOfCode.length);
      slots = new char[2 * slots.length];
      for (int code = 1; code < codeLimit; code++) {
        place(code);
      }
    }
    int at = WORDS * codeLimit;
    wordsOfCode[at] = first;
    wordsOfCode[at + 1] = second;
    wordsOfCode[at + 2] = third;
    wordsOfCode[at + 3] = last;
    place(codeLimit);
    return codeLimit++;
  }

  private void place(int code) {
    int at = WORDS * code;
    int slot = hash(wordsOfCode[at], wordsOfCode[at + 1], wordsOfCode[at + 2], wordsOfCode[at + 3]);
    while (slots[slot & (slots.length - 1)] != 0) {
      slot++;
    }
    slots[slot & (slots.length - 1)] = (char) code;
  }

  @Override
  public int bits() {
    return Integer.SIZE - Integer.numberOfLeadingZeros(codeLimit - 1);
  }

  @Override
  public void appendTo(long[] joint, ColumnVector column) {
    int shift = bits();
    int rows = column.size();
    for (int row = 0; row < rows; row++) {
      joint[row] = joint[row] << shift | codes[row];
    }
  }

  @Override
  public long retainedBytes() {
    return 8L * wordsOfCode.length + 2L * slots.length + 4L * codes.length;
  }
}
