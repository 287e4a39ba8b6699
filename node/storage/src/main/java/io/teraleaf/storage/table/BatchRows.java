package io.teraleaf.storage.table;

import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a batch that has all of a table's columns.
 *
 * @param firstAddress the address of the batch's first row; the others follow
 * @param shown the rows in ascending order; null for all
 */
public record BatchRows(Batch rows, long firstAddress, int @Nullable [] shown)
    implements MemoryRows {
  @Override
  public int slots() {
    return shown == null ? rows.size() : shown.length;
  }

  @Override
  public Batch read(List<Integer> columns, int from, int count) {
    int[] chosen =
        shown == null || count == shown.length
            ? shown
            : Arrays.copyOfRange(shown, from, from + count);
    List<ColumnVector> vectors = new ArrayList<>(columns.size());
    for (int column : columns) {
      if (column == RowIds.COLUMN) {
        long[] addresses = new long[count];
        Arrays.setAll(addresses, row -> firstAddress + (chosen == null ? from + row : chosen[row]));
        vectors.add(LongVector.of(addresses));
      } else {
        ColumnVector all = rows.column(column);
        vectors.add(chosen == null ? all.slice(from, count) : all.gather(chosen, count));
      }
    }
    return new Batch(vectors, count);
  }
}
