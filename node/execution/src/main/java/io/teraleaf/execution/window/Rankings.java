package io.teraleaf.execution.window;

import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/** The functions that depend only on a row's place in its partition. */
final class Rankings {
  private Rankings() {}

  static ColumnVector rowNumber(Extents page) {
    return longs(page, row -> page.first() + row - page.partitionStarts()[row] + 1);
  }

  static ColumnVector rank(Extents page) {
    return longs(page, row -> page.peerStarts()[row] - page.partitionStarts()[row] + 1);
  }

  static Calculation denseRank() {
    return new Calculation() {
      private long rank;

      @Override
      public ColumnVector compute(Extents page) {
        long[] marks = Boundaries.in(page.rows());
        long[] ranks = new long[page.size()];
        for (int row = 0; row < ranks.length; row++) {
          rank = marks[row] == Boundaries.PARTITION ? 1 : marks[row] == 0 ? rank : rank + 1;
          ranks[row] = rank;
        }
        return LongVector.of(ranks);
      }
    };
  }

  static ColumnVector percentRank(Extents page) {
    return shares(page, page.peerStarts(), 1);
  }

  static ColumnVector cumulativeDistribution(Extents page) {
    return shares(page, page.peerEnds(), 0);
  }

  /** The first buckets have a row more than the others. */
  static Calculation tiles(long buckets) {
    return page ->
        longs(
            page,
            row -> {
              long place = page.first() + row - page.partitionStarts()[row];
              long rows = page.partitionEnds()[row] - page.partitionStarts()[row];
              long size = rows / buckets;
              long larger = rows - size * buckets;
              return 1
                  + (place < larger * (size + 1) ? place / (size + 1) : (place - larger) / size);
            });
  }

  /** COUNT(*). */
  static Calculation frameSize(Edge start, Edge end) {
    return page -> {
      long[] starts = start.positions(page);
      long[] ends = end.positions(page);
      return longs(page, row -> Math.max(0, ends[row] - starts[row]));
    };
  }

  private static ColumnVector shares(Extents page, long[] upTo, int rowsLeftOut) {
    double[] shares = new double[page.size()];
    for (int row = 0; row < shares.length; row++) {
      long start = page.partitionStarts()[row];
      long rows = Math.max(1, page.partitionEnds()[row] - start - rowsLeftOut);
      shares[row] = (double) (upTo[row] - start) / (double) rows;
    }
    return new DoubleVector(shares, null, shares.length);
  }

  private static ColumnVector longs(Extents page, IntToLongFunction ofRow) {
    long[] values = new long[page.size()];
    Arrays.setAll(values, ofRow);
    return LongVector.of(values);
  }
}
