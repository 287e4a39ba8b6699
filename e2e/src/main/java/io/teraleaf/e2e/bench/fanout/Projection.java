package io.teraleaf.e2e.bench.fanout;

import java.util.OptionalInt;

/**
 * What one query would take on a large cluster: the scan, spread evenly over the cores, and then
 * the costs that more cores do not shrink, one after another.
 *
 * @param rate rows a second on one core
 * @param leafSeconds a leaf's work outside its scan
 * @param aggregatorSeconds the aggregator's work with {@code measuredLeaves}
 * @param receivedBytes what the aggregator receives from that many
 */
record Projection(
    double rate,
    double leafSeconds,
    double aggregatorSeconds,
    double receivedBytes,
    int measuredLeaves,
    int coresPerLeaf) {
  static final double GOAL_ROWS_PER_SECOND = 1e12;
  static final double NETWORK_BITS_PER_SECOND = 10e9;
  static final double ROUND_TRIP_SECONDS = 0.5e-3;

  int leavesFor(int cores) {
    return Math.ceilDiv(cores, coresPerLeaf);
  }

  /** More leaves than were measured cost more in proportion. Fewer are not taken to cost less. */
  double fixedSeconds(int cores) {
    double share = Math.max(1, (double) leavesFor(cores) / measuredLeaves);
    double transferSeconds = receivedBytes * Byte.SIZE / NETWORK_BITS_PER_SECOND;
    return leafSeconds + ROUND_TRIP_SECONDS + share * (aggregatorSeconds + transferSeconds);
  }

  double rowsPerSecond(long rows, int cores) {
    return rows / (rows / (rate * cores) + fixedSeconds(cores));
  }

  /** The fewest that reach the goal. Empty if the fixed costs always take too much of its time. */
  OptionalInt coresFor(long rows) {
    for (int cores = 1; fixedSeconds(cores) < rows / GOAL_ROWS_PER_SECOND; cores++) {
      if (rowsPerSecond(rows, cores) >= GOAL_ROWS_PER_SECOND) {
        return OptionalInt.of(cores);
      }
    }
    return OptionalInt.empty();
  }
}
