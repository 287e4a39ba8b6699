package io.teraleaf.e2e.bench.fanout;

import static java.util.Objects.requireNonNull;

import io.teraleaf.e2e.bench.Case;
import io.teraleaf.e2e.bench.Machine;
import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.trades.Trades;
import io.teraleaf.kernels.PackedInts;
import java.io.IOException;
import java.util.EnumMap;
import java.util.Map;
import java.util.OptionalInt;

/** What was measured, and apart from it what is projected. */
final class FanoutReport {
  private final StringBuilder measured =
      new StringBuilder("| Measured | CPU time of a query | Notes |\n|---|--:|---|\n");
  private final Map<Case, Projection> projections = new EnumMap<>(Case.class);

  void addRate(Case work, long rows, double seconds) {
    add(
        "A leaf with %s rows, %s".formatted(Figures.count((double) rows), orderOf(work)),
        seconds,
        Figures.count(rows / seconds) + " rows a second on a core");
  }

  void addLeaf(int threads, double seconds, double scanningThreads, double scaledSeconds) {
    add(
        "A leaf of %d partitions and threads, outside its scan".formatted(threads),
        seconds,
        "%.0f threads got rows; %s if all do"
            .formatted(scanningThreads, Figures.duration(scaledSeconds)));
  }

  void addAggregator(Case work, double busiestSeconds, Projection costs) {
    projections.put(work, costs);
    int leaves = costs.measuredLeaves();
    add(
        "The aggregator of %d leaves and %d partitions, %s"
            .formatted(leaves, leaves * costs.coresPerLeaf(), orderOf(work)),
        costs.aggregatorSeconds(),
        "%s on its busiest thread; it receives %s"
            .formatted(
                Figures.duration(busiestSeconds), Figures.bytes((long) costs.receivedBytes())));
  }

  private void add(String work, double seconds, String notes) {
    String line = "| %s | %s | %s |\n".formatted(work, Figures.duration(seconds), notes);
    System.err.print(line);
    measured.append(line);
  }

  String markdown(long rows, long seed) throws IOException {
    StringBuilder projected = new StringBuilder();
    projections.forEach((work, costs) -> projected.append(projectedLine(work, costs, rows)));
    return """

    %s
    The top-ten count by %s symbols, seed %d. Times are warm medians, and every answer is checked.
    Machine, shared by all nodes and the client: %s.

    **Projection, not a measurement:** a trillion rows a second on %s rows, or %s a query.

    | Data | Cores needed | Leaves | Fixed costs | Rate on the measured layout |
    |---|--:|--:|--:|--:|
    %s
    It assumes that:

    - The table is in memory, and the cores of a leaf each keep the measured rate. The shuffled count
      reads 1.5 bytes a row, so a leaf's memory must deliver %s a second.
    - Rows are spread evenly, no leaf is slower than the others, and no other query runs.
    - A leaf's work for each segment spreads over its cores as its scan does.
    - The fixed costs overlap neither the scan nor each other. They are a leaf's work outside its
      scan, scaled to all its threads, all the aggregator's work, a round trip of %s, and the
      partial results at %.0f Gbit/s. Beyond the measured leaves they grow in proportion.
    """
        .formatted(
            measured,
            Figures.count(Trades.SYMBOLS),
            seed,
            Machine.describe(),
            Figures.count((double) rows),
            Figures.duration(rows / Projection.GOAL_ROWS_PER_SECOND),
            projected,
            Figures.bytes(shuffledBytesPerSecond()),
            Figures.duration(Projection.ROUND_TRIP_SECONDS),
            Projection.NETWORK_BITS_PER_SECOND / 1e9);
  }

  private long shuffledBytesPerSecond() {
    Projection costs = requireNonNull(projections.get(Case.COUNT));
    int bits = PackedInts.widthOf(Trades.SYMBOLS - 1);
    return (long) (costs.rate() * costs.coresPerLeaf() * bits / Byte.SIZE);
  }

  private static String projectedLine(Case work, Projection costs, long rows) {
    int layoutCores = costs.measuredLeaves() * costs.coresPerLeaf();
    OptionalInt cores = costs.coresFor(rows);
    return "| %s | %s | %s | %s | %s trillion/s on %d cores |\n"
        .formatted(
            orderOf(work),
            cores.isPresent() ? Figures.count(cores.getAsInt()) : "out of reach",
            cores.isPresent() ? costs.leavesFor(cores.getAsInt()) : "",
            Figures.duration(costs.fixedSeconds(cores.orElse(layoutCores))),
            Figures.threeDigits(costs.rowsPerSecond(rows, layoutCores) / 1e12),
            layoutCores);
  }

  private static String orderOf(Case work) {
    return work == Case.SORTED ? "sorted" : "shuffled";
  }
}
