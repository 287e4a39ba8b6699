package io.teraleaf.execution.aggregate;

import io.teraleaf.core.vector.ColumnVector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the rows that an aggregate skips. */
final class NullRows {
  private NullRows() {}

  /** Which rows have a NULL in any of the columns; null if none can. It must not be changed. */
  static boolean @Nullable [] of(List<ColumnVector> columns) {
    boolean[] any = null;
    for (ColumnVector column : columns) {
      boolean[] nulls = column.nulls();
      if (any == null) {
        any = nulls;
      } else if (nulls != null) {
        any = Arrays.copyOf(any, column.size());
        for (int row = 0; row < any.length; row++) {
          any[row] |= nulls[row];
        }
      }
    }
    return any;
  }
}
