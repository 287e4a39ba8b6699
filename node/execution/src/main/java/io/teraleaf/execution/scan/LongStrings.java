package io.teraleaf.execution.scan;

import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.storage.segment.CodeBook;
import io.teraleaf.storage.segment.CodedData;
import io.teraleaf.storage.segment.ColumnData;
import io.teraleaf.storage.segment.PagedData;
import io.teraleaf.storage.segment.SegmentColumn;
import io.teraleaf.storage.segment.SymbolData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The columns of a morsel in which a whole chunk may be too much to decode at once. */
final class LongStrings {
  /** About the most that a scan thread decodes of one column at a time. */
  private static final int MAX_BYTES = 2 << 20;

  private static final int MAX_BYTES_PER_CHARACTER = 4;

  private final List<ColumnData> columns = new ArrayList<>();
  private final Morsel.InSegment morsel;
  private final Kernels kernels;

  LongStrings(Morsel.InSegment morsel, List<Integer> decodedColumns, Kernels kernels) {
    this.morsel = morsel;
    this.kernels = kernels;
    for (int index : decodedColumns) {
      if (index != RowIds.COLUMN) {
        SegmentColumn column = morsel.segment().column(index);
        if (mayBeLong(column.type(), morsel.rows()) && !isShort(column.data())) {
          columns.add(column.data());
        }
      }
    }
  }

  /** Whether the type allows a chunk of up to this many rows to be too large. */
  private static boolean mayBeLong(SqlType type, int rows) {
    return type.isString()
        && type.length() * MAX_BYTES_PER_CHARACTER * Math.min(rows, TableScan.CHUNK_ROWS)
            > MAX_BYTES;
  }

  private static boolean isShort(ColumnData column) {
    if (column instanceof SymbolData) {
      return SymbolData.MAX_STRING_BYTES <= MAX_BYTES / TableScan.CHUNK_ROWS;
    }
    return column instanceof CodedData coded
        && coded.book() instanceof CodeBook.Dictionary dictionary
        && dictionary.longestString() <= MAX_BYTES / TableScan.CHUNK_ROWS;
  }

  boolean isEmpty() {
    return columns.isEmpty();
  }

  /** How many of these rows of the morsel to take next; at least one. */
  int rowsThatFit(int from, int count) {
    int rows = count;
    for (int i = 0; i < columns.size(); i++) {
      ColumnData column = columns.get(i);
      if (morsel instanceof Morsel.Picked picks) {
        rows = pickedThatFit(column, Arrays.copyOfRange(picks.picked(), from, from + rows));
      } else if (column instanceof PagedData paged) {
        rows = paged.rowsWithin(from, rows, MAX_BYTES);
      } else {
        rows = rowsThatFit((BytesVector) column.read(kernels, from, rows));
      }
    }
    return rows;
  }

  private static int pickedThatFit(ColumnData column, int[] picked) {
    if (!(column instanceof PagedData paged)) {
      return rowsThatFit((BytesVector) column.seek(picked, picked.length));
    }
    int first = picked[0];
    int end = first + paged.rowsWithin(first, picked[picked.length - 1] + 1 - first, MAX_BYTES);
    int place = Arrays.binarySearch(picked, end);
    return place < 0 ? -1 - place : place;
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
