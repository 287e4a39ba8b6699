package io.teraleaf.execution.scan;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.kernels.Selections;
import io.teraleaf.storage.segment.CodedData;
import io.teraleaf.storage.segment.ColumnData;
import io.teraleaf.storage.segment.PagedData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A few rows of a morsel, of which some are still selected. Values are decoded only for those. */
public final class Chunk {
  /** With fewer than one row in this many selected, seeking to each beats unpacking all. */
  private static final int SPARSE = 32;

  private final Kernels kernels;
  private final long[] selection = new long[Selections.words(TableScan.CHUNK_ROWS)];
  private final int[] rowList = new int[TableScan.CHUNK_ROWS];
  private final int[] scratch = new int[TableScan.CHUNK_ROWS];
  private Morsel morsel = new Morsel.Buffered(Batch.ONE_EMPTY_ROW, 0, 0);
  private int from;
  private int rows;
  private int selected;

  Chunk(Kernels kernels) {
    this.kernels = kernels;
  }

  void moveTo(Morsel newMorsel, int newFrom, int newRows) {
    morsel = newMorsel;
    from = newFrom;
    rows = newRows;
    selected = newRows;
    Selections.selectAll(selection, newRows);
  }

  /** The first row, counted from the start of the segment or buffer. */
  public int from() {
    return from;
  }

  public int rows() {
    return rows;
  }

  public int selected() {
    return selected;
  }

  /** Whoever clears bits of it calls {@link #recount()}. */
  long[] selection() {
    return selection;
  }

  void recount() {
    selected = Selections.count(selection);
  }

  /** Deselects the rows outside a range, which is counted as {@link #from()} is. */
  void narrow(int first, int end) {
    Selections.clear(selection, 0, first - from);
    Selections.clear(selection, end - from, rows);
    recount();
  }

  /** Keeps only the selected rows at these ascending positions among the selected. */
  void keep(int[] positions, int count) {
    Selections.toRows(selection, rows, 0, rowList);
    Arrays.fill(selection, 0);
    for (int i = 0; i < count; i++) {
      int row = rowList[positions[i]];
      selection[row >>> 6] |= 1L << row;
    }
    selected = count;
  }

  /** The codes of all rows, selected or not, valid until the next call on this chunk. */
  int[] allCodes(CodedData column) {
    column.unpack(kernels, from, rows, scratch);
    return scratch;
  }

  /** Puts the selected rows' codes in an array of {@link TableScan#CHUNK_ROWS}. */
  public void codes(CodedData column, int[] codes) {
    if (isSparse()) {
      column.seekCodes(rowList, listRows(), codes);
      return;
    }
    column.unpack(kernels, from, rows, codes);
    if (selected < rows) {
      kernels.compress(codes, rows, selection);
    }
  }

  /**
   * As {@link #codes}, each being {@code high * radix + low}, so that rows are picked just once.
   */
  public void jointCodes(CodedData high, int radix, CodedData low, int[] codes) {
    if (isSparse()) {
      codes(high, codes);
      codes(low, scratch);
      kernels.appendDigit(codes, radix, scratch, selected);
      return;
    }
    high.unpack(kernels, from, rows, codes);
    kernels.appendDigit(codes, radix, allCodes(low), rows);
    if (selected < rows) {
      kernels.compress(codes, rows, selection);
    }
  }

  /** The selected rows' values in these columns of the table. */
  public Batch values(List<Integer> columns) {
    List<ColumnVector> vectors = new ArrayList<>(columns.size());
    for (int column : columns) {
      vectors.add(
          switch (morsel) {
            case Morsel.Stored stored -> values(stored.segment().column(column).data());
            case Morsel.Buffered buffered ->
                buffered.batch().column(column).gather(rowList, listRows());
          });
    }
    return new Batch(vectors, selected);
  }

  private ColumnVector values(ColumnData column) {
    if (column instanceof CodedData coded) {
      codes(coded, scratch);
      return coded.book().decode(scratch, selected);
    }
    if (selected == rows) {
      return column.read(kernels, from, rows);
    }
    if (isSparse() || column instanceof PagedData) {
      return column.seek(rowList, listRows());
    }
    return column
        .read(kernels, from, rows)
        .gather(rowList, Selections.toRows(selection, rows, 0, rowList));
  }

  private boolean isSparse() {
    return selected * SPARSE < rows;
  }

  private int listRows() {
    return Selections.toRows(selection, rows, from, rowList);
  }
}
