package io.teraleaf.execution.window;

import io.teraleaf.core.vector.Batch;
import java.util.function.ToLongFunction;

/**
 * The rows of one page, each with the positions at which its partition and its peers start and end.
 * An end is the position after the last row.
 */
record Extents(
    long first,
    Batch rows,
    long[] partitionStarts,
    long[] partitionEnds,
    long[] peerStarts,
    long[] peerEnds) {
  int size() {
    return rows.size();
  }

  /** Works out the extents of one page after another. */
  static final class Finder {
    private final Pages pages;
    private long partitionStart;
    private long peerStart;
    private long nextPartitionStart;
    private long nextPeerStart;

    Finder(Pages pages) {
      this.pages = pages;
    }

    /** The ends are right only if all of the page's last partition has been added. */
    Extents of(Pages.Page page) {
      Batch rows = pages.rowsOf(page);
      long[] marks = Boundaries.in(rows);
      int size = rows.size();
      Extents extents =
          new Extents(
              page.first, rows, new long[size], new long[size], new long[size], new long[size]);
      for (int row = 0; row < size; row++) {
        partitionStart = marks[row] == Boundaries.PARTITION ? page.first + row : partitionStart;
        peerStart = marks[row] != 0 ? page.first + row : peerStart;
        extents.partitionStarts[row] = partitionStart;
        extents.peerStarts[row] = peerStart;
      }
      if (nextPartitionStart < page.end) {
        nextPartitionStart = firstAfter(page, later -> later.firstPartitionStart);
      }
      if (nextPeerStart < page.end) {
        nextPeerStart = firstAfter(page, later -> later.firstPeerStart);
      }
      long partitionEnd = nextPartitionStart;
      long peerEnd = nextPeerStart;
      for (int row = size - 1; row >= 0; row--) {
        extents.partitionEnds[row] = partitionEnd;
        extents.peerEnds[row] = peerEnd;
        partitionEnd = marks[row] == Boundaries.PARTITION ? page.first + row : partitionEnd;
        peerEnd = marks[row] != 0 ? page.first + row : peerEnd;
      }
      return extents;
    }

    private long firstAfter(Pages.Page page, ToLongFunction<Pages.Page> start) {
      for (long number = page.number + 1; number < pages.count(); number++) {
        long position = start.applyAsLong(pages.get(number));
        if (position >= 0) {
          return position;
        }
      }
      return pages.rowCount();
    }
  }
}
