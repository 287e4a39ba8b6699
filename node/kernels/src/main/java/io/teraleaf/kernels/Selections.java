package io.teraleaf.kernels;

import java.util.Arrays;

/** Bitmaps of rows: one bit a row, lowest bit first, with no bit set beyond the rows. */
public final class Selections {
  private Selections() {}

  public static int words(int rows) {
    return Math.ceilDiv(rows, Long.SIZE);
  }

  /** Selects the first {@code rows} rows and none after them. */
  public static void selectAll(long[] selection, int rows) {
    int whole = rows / Long.SIZE;
    Arrays.fill(selection, 0, whole, -1L);
    Arrays.fill(selection, whole, selection.length, 0L);
    if (rows % Long.SIZE != 0) {
      selection[whole] = (1L << rows) - 1;
    }
  }

  /** Deselects the rows in {@code [from, to)}. */
  public static void clear(long[] selection, int from, int to) {
    for (int word = from >>> 6; from < to && word <= (to - 1) >>> 6; word++) {
      selection[word] &= ~within(word, from, to);
    }
  }

  /** The number of selected rows in {@code [from, to)}. */
  public static int count(long[] selection, int from, int to) {
    if (from >= to) {
      return 0;
    }
    int last = (to - 1) >>> 6;
    int count = 0;
    for (int word = from >>> 6; word < last; word++) {
      count += Long.bitCount(selection[word]);
    }
    return count
        + Long.bitCount(selection[last] & (-1L >>> -to))
        - Long.bitCount(selection[from >>> 6] & ~(-1L << from));
  }

  /** The selected rows in {@code [from, to)}. */
  public static int[] list(long[] selection, int from, int to) {
    int[] listed = new int[count(selection, from, to)];
    for (int word = from >>> 6, count = 0; count < listed.length; word++) {
      for (long bits = selection[word] & within(word, from, to); bits != 0; bits &= bits - 1) {
        listed[count++] = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
      }
    }
    return listed;
  }

  public static int count(long[] selection) {
    int count = 0;
    for (long word : selection) {
      count += Long.bitCount(word);
    }
    return count;
  }

  /** Lists the selected rows, each plus {@code first}, and gives their number. */
  public static int toRows(long[] selection, int rows, int first, int[] listed) {
    int count = 0;
    for (int word = 0; word < words(rows); word++) {
      int base = first + word * Long.SIZE;
      for (long bits = selection[word]; bits != 0; bits &= bits - 1) {
        listed[count++] = base + Long.numberOfTrailingZeros(bits);
      }
    }
    return count;
  }

  private static long within(int word, int from, int to) {
    long above = word == from >>> 6 ? -1L << from : -1L;
    return word == (to - 1) >>> 6 ? above & (-1L >>> -to) : above;
  }
}
