package io.teraleaf.core.order;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import java.util.List;

/**
 * An ordering of rows.
 *
 * @param types the types of all of the rows' columns
 */
public record RowOrder(List<SqlType> types, List<SortColumn> keys) {
  public int compare(Batch left, int leftRow, Batch right, int rightRow) {
    for (int i = 0; i < keys.size(); i++) {
      SortColumn key = keys.get(i);
      int column = key.column();
      int order =
          compare(
              left.column(column),
              leftRow,
              right.column(column),
              rightRow,
              types.get(column).collation());
      if (order != 0) {
        return key.descending() ? -order : order;
      }
    }
    return 0;
  }

  /** Orders two values of one layout, NULL first. */
  public static int compare(
      ColumnVector left, int leftRow, ColumnVector right, int rightRow, Collation collation) {
    boolean leftNull = left.isNull(leftRow);
    boolean rightNull = right.isNull(rightRow);
    if (leftNull || rightNull) {
      return Boolean.compare(rightNull, leftNull);
    }
    if (left instanceof LongVector longs) {
      return Long.compare(longs.values()[leftRow], ((LongVector) right).values()[rightRow]);
    }
    if (left instanceof BytesVector bytes) {
      return bytes.compare(leftRow, (BytesVector) right, rightRow, collation);
    }
    if (left instanceof DoubleVector doubles) {
      return Double.compare(
          doubles.values()[leftRow] + 0.0, ((DoubleVector) right).values()[rightRow] + 0.0);
    }
    return ((WideVector) left).compare(leftRow, (WideVector) right, rightRow);
  }

  /** As {@link #compare}, but strings that only the collation holds equal go in binary order. */
  public static int compareExactly(
      ColumnVector left, int leftRow, ColumnVector right, int rightRow, Collation collation) {
    int order = compare(left, leftRow, right, rightRow, collation);
    return order != 0 || collation.isExact()
        ? order
        : compare(left, leftRow, right, rightRow, Collation.BINARY);
  }

  /** The rows in order; equal rows keep their order. */
  public Batch sort(Batch rows) {
    return isSorted(rows) ? rows : rows.gather(permutation(rows), rows.size());
  }

  /** The row numbers in the order that {@link #sort} gives. */
  public int[] permutation(Batch rows) {
    if (keys.size() == 1
        && !keys.getFirst().descending()
        && rows.column(keys.getFirst().column()) instanceof LongVector longs
        && longs.nulls() == null) {
      int[] spread = SpreadSort.order(longs.values(), rows.size());
      if (spread != null) {
        return spread;
      }
    }
    return RadixSort.order(rows, this);
  }

  private boolean isSorted(Batch rows) {
    for (int row = 1; row < rows.size(); row++) {
      if (compare(rows, row - 1, rows, row) > 0) {
        return false;
      }
    }
    return true;
  }
}
