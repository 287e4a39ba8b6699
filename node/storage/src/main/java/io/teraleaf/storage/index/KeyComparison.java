package io.teraleaf.storage.index;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.LongVector;
import java.util.List;
import java.util.function.IntBinaryOperator;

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

  /** For many comparisons of a row on the left with one on the right. */
  static IntBinaryOperator between(List<SqlType> types, Batch left, Batch right) {
    if (types.size() == 1
        && left.column(0) instanceof LongVector lefts
        && right.column(0) instanceof LongVector rights
        && lefts.nulls() == null
        && rights.nulls() == null) {
      long[] leftValues = lefts.values();
      long[] rightValues = rights.values();
      return (leftRow, rightRow) -> Long.compare(leftValues[leftRow], rightValues[rightRow]);
    }
    return (leftRow, rightRow) -> compare(types, left, leftRow, right, rightRow);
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
    IntBinaryOperator order = between(types, keys, keys);
    while (row < keys.size() && order.applyAsInt(row - 1, row) <= 0) {
      row++;
    }
    return Math.min(row, keys.size());
  }
}
