package io.teraleaf.core.order;

import java.util.Arrays;

/**
 * A stable radix sort of row numbers by longs. It starts with the highest digit that differs, so
 * after one pass the parts fit the cache, and low digits that decide nothing are never read.
 */
final class KeySort {
  private static final int DIGIT_BITS = 11;

  /** Keys this narrow are sorted in one pass. */
  private static final int MAX_DIGIT_BITS = 14;

  private static final int MAX_INSERTED_ROWS = 24;
  private static final int MIN_FILLED_ROWS = 16;

  private final long[] keys;
  private final int[] rows;
  private final int[] spareRows;
  private long[] spareKeys = {};

  /** {@code keys[i]} belongs to {@code rows[i]}; the two are moved together. */
  KeySort(long[] keys, int[] rows) {
    this.keys = keys;
    this.rows = rows;
    spareRows = new int[rows.length];
  }

  void sort(int from, int to) {
    int count = to - from;
    if (count <= MAX_INSERTED_ROWS) {
      insert(from, to);
      return;
    }
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      min = Math.min(min, keys[i]);
      max = Math.max(max, keys[i]);
    }
    if (min == max) {
      return;
    }
    int bits = Long.SIZE - Long.numberOfLeadingZeros(max - min);
    int affordable = Integer.SIZE - Integer.numberOfLeadingZeros(count);
    int shift =
        bits <= Math.min(affordable + 2, MAX_DIGIT_BITS)
            ? 0
            : bits - Math.min(affordable, DIGIT_BITS);
    int[] ends = distribute(from, to, min, shift, (int) ((max - min) >>> shift) + 1);
    // Short parts are left to one insertion sort over each stretch of them.
    int unsorted = from;
    for (int digit = 0, start = from; shift > 0 && digit < ends.length; start = ends[digit++]) {
      if (ends[digit] - start > MAX_INSERTED_ROWS) {
        insert(unsorted, start);
        sort(start, ends[digit]);
        unsorted = ends[digit];
      }
    }
    insert(unsorted, shift > 0 ? to : from);
  }

  /** Orders by one digit, and gives the end of each digit's part. */
  private int[] distribute(int from, int to, long min, int shift, int digits) {
    int[] next = new int[digits];
    for (int i = from; i < to; i++) {
      next[(int) ((keys[i] - min) >>> shift)]++;
    }
    for (int digit = 0, start = from; digit < digits; digit++) {
      int count = next[digit];
      next[digit] = start;
      start += count;
    }
    // Long parts of equal keys are quicker filled in than moved.
    boolean moveKeys = shift > 0 || to - from < MIN_FILLED_ROWS * digits;
    if (moveKeys && spareKeys.length == 0) {
      spareKeys = new long[keys.length];
    }
    for (int i = from; i < to; i++) {
      int target = next[(int) ((keys[i] - min) >>> shift)]++;
      spareRows[target] = rows[i];
      if (moveKeys) {
        spareKeys[target] = keys[i];
      }
    }
    System.arraycopy(spareRows, from, rows, from, to - from);
    if (moveKeys) {
      System.arraycopy(spareKeys, from, keys, from, to - from);
    } else {
      for (int digit = 0, start = from; digit < digits; start = next[digit++]) {
        Arrays.fill(keys, start, next[digit], min + digit);
      }
    }
    return next;
  }

  private void insert(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long key = keys[i];
      int row = rows[i];
      int place = i;
      for (; place > from && keys[place - 1] > key; place--) {
        keys[place] = keys[place - 1];
        rows[place] = rows[place - 1];
      }
      keys[place] = key;
      rows[place] = row;
    }
  }
}
