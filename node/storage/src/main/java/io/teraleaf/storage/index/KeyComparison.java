package io.teraleaf.storage.index;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import java.util.List;

/** Compares rows of batches that hold just the columns of one key. */
final class KeyComparison {
  private KeyComparison() {}

  static int compare(List<SqlType> types, Batch left, int leftRow, Batch right, int rightRow) {
    for (int part = 0; part < types.size(); part++) {
      int order =
          RowOrder.compare(
              left.column(part),
              leftRow,
              right.column(part),
              rightRow,
              types.get(part).collation());
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  /** As {@link Value#compare}, with a short way for the commonest keys. */
  static int compare(Value left, Value right, SqlType type) {
    return left instanceof Value.OfLong(long a) && right instanceof Value.OfLong(long b)
        ? Long.compare(a, b)
        : Value.compare(left, right, type.collation());
  }

  /** The first row, from {@code from} on, that is below the one before it; else the size. */
  static int endOfAscent(List<SqlType> types, Batch keys, int from) {
    int row = Math.max(from, 1);
    while (row < keys.size() && compare(types, keys, row - 1, keys, row) <= 0) {
      row++;
    }
    return Math.min(row, keys.size());
  }
}
