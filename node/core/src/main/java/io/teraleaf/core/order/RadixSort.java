package io.teraleaf.core.order;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.stream.IntStream;

/** One stable pass of a sort: every layout is turned into ordered longs, which sort by digits. */
final class RadixSort {
  private static final int DIGIT_BITS = 12;

  /** Below this, clearing the digit counters costs more than comparing. */
  private static final int MIN_ROWS = 256;

  private RadixSort() {}

  /** Reorders the row numbers by one column; the argument may be overwritten. */
  static int[] byColumn(int[] order, ColumnVector column, Collation collation, boolean descending) {
    if (order.length < MIN_ROWS) {
      int sign = descending ? -1 : 1;
      IntArrays.mergeSort(
          order, (a, b) -> sign * RowOrder.compare(column, a, column, b, collation));
      return order;
    }
    long[] values = orderedLongs(column, collation);
    boolean[] nulls = column.nulls();
    long flip = descending ? -1 : 0;
    long[] keys = new long[order.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = (nulls != null && nulls[order[i]] ? 0 : values[order[i]]) ^ flip;
    }
    int[] sorted = byKeys(order, keys);
    if (nulls == null) {
      return sorted;
    }
    for (int i = 0; i < keys.length; i++) {
      keys[i] = nulls[sorted[i]] == descending ? 1 : 0;
    }
    return byKeys(sorted, keys);
  }

  private static long[] orderedLongs(ColumnVector column, Collation collation) {
    if (column instanceof LongVector longs) {
      return longs.values();
    }
    if (column instanceof WideVector wide
        && IntStream.range(0, wide.size()).allMatch(wide::fitsLong)) {
      return wide.low();
    }
    long[] ordered = new long[column.size()];
    if (column instanceof DoubleVector doubles) {
      for (int row = 0; row < ordered.length; row++) {
        long bits = Double.doubleToLongBits(doubles.values()[row] + 0.0);
        ordered[row] = bits ^ (bits >> 63 >>> 1);
      }
      return ordered;
    }
    DistinctValues distinct =
        requireNonNull(DistinctValues.of(column, column.size())).sorted(collation);
    ColumnVector values = distinct.values();
    int[] ranks = new int[values.size() + 1];
    for (int i = 1; i < values.size(); i++) {
      ranks[i] = RowOrder.compare(values, i - 1, values, i, collation) == 0 ? ranks[i - 1] : i;
    }
    for (int row = 0; row < ordered.length; row++) {
      ordered[row] = ranks[distinct.codes()[row]];
    }
    return ordered;
  }

  private static int[] byKeys(int[] unsorted, long[] unsortedKeys) {
    int[] order = unsorted;
    long[] keys = unsortedKeys;
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (long key : keys) {
      min = Math.min(min, key);
      max = Math.max(max, key);
    }
    int bits = Long.SIZE - Long.numberOfLeadingZeros(max - min);
    int[] spareOrder = new int[order.length];
    long[] spareKeys = new long[bits > DIGIT_BITS ? order.length : 0];
    for (int shift = 0; shift < bits; shift += DIGIT_BITS) {
      int[] next = new int[(1 << DIGIT_BITS) + 1];
      for (long key : keys) {
        next[digit(key - min, shift) + 1]++;
      }
      for (int digit = 1; digit < next.length; digit++) {
        next[digit] += next[digit - 1];
      }
      boolean last = shift + DIGIT_BITS >= bits;
      for (int i = 0; i < order.length; i++) {
        int target = next[digit(keys[i] - min, shift)]++;
        spareOrder[target] = order[i];
        if (!last) {
          spareKeys[target] = keys[i];
        }
      }
      int[] oldOrder = order;
      order = spareOrder;
      spareOrder = oldOrder;
      long[] oldKeys = keys;
      keys = spareKeys;
      spareKeys = oldKeys;
    }
    return order;
  }

  private static int digit(long key, int shift) {
    return (int) (key >>> shift) & ((1 << DIGIT_BITS) - 1);
  }
}
