package io.teraleaf.execution.scan;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.kernels.Selections;
import io.teraleaf.storage.segment.CodedData;
import io.teraleaf.storage.segment.ColumnData;
import io.teraleaf.storage.segment.FramedData;
import io.teraleaf.storage.segment.PagedData;
import io.teraleaf.storage.segment.SymbolData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A few rows of a morsel, of which some are still selected. Values are decoded only for those. */
public final class Chunk {
  /** With fewer than one row in this many selected, seeking to each beats unpacking all. */
  private static final int SPARSE = 16;

  private final Kernels kernels;
  private final long[] selection;
  private final int[] rowList;
  private final int[] scratch;
  private Morsel.@Nullable InSegment morsel;
  private @Nullable BufferedRange buffered;
  private int from;
  private int rows;
  private int selected;

  /** {@code capacity} is the most rows that it will hold. */
  Chunk(Kernels kernels, int capacity) {
    this.kernels = kernels;
    selection = new long[Selections.words(capacity)];
    rowList = new int[capacity];
    scratch = new int[selection.length * Long.SIZE];
  }

  /** Selects those of these rows that are not deleted. */
  void moveTo(Morsel.InSegment newMorsel, int newFrom, int newRows) {
    morsel = newMorsel;
    buffered = null;
    selectAll(newFrom, newRows);
    long[] deleted = newMorsel.source().deleted();
    if (deleted != null) {
      for (int word = 0; word < Selections.words(rows); word++) {
        selection[word] &= ~deleted[from / Long.SIZE + word];
      }
      recount();
    }
  }

  void moveTo(BufferedRange range) {
    morsel = null;
    buffered = range;
    selectAll(0, range.rows());
  }

  private void selectAll(int newFrom, int newRows) {
    from = newFrom;
    rows = newRows;
    selected = newRows;
    Selections.selectAll(selection, newRows);
  }

  /** The first row, counted from the start of the segment or of its picked rows. */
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
  public void keep(int[] positions, int count) {
    if (count == selected) {
      return;
    }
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

  /** Likewise, from the frame that the chunk is in. */
  int[] allCodes(FramedData.Codes frame) {
    kernels.unpack(frame.packed(), 0, rows, scratch);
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
    for (int place = 0; place < columns.size(); place++) {
      vectors.add(values(columns.get(place), place));
    }
    return new Batch(vectors, selected);
  }

  ColumnVector values(int column, int hint) {
    if (buffered != null) {
      ColumnVector all = buffered.column(column, hint);
      return selected == rows ? all : all.gather(rowList, listRows());
    }
    Morsel.InSegment stored = requireNonNull(morsel);
    return column == RowIds.COLUMN || stored instanceof Morsel.Picked
        ? seek(stored, column, rowList, listRows())
        : values(stored.segment().column(column).data());
  }

  /** A column's values in the listed rows of a morsel's segment. */
  static ColumnVector seek(Morsel.InSegment stored, int column, int[] listed, int count) {
    if (column != RowIds.COLUMN) {
      return stored.segment().column(column).data().seek(listed, count);
    }
    long[] addresses = new long[count];
    for (int i = 0; i < count; i++) {
      addresses[i] = stored.source().firstAddress() + listed[i];
    }
    return RowIds.of(stored.partition(), addresses, count);
  }

  /** Adds the selected rows' places in the segment to a list that has {@code count}. */
  void appendRows(int[] listed, int count) {
    System.arraycopy(rowList, 0, listed, count, listRows());
  }

  private ColumnVector values(ColumnData column) {
    if (column instanceof CodedData coded) {
      codes(coded, scratch);
      return coded.book().decode(scratch, selected);
    }
    FramedData.Codes frame =
        column instanceof FramedData framed && !isSparse() ? framed.asCodes(from) : null;
    if (frame != null) {
      int[] codes = allCodes(frame);
      return frame
          .book()
          .decode(codes, selected == rows ? rows : kernels.compress(codes, rows, selection));
    }
    if (selected == rows) {
      return column.read(kernels, from, rows);
    }
    if (isSparse()
        || column instanceof PagedData
        || (column instanceof SymbolData && 2 * selected < rows)) {
      return column.seek(rowList, listRows());
    }
    return column
        .read(kernels, from, rows)
        .gather(rowList, Selections.toRows(selection, rows, 0, rowList));
  }

  boolean isSparse() {
    return selected * SPARSE < rows;
  }

  private int listRows() {
    int count = Selections.toRows(selection, rows, from, rowList);
    if (morsel instanceof Morsel.Picked picks) {
      int[] picked = picks.picked();
      for (int i = 0; i < count; i++) {
        rowList[i] = picked[rowList[i]];
      }
    }
    return count;
  }
}
