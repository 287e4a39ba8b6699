package io.teraleaf.execution.window;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.vector.ColumnVector;

/**
 * A bound at an offset from the current row's key. It moves on from where it was for the row
 * before. It can also move back a little, since a month from January 31 at 01:00 is earlier than a
 * month from January 30 at 23:00.
 */
final class RangeEdge implements Edge {
  private final int keyColumn;
  private final int limitColumn;
  private final boolean isEnd;
  private final boolean following;
  private final boolean descending;
  private final Cursor ahead;
  private final Cursor behind;
  private long position;
  private long lastPage = -1;
  private long[] positions = {};

  /** The columns are those of the key, and of the key moved by the offset. */
  RangeEdge(
      Pages pages,
      int keyColumn,
      int limitColumn,
      boolean isEnd,
      boolean following,
      boolean descending) {
    this.keyColumn = keyColumn;
    this.limitColumn = limitColumn;
    this.isEnd = isEnd;
    this.following = following;
    this.descending = descending;
    ahead = new Cursor(pages, keyColumn);
    behind = new Cursor(pages, keyColumn);
  }

  /** Calls with one frame share its edges, so a page may be asked for again. */
  @Override
  public long[] positions(Extents page) {
    if (page.first() == lastPage) {
      return positions;
    }
    lastPage = page.first();
    positions = new long[page.size()];
    ColumnVector keys = page.rows().column(keyColumn);
    ColumnVector limits = page.rows().column(limitColumn);
    for (int row = 0; row < positions.length; row++) {
      if (keys.isNull(row)) {
        position = isEnd ? page.peerEnds()[row] : page.peerStarts()[row];
      } else if (page.peerStarts()[row] == page.first() + row) {
        move(limits, row, page.partitionStarts()[row], page.partitionEnds()[row]);
      }
      positions[row] = position;
    }
    return positions;
  }

  private void move(ColumnVector limits, int row, long partitionStart, long partitionEnd) {
    long from = Math.max(position, partitionStart);
    position = from;
    while (position < partitionEnd && isBeforeEdge(ahead, position, limits, row)) {
      position++;
    }
    if (position == from) {
      while (position > partitionStart && !isBeforeEdge(behind, position - 1, limits, row)) {
        position--;
      }
    }
  }

  private boolean isBeforeEdge(Cursor cursor, long candidate, ColumnVector limits, int row) {
    int index = cursor.seek(candidate);
    ColumnVector keys = cursor.values();
    if (keys.isNull(index)) {
      return !descending;
    }
    if (limits.isNull(row)) {
      return following;
    }
    int order = RowOrder.compare(keys, index, limits, row, Collation.BINARY);
    return order == 0 ? isEnd : (order < 0) != descending;
  }
}
