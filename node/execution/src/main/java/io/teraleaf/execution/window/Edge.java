package io.teraleaf.execution.window;

/**
 * One bound of a frame. For each row it gives a position within the row's partition or at its end:
 * that of the frame's first row, or that after its last. A frame whose end is not after its start
 * is empty.
 */
interface Edge {
  long[] positions(Extents page);

  /** So many rows after the current one. */
  static Edge atDistance(long rows) {
    return page -> {
      long[] positions = new long[page.size()];
      for (int row = 0; row < positions.length; row++) {
        positions[row] =
            Math.min(
                Math.max(page.first() + row + rows, page.partitionStarts()[row]),
                page.partitionEnds()[row]);
      }
      return positions;
    };
  }
}
