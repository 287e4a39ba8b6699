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
    KeySort sort = new KeySort(keys, order);
    sort.sort(0, order.length);
    if (nulls != null) {
      for (int i = 0; i < keys.length; i++) {
        keys[i] = nulls[order[i]] == descending ? 1 : 0;
      }
      sort.sort(0, order.length);
    }
    return order;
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
}
