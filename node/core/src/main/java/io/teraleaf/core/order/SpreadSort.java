package io.teraleaf.core.order;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A stable sort of longs that are spread fairly evenly over a wide range, as hashes and random ids
 * are. Each row number shares one long with its key's highest bits, so half as much is moved as by
 * {@link KeySort}: once through memory, and then within the first-level cache.
 */
final class SpreadSort {
  private static final int ROW_BITS = 20;
  private static final int KEY_BITS = Long.SIZE - 1 - ROW_BITS;
  private static final int ROW_MASK = (1 << ROW_BITS) - 1;
  private static final int MIN_ROWS = 1 << 15;
  private static final int MIN_RANGE_BITS = 24;

  /** Parts are so many that each has up to about two to this power of rows. */
  private static final int PART_ROW_BITS = 11;

  private static final int SLOT_BITS = 13;
  private static final int MAX_PART_ROWS = 1 << SLOT_BITS;

  /** More rows in a slot would make the insertion sort slow. */
  private static final int MAX_SLOT_ROWS = 32;

  private final long[] values;
  private final int count;
  private final long min;
  private final int unusedBits;
  private final int partBits;
  private final long[] part = new long[MAX_PART_ROWS];
  private final char[] slots = new char[1 << SLOT_BITS];

  private SpreadSort(long[] values, int count, long min, int unusedBits, int partBits) {
    this.values = values;
    this.count = count;
    this.min = min;
    this.unusedBits = unusedBits;
    this.partBits = partBits;
  }

  /** The row numbers in order; null if the values are too few, too many or too crowded. */
  static int @Nullable [] order(long[] values, int count) {
    if (count < MIN_ROWS || count > ROW_MASK + 1) {
      return null;
    }
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int row = 0; row < count; row++) {
      min = Math.min(min, values[row]);
      max = Math.max(max, values[row]);
    }
    int unusedBits = Long.numberOfLeadingZeros(max - min);
    int partBits = Integer.SIZE - Integer.numberOfLeadingZeros(count - 1) - PART_ROW_BITS;
    return Long.SIZE - unusedBits < MIN_RANGE_BITS
        ? null
        : new SpreadSort(values, count, min, unusedBits, partBits).sort();
  }

  private int @Nullable [] sort() {
    int[] next = countParts();
    for (int digit = 0, start = 0; digit < next.length; digit++) {
      int rows = next[digit];
      if (rows > MAX_PART_ROWS) {
        return null;
      }
      next[digit] = start;
      start += rows;
    }
    long[] packed = scatter(next);
    int[] order = new int[count];
    for (int digit = 0, start = 0; digit < next.length; start = next[digit++]) {
      if (!distribute(packed, start, next[digit])) {
        return null;
      }
      finish(next[digit] - start, order, start);
    }
    return order;
  }

  private int[] countParts() {
    int[] rows = new int[1 << partBits];
    for (int row = 0; row < count; row++) {
      rows[(int) ((values[row] - min) << unusedBits >>> -partBits)]++;
    }
    return rows;
  }

  /** Moves each part's start to its end. */
  private long[] scatter(int[] next) {
    long[] packed = new long[count];
    for (int row = 0; row < count; row++) {
      long key = (values[row] - min) << unusedBits;
      packed[next[(int) (key >>> -partBits)]++] = key << partBits >>> -KEY_BITS << ROW_BITS | row;
    }
    return packed;
  }

  /** Copies a part, ordered by its next digit; false if too many rows share one. */
  private boolean distribute(long[] packed, int from, int to) {
    int shift = ROW_BITS + KEY_BITS - SLOT_BITS;
    Arrays.fill(slots, (char) 0);
    for (int place = from; place < to; place++) {
      slots[(int) (packed[place] >>> shift)]++;
    }
    int crowding = 0;
    for (int slot = 0, start = 0; slot < slots.length; slot++) {
      int rows = slots[slot];
      crowding |= rows;
      slots[slot] = (char) start;
      start += rows;
    }
    for (int place = from; place < to; place++) {
      part[slots[(int) (packed[place] >>> shift)]++] = packed[place];
    }
    return crowding < MAX_SLOT_ROWS;
  }

  /** An insertion sort, which looks at the whole keys only where their highest bits are equal. */
  private void finish(int rows, int[] order, int first) {
    for (int next = 1; next < rows; next++) {
      long entry = part[next];
      int place = next;
      for (; place > 0 && follows(part[place - 1], entry); place--) {
        part[place] = part[place - 1];
      }
      part[place] = entry;
    }
    for (int place = 0; place < rows; place++) {
      order[first + place] = (int) part[place] & ROW_MASK;
    }
  }

  private boolean follows(long entry, long other) {
    return (entry ^ other) >>> ROW_BITS != 0
        ? entry > other
        : values[(int) entry & ROW_MASK] > values[(int) other & ROW_MASK];
  }
}
