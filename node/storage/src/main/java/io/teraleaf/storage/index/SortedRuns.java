package io.teraleaf.storage.index;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The order of growing rows, as sorted lists of positions that each are over twice as long as the
 * next. A row is therefore merged a logarithmic number of times. Immutable.
 *
 * @param keys the key's columns of the rows that the runs hold
 */
record SortedRuns(List<SqlType> types, Batch keys, List<int[]> runs) {
  static SortedRuns empty(List<SqlType> types) {
    return new SortedRuns(types, new Batch(List.of(), 0), List.of());
  }

  /** The positions of a batch in the order of all of its columns; equal rows keep their order. */
  static int[] order(List<SqlType> types, Batch keys) {
    List<SortColumn> all =
        IntStream.range(0, types.size()).mapToObj(SortColumn::ascending).toList();
    return new RowOrder(types, all).permutation(keys);
  }

  SortedRuns extendedTo(Batch longer) {
    int from = keys.size();
    int[] newest = order(types, longer.slice(from, longer.size() - from));
    for (int place = 0; place < newest.length; place++) {
      newest[place] += from;
    }
    List<int[]> kept = new ArrayList<>(runs);
    while (!kept.isEmpty() && kept.getLast().length <= 2 * newest.length) {
      newest = merge(longer, kept.removeLast(), newest);
    }
    kept.add(newest);
    return new SortedRuns(types, longer, kept);
  }

  private int[] merge(Batch rows, int[] older, int[] newer) {
    int[] merged = new int[older.length + newer.length];
    for (int a = 0, b = 0; a + b < merged.length; ) {
      if (b == newer.length
          || (a < older.length
              && KeyComparison.compare(types, rows, older[a], rows, newer[b]) <= 0)) {
        merged[a + b] = older[a];
        a++;
      } else {
        merged[a + b] = newer[b];
        b++;
      }
    }
    return merged;
  }

  /** Adds the positions below {@code limit} whose keys are in range. */
  void find(KeyRange range, int limit, IntArrayList found) {
    for (int[] run : runs) {
      SortedKeys sorted =
          new SortedKeys(types, run.length) {
            @Override
            Value valueAt(int part, int position) {
              return keys.column(part).get(position);
            }

            @Override
            int positionAt(int place) {
              return run[place];
            }
          };
      SortedKeys.Span span = sorted.search(range);
      for (int place = span.from(); place < span.to(); place++) {
        if (run[place] < limit) {
          found.add(run[place]);
        }
      }
    }
  }
}
