package io.teraleaf.execution.window;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.sql.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds, in sorted rows, those that begin a partition or a group of peers. */
final class Boundaries {
  static final long PEERS = 1;
  static final long PARTITION = 2;

  private final Plan.Window plan;
  private final List<SqlType> types;
  private @Nullable Batch before;

  Boundaries(Plan.Window plan) {
    this.plan = plan;
    types = plan.input().types();
  }

  /** Those of a page, which keeps them as its last column. */
  static long[] in(Batch page) {
    return ((LongVector) page.columns().getLast()).values();
  }

  /** For each of the next rows, the greatest thing that it begins, or zero. */
  LongVector of(Batch rows) {
    long[] marks = new long[rows.size()];
    for (SortColumn key : plan.order()) {
      markChanges(rows, key.column(), PEERS, marks);
    }
    for (int key : plan.partition()) {
      markChanges(rows, key, PARTITION, marks);
    }
    if (before == null) {
      marks[0] = PARTITION;
    }
    before = rows;
    return LongVector.of(marks);
  }

  private void markChanges(Batch rows, int column, long mark, long[] marks) {
    ColumnVector values = rows.column(column);
    Collation collation = types.get(column).collation();
    if (before != null && differ(before.column(column), before.size() - 1, values, 0, collation)) {
      marks[0] = mark;
    }
    long[] longs = values.plainLongs();
    if (longs != null) {
      for (int row = 1; row < marks.length; row++) {
        marks[row] = longs[row] == longs[row - 1] ? marks[row] : mark;
      }
      return;
    }
    for (int row = 1; row < marks.length; row++) {
      if (differ(values, row - 1, values, row, collation)) {
        marks[row] = mark;
      }
    }
  }

  /** Equal bytes are told much faster than equal weights. */
  private static boolean differ(
      ColumnVector left, int leftRow, ColumnVector right, int rightRow, Collation collation) {
    return RowOrder.compare(left, leftRow, right, rightRow, Collation.BINARY) != 0
        && (collation.isExact()
            || RowOrder.compare(left, leftRow, right, rightRow, collation) != 0);
  }
}
