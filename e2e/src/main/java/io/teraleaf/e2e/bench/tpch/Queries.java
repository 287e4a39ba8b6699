package io.teraleaf.e2e.bench.tpch;

import io.teraleaf.e2e.bench.DuckDbEngine;
import io.teraleaf.e2e.bench.Engine;
import io.teraleaf.e2e.bench.TeraleafEngine;
import io.teraleaf.e2e.cluster.Cluster;
import io.teraleaf.e2e.cluster.Role;
import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.jdbc.Timing;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.Folders;
import io.teraleaf.e2e.node.Host;
import io.teraleaf.e2e.node.NodeCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;

/** Runs TPC-H queries on Teraleaf and DuckDB in turns, and requires equal answers. */
record Queries(Bench bench, TpchData data, List<TpchQuery> queries) {
  private static final double MEAN_TARGET = 1;
  private static final double WORST_TARGET = 4;

  private record Pair(TpchQuery query, Timing<Answer> ours, Timing<Answer> theirs) {}

  void onOneProcess() throws IOException, InterruptedException, SQLException {
    try (Engine teraleaf =
        TeraleafEngine.open(data.folder().resolve("teraleaf"), bench.threads())) {
      List<Pair> pairs = measure(teraleaf.connection());
      for (Pair pair : pairs) {
        bench
            .findings()
            .addTime("Q" + pair.query.number(), pair.ours, "DuckDB", pair.theirs, WORST_TARGET);
      }
      addMean("Geometric mean", pairs, OptionalDouble.of(MEAN_TARGET));
    }
  }

  /** An aggregator and two leaves share the processors that DuckDB has to itself. */
  void onTwoLeaves() throws IOException, InterruptedException, SQLException {
    Path folder = data.folder().resolve("cluster");
    Folders.delete(folder);
    try (Cluster cluster =
        new Cluster(
            folder,
            node ->
                NodeCommand.of(Checkout.launcher(), node)
                    .withFlag("--scan-threads", Math.max(1, bench.threads() / 2))
                    .withVariable("TERALEAF_JAVA_OPTS", "-Xmx3g"))) {
      cluster.add(Role.AGGREGATOR, Host.LOCAL);
      cluster.add(Role.LEAF, Host.LOCAL);
      cluster.add(Role.LEAF, Host.LOCAL);
      cluster.start();
      try (Connection connection = cluster.connect()) {
        Sql.execute(connection, "CREATE DATABASE bench REPLICAS 1", "USE bench");
        addMean("Geometric mean on two leaves", measure(connection), OptionalDouble.empty());
        new Stops(bench, cluster, connection).measure();
      }
    }
    Folders.delete(folder);
  }

  private List<Pair> measure(Connection teraleaf)
      throws IOException, InterruptedException, SQLException {
    try (Engine duckDb = DuckDbEngine.open(data.folder().resolve("duckdb"), bench.threads())) {
      data.ensureInDuckDb(duckDb.connection());
      data.ensureInTeraleaf(teraleaf);
      // All are warmed before any is timed, so that each runs on code that is compiled for all.
      List<Pair> pairs = new ArrayList<>();
      for (TpchQuery query : queries) {
        pairs.add(warmUp(query, teraleaf, duckDb.connection()));
      }
      for (Pair pair : pairs) {
        Timing.measure(bench.measured(), List.of(pair.ours, pair.theirs));
        System.err.printf(
            "Q%d: %s, DuckDB %s%n",
            pair.query.number(),
            Figures.duration(pair.ours.seconds()),
            Figures.duration(pair.theirs.seconds()));
        if (bench.profile()) {
          System.err.println(Sql.profile(teraleaf, pair.query.text()).indent(2));
        }
      }
      return pairs;
    }
  }

  private Pair warmUp(TpchQuery query, Connection teraleaf, Connection duckDb)
      throws InterruptedException, SQLException {
    query.setUp(teraleaf);
    query.setUp(duckDb);
    List<Integer> order = query.orderColumns(duckDb);
    var ours =
        new Timing<>(bench.warmUp(), () -> new Answer(Sql.rows(teraleaf, query.text()), order));
    // DuckDB has no code to compile, and a few runs fill its buffers.
    var theirs =
        new Timing<>(Duration.ZERO, () -> new Answer(Sql.rows(duckDb, query.text()), order));
    Optional<String> difference = ours.answer().differenceFrom(theirs.answer());
    if (difference.isPresent()) {
      throw new IllegalStateException("Query " + query.number() + ": " + difference.get());
    }
    return new Pair(query, ours, theirs);
  }

  private void addMean(String title, List<Pair> pairs, OptionalDouble target) {
    bench
        .findings()
        .addSeconds(title, mean(pairs, Pair::ours), "DuckDB", mean(pairs, Pair::theirs), target);
  }

  private static double mean(List<Pair> pairs, Function<Pair, Timing<Answer>> side) {
    return Math.exp(
        pairs.stream()
            .map(side)
            .mapToDouble(timing -> Math.log(timing.seconds()))
            .average()
            .orElseThrow());
  }
}
