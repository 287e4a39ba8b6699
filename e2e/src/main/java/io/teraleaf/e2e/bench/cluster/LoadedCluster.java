package io.teraleaf.e2e.bench.cluster;

import io.teraleaf.e2e.cluster.Cluster;
import io.teraleaf.e2e.cluster.Member;
import io.teraleaf.e2e.cluster.Role;
import io.teraleaf.e2e.cluster.Traffic;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Host;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** Three aggregators and three leaves with two copies of a database, and a load for them. */
final class LoadedCluster {
  private static final String SUMMARY = "SELECT COUNT(*), SUM(id), SUM(shares) FROM trade";
  private static final int PARTITIONS = 12;

  /** So many that practically every insert needs every leaf. */
  private static final int ROWS_OF_AN_INSERT = 64;

  private static final Duration WRITE_PAUSE = Duration.ofMillis(10);
  private static final Duration READ_PAUSE = Duration.ofMillis(100);

  private final Cluster cluster;
  private final Inserts inserts;
  private final List<List<String>> summary;
  private final Random seeds;

  interface Hosts {
    Host next() throws IOException, InterruptedException;
  }

  LoadedCluster(Bench bench, Cluster cluster, Hosts hosts)
      throws IOException, InterruptedException, SQLException {
    this.cluster = cluster;
    seeds = new Random(bench.seed());
    for (Role role : List.of(Role.AGGREGATOR, Role.LEAF)) {
      for (int count = 0; count < 3; count++) {
        cluster.add(role, hosts.next());
      }
    }
    cluster.start();
    try (Connection connection = cluster.connect()) {
      Sql.execute(
          connection,
          "CREATE DATABASE bench PARTITIONS " + PARTITIONS + " REPLICAS 2",
          "USE bench");
      bench.loadTrades(connection, "bench", Math.ceilDiv(bench.rows(), 20));
      inserts = new Inserts(connection, "bench.entry", ROWS_OF_AN_INSERT);
      summary = Sql.rows(connection, SUMMARY);
    }
    try (Traffic warmUp = start(cluster.aggregators())) {
      Thread.sleep(bench.warmUp().multipliedBy(3));
      warmUp.awaitProgress(cluster.aggregators());
    }
  }

  /** Starts a writer and a reader on each aggregator, and waits until all are under way. */
  Traffic start(List<Member> aggregators) throws InterruptedException {
    Traffic traffic = new Traffic();
    for (Member aggregator : aggregators) {
      traffic.add(aggregator, "bench", inserts, new Random(seeds.nextLong()), WRITE_PAUSE);
      traffic.add(
          aggregator,
          "bench",
          (connection, _) ->
              Bench.require(
                  Sql.rows(connection, SUMMARY).equals(summary), "A scan gave a wrong answer"),
          seeds,
          READ_PAUSE);
    }
    traffic.awaitProgress(aggregators);
    return traffic;
  }

  void verify() throws SQLException {
    try (Connection connection = cluster.connect()) {
      inserts.verify(connection);
    }
  }
}
