package io.teraleaf.execution.scan;

import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.storage.segment.CodeBook;
import io.teraleaf.storage.segment.CodedData;
import io.teraleaf.storage.segment.ColumnData;
import io.teraleaf.storage.segment.PagedData;
import io.teraleaf.storage.segment.SegmentColumn;
import java.util.ArrayList;
import java.util.List;

/** The columns of a morsel in which a whole chunk may be too much to decode at once. */
final class LongStrings {
  /** About the most that a scan thread decodes of one column at a time. */
  private static final int MAX_BYTES = 2 << 20;

  private final List<ColumnData> columns = new ArrayList<>();
  private final Kernels kernels;

  LongStrings(Morsel morsel, List<Integer> decodedColumns, Kernels kernels) {
    this.kernels = kernels;
    // Buffered rows are in memory already.
    if (morsel instanceof Morsel.Stored stored) {
      for (int index : decodedColumns) {
        SegmentColumn column = stored.segment().column(index);
        if (column.type().isString() && !isShort(column.data())) {
          columns.add(column.data());
        }
      }
    }
  }

  private static boolean isShort(ColumnData column) {
    return column instanceof CodedData coded
        && coded.book() instanceof CodeBook.Dictionary dictionary
        && dictionary.longestString() <= MAX_BYTES / TableScan.CHUNK_ROWS;
  }

  /** How many of these rows to take next; at least one. */
  int rowsThatFit(int from, int count) {
    int rows = count;
    for (int i = 0; i < columns.size(); i++) {
      ColumnData column = columns.get(i);
      rows =
          column instanceof PagedData paged
              ? paged.rowsWithin(from, rows, MAX_BYTES)
              : rowsThatFit((BytesVector) column.read(kernels, from, rows));
    }
    return rows;
  }

  /** The strings are a view of a dictionary, so reading them has copied none. */
  private static int rowsThatFit(BytesVector strings) {
    int rows = 0;
    for (long bytes = 0; rows < strings.size() && bytes < MAX_BYTES; rows++) {
      bytes += strings.length(rows);
    }
    return rows;
  }
}
