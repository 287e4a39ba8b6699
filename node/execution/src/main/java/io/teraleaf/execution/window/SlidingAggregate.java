package io.teraleaf.execution.window;

import io.teraleaf.core.type.Layout;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;

/**
 * An aggregate over frames, in constant time for each row whatever their size.
 *
 * <p>A pivot cuts the frame in two. The rows from the pivot on are added to one state, the tail, as
 * the end reaches them. For each row before the pivot, a state from that row up to the pivot has
 * been worked out backwards, so a result is one of these joined with the tail. When the start
 * passes the pivot, the pivot jumps to the end.
 *
 * <p>Only the page with the start has a state for each row. A later page has one, from its first
 * row up to the pivot, so a frame may be larger than the memory. Each row is added at most three
 * times.
 */
final class SlidingAggregate implements Calculation {
  private static final int TAIL = 0;
  private static final int RESULT = 1;

  private final Fold fold;
  private final Layout layout;
  private final Edge startEdge;
  private final Edge endEdge;
  private final Cursor front;
  private final Cursor back;
  private int capacity;

  /** The last frame that was not empty. */
  private long start;

  private long end;
  private long pivot;

  /** The number of the page that has the last row before the pivot. */
  private long pivotPage;

  /** The rows that have a state of their own end here. */
  private long statesEnd;

  SlidingAggregate(Fold fold, Layout layout, Pages pages, int column, Edge start, Edge end) {
    this.fold = fold;
    this.layout = layout;
    startEdge = start;
    endEdge = end;
    front = new Cursor(pages, column);
    back = new Cursor(pages, column);
    reserve(RESULT);
  }

  /** Rows and pages count back from the pivot, in alternate slots, so that few take few. */
  private int slotOfRow(long position) {
    return 2 * (int) (statesEnd - position);
  }

  private int slotOfPage(long number) {
    return 2 * (int) (pivotPage - number) + 3;
  }

  private void reserve(int slot) {
    if (slot >= capacity) {
      capacity = Math.max(slot + 1, 2 * capacity);
      fold.grow(capacity);
    }
  }

  @Override
  public ColumnVector compute(Extents page) {
    long[] starts = startEdge.positions(page);
    long[] ends = endEdge.positions(page);
    VectorBuilder results = new VectorBuilder(layout, page.size());
    int[] places = new int[page.size()];
    for (int row = 0; row < places.length; row++) {
      if (row == 0 || starts[row] != starts[row - 1] || ends[row] != ends[row - 1]) {
        fold.append(slotFor(starts[row], ends[row]), results);
      }
      places[row] = results.size() - 1;
    }
    return results.size() == places.length
        ? results.build()
        : results.build().gather(places, places.length);
  }

  private int slotFor(long newStart, long newEnd) {
    if (newEnd <= newStart) {
      fold.clear(RESULT);
      return RESULT;
    }
    if (newStart >= end || newStart < start || newEnd < end) {
      movePivot(newStart);
    } else if (newStart > pivot) {
      movePivot(newEnd);
      foldPages(newStart);
    }
    start = newStart;
    addRows(TAIL, front, end, newEnd);
    end = newEnd;
    if (start == pivot) {
      return TAIL;
    }
    if (start >= statesEnd) {
      foldRows();
    }
    fold.clear(RESULT);
    fold.merge(RESULT, slotOfRow(start));
    fold.merge(RESULT, TAIL);
    return RESULT;
  }

  private void movePivot(long position) {
    pivot = position;
    end = position;
    statesEnd = 0;
    fold.clear(TAIL);
  }

  private void addRows(int slot, Cursor cursor, long from, long to) {
    for (long position = from; position < to; ) {
      int first = cursor.seek(position);
      int count = cursor.rowsUntil(position, to);
      ColumnVector values = cursor.values();
      boolean[] nulls = values.nulls();
      for (int row = first; row < first + count; row++) {
        if (nulls == null || !nulls[row]) {
          fold.add(slot, values, row);
        }
      }
      position += count;
    }
  }

  /** Gives a state to each page that begins after a position and before the pivot. */
  private void foldPages(long after) {
    var _ = front.seek(pivot - 1);
    pivotPage = front.page().number;
    for (Pages.Page page = front.page(); page.first > after; page = back.page()) {
      int slot = slotOfPage(page.number);
      reserve(slot);
      beginBefore(slot, page);
      addRows(slot, back, page.first, Math.min(page.end, pivot));
      fold.detach(slot);
      var _ = back.seek(page.first - 1);
    }
  }

  /** Sets a slot to the state of the rows between a page and the pivot. */
  private void beginBefore(int slot, Pages.Page page) {
    fold.clear(slot);
    if (page.number < pivotPage) {
      fold.merge(slot, slotOfPage(page.number + 1));
    }
  }

  /** Gives a state to each row from the start to the end of its page, or to the pivot. */
  private void foldRows() {
    int first = back.seek(start);
    int count = back.rowsUntil(start, pivot);
    ColumnVector values = back.values();
    boolean[] nulls = values.nulls();
    statesEnd = start + count;
    reserve(slotOfRow(start));
    beginBefore(RESULT, back.page());
    for (int row = first + count - 1, slot = 2, next = RESULT;
        row >= first;
        row--, next = slot, slot += 2) {
      fold.clear(slot);
      fold.merge(slot, next);
      if (nulls == null || !nulls[row]) {
        fold.add(slot, values, row);
      }
    }
  }
}
