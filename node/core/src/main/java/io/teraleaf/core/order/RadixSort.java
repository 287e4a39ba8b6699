package io.teraleaf.core.order;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntComparator;
import java.util.stream.IntStream;

/**
 * A stable sort of row numbers by one column after another. Every layout is turned into ordered
 * longs, which sort by digits. A column is read only for the rows that those before it left tied.
 */
final class RadixSort {
  /** Below this, clearing the digit counters costs more than comparing. */
  private static final int MIN_ROWS = 256;

  private final int[] order;
  private final long[] keys;
  private final KeySort sort;

  /** The start and end of each stretch of {@link #order} whose rows are equal so far. */
  private IntArrayList ties;

  private int tiedRows;

  private RadixSort(int[] order) {
    this.order = order;
    keys = new long[order.length];
    sort = new KeySort(keys, order);
    ties = IntArrayList.of(0, order.length);
    tiedRows = order.length;
  }

  static int[] order(Batch rows, RowOrder by) {
    int[] order = IntStream.range(0, rows.size()).toArray();
    IntComparator comparator = (a, b) -> by.compare(rows, a, rows, b);
    if (order.length < MIN_ROWS) {
      IntArrays.mergeSort(order, comparator);
    } else {
      new RadixSort(order).sort(rows, by, comparator);
    }
    return order;
  }

  private void sort(Batch rows, RowOrder by, IntComparator comparator) {
    for (int index = 0; index < by.keys().size(); index++) {
      if (tiedRows < MIN_ROWS) {
        int[] spare = tiedRows == 0 ? order : order.clone();
        for (int tie = 0; tie < ties.size(); tie += 2) {
          IntArrays.mergeSort(order, ties.getInt(tie), ties.getInt(tie + 1), comparator, spare);
        }
        return;
      }
      SortColumn key = by.keys().get(index);
      ColumnVector column = rows.column(key.column());
      boolean[] nulls = column.nulls();
      if (nulls != null) {
        sortByNulls(nulls, key.descending());
        findTies();
      }
      sortByValues(column, by.types().get(key.column()).collation(), key.descending());
      if (index + 1 < by.keys().size()) {
        findTies();
      }
    }
  }

  private void sortByNulls(boolean[] nulls, boolean descending) {
    for (int tie = 0; tie < ties.size(); tie += 2) {
      int end = ties.getInt(tie + 1);
      for (int place = ties.getInt(tie); place < end; place++) {
        keys[place] = nulls[order[place]] == descending ? 1 : 0;
      }
      sort.sort(ties.getInt(tie), end);
    }
  }

  private void sortByValues(ColumnVector column, Collation collation, boolean descending) {
    long[] values = orderedValues(column, collation);
    boolean[] nulls = column.nulls();
    long flip = descending ? -1 : 0;
    for (int tie = 0; tie < ties.size(); tie += 2) {
      int start = ties.getInt(tie);
      int end = ties.getInt(tie + 1);
      // NULLs have been put apart, and what their slots hold must not order them.
      boolean areNull = nulls != null && nulls[order[start]];
      for (int place = start; place < end; place++) {
        keys[place] = areNull ? 0 : values[order[place]] ^ flip;
      }
      sort.sort(start, end);
    }
  }

  /** Indexed by row. Ranking strings is slow, so of those only the tied rows get a value. */
  private long[] orderedValues(ColumnVector column, Collation collation) {
    if (!(column instanceof BytesVector) || tiedRows > order.length / 2) {
      return orderedLongs(column, collation);
    }
    int[] rows = new int[tiedRows];
    for (int tie = 0, count = 0; tie < ties.size(); tie += 2) {
      int length = ties.getInt(tie + 1) - ties.getInt(tie);
      System.arraycopy(order, ties.getInt(tie), rows, count, length);
      count += length;
    }
    long[] ranks = orderedLongs(column.gather(rows, tiedRows), collation);
    long[] values = new long[order.length];
    for (int i = 0; i < rows.length; i++) {
      values[rows[i]] = ranks[i];
    }
    return values;
  }

  private void findTies() {
    IntArrayList finer = new IntArrayList();
    tiedRows = 0;
    for (int tie = 0; tie < ties.size(); tie += 2) {
      int last = ties.getInt(tie + 1);
      for (int start = ties.getInt(tie), end = start; start < last; start = end) {
        while (end < last && keys[end] == keys[start]) {
          end++;
        }
        if (end - start > 1) {
          finer.add(start);
          finer.add(end);
          tiedRows += end - start;
        }
      }
    }
    ties = finer;
  }

  private static long[] orderedLongs(ColumnVector column, Collation collation) {
    if (column instanceof LongVector longs) {
      return longs.values();
    }
    if (column instanceof WideVector wide && wide.allFitLongs(0, wide.size())) {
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
