package io.teraleaf.execution.window;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** MIN, or with a negative sign MAX, of any layout. A state is a row of some vector. */
final class ExtremeFold implements Fold {
  private final SqlType type;
  private final int sign;
  private @Nullable ColumnVector[] vectors = {};
  private int[] rows = {};
  private @Nullable ColumnVector lastVector;
  private int lastRow;

  ExtremeFold(SqlType type, int sign) {
    this.type = type;
    this.sign = sign;
  }

  @Override
  public void grow(int capacity) {
    vectors = Arrays.copyOf(vectors, capacity);
    rows = Arrays.copyOf(rows, capacity);
  }

  @Override
  public void clear(int slot) {
    vectors[slot] = null;
  }

  @Override
  public void add(int slot, ColumnVector values, int row) {
    ColumnVector best = vectors[slot];
    if (best == null
        || sign * RowOrder.compareExactly(values, row, best, rows[slot], type.collation()) < 0) {
      vectors[slot] = values;
      rows[slot] = row;
    }
  }

  @Override
  public void merge(int slot, int other) {
    ColumnVector values = vectors[other];
    if (values != null) {
      add(slot, values, rows[other]);
    }
  }

  @Override
  public void detach(int slot) {
    ColumnVector values = vectors[slot];
    if (values != null && values.size() > 1) {
      vectors[slot] = ColumnVector.of(type.layout(), List.of(values.get(rows[slot])));
      rows[slot] = 0;
    }
  }

  /** A value that stays the best is copied once, since it may be a long string. */
  @Override
  @SuppressWarnings("ReferenceEquality")
  public void append(int slot, VectorBuilder results) {
    ColumnVector values = vectors[slot];
    if (values == null) {
      results.appendNull();
    } else if (results.size() == 0 || values != lastVector || rows[slot] != lastRow) {
      results.append(values, rows[slot]);
    }
    lastVector = values;
    lastRow = rows[slot];
  }
}
