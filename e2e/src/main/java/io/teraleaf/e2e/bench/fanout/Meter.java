package io.teraleaf.e2e.bench.fanout;

import io.teraleaf.e2e.cluster.Member;
import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.node.Http;
import io.teraleaf.e2e.node.Programs;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/** Takes a node's CPU time for a query, as the median of several turns. */
record Meter(Duration warmUp, Duration measured) {
  private static final int TURNS = 5;
  private static final int SINGLE_RUNS = 9;

  /** A thread that woke only to find no morsel left takes less. */
  private static final double LEAST_SCAN_SECONDS = 100e-6;

  private static final Pattern RECEIVED =
      Pattern.compile("node_traffic_bytes_total\\{direction=\"received\",?} (\\S+)");

  /** The turn whose total is the median. */
  ThreadTimes cpuOf(Member node, TopTen query) throws IOException, SQLException {
    query.repeat(warmUp);
    List<ThreadTimes> turns = new ArrayList<>();
    for (int turn = 0; turn < TURNS; turn++) {
      turns.add(cpuOf(node, query, measured.dividedBy(TURNS)));
    }
    turns.sort(Comparator.comparingDouble(ThreadTimes::total));
    return turns.get(TURNS / 2);
  }

  private static ThreadTimes cpuOf(Member node, TopTen query, Duration time)
      throws IOException, SQLException {
    long pid = node.process().process().pid();
    ThreadTimes.Reading before = ThreadTimes.Reading.of(pid);
    int runs = query.repeat(time);
    return ThreadTimes.Reading.of(pid).perRunSince(before, runs);
  }

  /** How many of a leaf's threads get rows in one run, and so have groups to merge. */
  static double scanningThreads(Member leaf, TopTen query) throws IOException, SQLException {
    double[] counts = new double[SINGLE_RUNS];
    for (int run = 0; run < counts.length; run++) {
      DoubleStream times = cpuOf(leaf, query, Duration.ZERO).of(ThreadTimes.Task::scans);
      counts[run] = times.filter(seconds -> seconds > LEAST_SCAN_SECONDS).count();
    }
    return Math.max(1, Figures.median(counts));
  }

  /** From other nodes, for one run. */
  double receivedBytes(Member node, TopTen query)
      throws IOException, InterruptedException, SQLException {
    double before = receivedBytes(node);
    int runs = query.repeat(measured.dividedBy(TURNS));
    return (receivedBytes(node) - before) / runs;
  }

  private static double receivedBytes(Member node) throws IOException, InterruptedException {
    return Double.parseDouble(Programs.find(RECEIVED, Http.get(node.process(), "/metrics").body()));
  }
}
