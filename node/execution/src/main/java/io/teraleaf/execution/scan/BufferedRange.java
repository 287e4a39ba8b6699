package io.teraleaf.execution.scan;

import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A chunk's rows in memory. The columns that are tested are read at once, and the others only if a
 * row passes.
 */
final class BufferedRange {
  private final Morsel.Buffered morsel;
  private final int from;
  private final int slots;
  private final List<Integer> firstColumns;
  private final List<Integer> outputColumns;
  private final Batch first;
  private @Nullable Batch output;

  BufferedRange(
      Morsel.Buffered morsel,
      int from,
      int slots,
      List<Integer> testedColumns,
      List<Integer> outputColumns) {
    this.morsel = morsel;
    this.from = from;
    this.slots = slots;
    this.outputColumns = outputColumns;
    firstColumns = testedColumns.isEmpty() ? outputColumns : testedColumns;
    first = morsel.source().read(firstColumns, from, slots);
    output = testedColumns.isEmpty() ? first : null;
  }

  /** Fewer than the slots, if some are empty. */
  int rows() {
    return first.size();
  }

  /** {@code hint} is where the column probably stands among the output's. */
  ColumnVector column(int column, int hint) {
    if (output == null) {
      int place = firstColumns.indexOf(column);
      if (place >= 0 && column != RowIds.COLUMN) {
        return first.column(place);
      }
      output = morsel.source().read(outputColumns, from, slots);
    }
    int place =
        hint < outputColumns.size() && outputColumns.get(hint) == column
            ? hint
            : outputColumns.indexOf(column);
    ColumnVector values =
        place >= 0 ? output.column(place) : first.column(firstColumns.indexOf(column));
    return column == RowIds.COLUMN
        ? RowIds.of(morsel.partition(), ((LongVector) values).values(), values.size())
        : values;
  }
}
