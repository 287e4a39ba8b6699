package io.teraleaf.storage.index;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The stretches in which the keys of growing rows ascend. Ids that count up, as most loads have
 * them, are checked by walking along those, with no hash table at all. There are several because
 * the batches of a load overtake each other. Safe for many threads.
 */
final class Ascents {
  /** Beyond these, stretches must have {@link #MIN_MEAN_ROWS} on average. */
  private static final int FEW = 16;

  private static final int MIN_MEAN_ROWS = 256;
  private static final int MAX_WALKED = 8;

  private final IntArrayList ends = new IntArrayList(0);
  private boolean scattered;

  /**
   * Reports every row that equals a key; or none, and false, if walking would not pay.
   *
   * @param rowKeys may be an older, shorter view
   * @param keys in ascending order
   */
  boolean match(Batch rowKeys, Keys keys, Keys.Matches matches) {
    IntBinaryOperator order = KeyComparison.between(keys.types(), rowKeys, keys.values());
    List<SortedKeys.Span> spans = overlapping(rowKeys, keys, order);
    if (spans == null) {
      return false;
    }
    for (SortedKeys.Span span : spans) {
      walk(span, keys, order, matches);
    }
    return true;
  }

  private synchronized @Nullable List<SortedKeys.Span> overlapping(
      Batch rowKeys, Keys keys, IntBinaryOperator order) {
    extendTo(keys.types(), rowKeys);
    if (scattered) {
      return null;
    }
    List<SortedKeys.Span> spans = new ArrayList<>();
    for (int stretch = 0, from = 0; from < rowKeys.size(); from = ends.getInt(stretch++)) {
      int to = Math.min(ends.getInt(stretch), rowKeys.size());
      if (order.applyAsInt(to - 1, 0) >= 0 && order.applyAsInt(from, keys.size() - 1) <= 0) {
        spans.add(new SortedKeys.Span(from, to));
      }
    }
    return spans.size() <= MAX_WALKED ? spans : null;
  }

  private void extendTo(List<SqlType> types, Batch rowKeys) {
    if (scattered || (!ends.isEmpty() && ends.topInt() >= rowKeys.size())) {
      return;
    }
    // The last stretch may go on.
    int end = KeyComparison.endOfAscent(types, rowKeys, ends.isEmpty() ? 0 : ends.popInt());
    ends.add(end);
    while (end < rowKeys.size() && !scattered) {
      end = KeyComparison.endOfAscent(types, rowKeys, end + 1);
      ends.add(end);
      scattered = ends.size() > FEW + end / MIN_MEAN_ROWS;
    }
  }

  private static void walk(
      SortedKeys.Span rows, Keys keys, IntBinaryOperator order, Keys.Matches matches) {

    boolean nullable = keys.values().columns().stream().anyMatch(column -> column.nulls() != null);
    for (int key = 0, first = rows.from(); key < keys.size() && first < rows.to(); key++) {
      if (nullable && keys.hasNull(key)) {
        continue;
      }
      first = firstNotBelow(first, rows.to(), order, key);
      for (int row = first; row < rows.to() && order.applyAsInt(row, key) == 0; row++) {
        matches.accept(key, row);
      }
    }
  }

  private static int firstNotBelow(int from, int to, IntBinaryOperator order, int key) {
    int low = from;
    int high = to;
    for (int reach = 0; low < high; reach = Math.min(2 * reach + 1, high)) {
      int probe = low + Math.min(reach / 2, (high - low) / 2);
      if (order.applyAsInt(probe, key) < 0) {
        low = probe + 1;
      } else {
        high = probe;
      }
    }
    return low;
  }
}
