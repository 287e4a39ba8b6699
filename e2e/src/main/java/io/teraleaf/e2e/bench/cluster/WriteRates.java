package io.teraleaf.e2e.bench.cluster;

import io.teraleaf.e2e.cluster.Cluster;
import io.teraleaf.e2e.cluster.Member;
import io.teraleaf.e2e.cluster.Role;
import io.teraleaf.e2e.cluster.Traffic;
import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Host;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Writes to two databases on the same two leaves, in turns: one has two copies, the other one. */
final class WriteRates {
  private static final double TARGET = 0.5;
  private static final int TURNS = 5;
  private static final List<String> DATABASES = List.of("two_copies", "one_copy");

  private final Bench bench;
  private final Member aggregator;
  private final Connection connection;

  private interface Turn {
    /** Gives the rows written per second to the database with this index. */
    double run(int database) throws InterruptedException, SQLException;
  }

  private WriteRates(Bench bench, Member aggregator, Connection connection) {
    this.bench = bench;
    this.aggregator = aggregator;
    this.connection = connection;
  }

  static void run(Bench bench) throws IOException, InterruptedException, SQLException {
    try (Cluster cluster = bench.newCluster()) {
      Member aggregator = cluster.add(Role.AGGREGATOR, Host.LOCAL);
      cluster.add(Role.LEAF, Host.LOCAL);
      cluster.add(Role.LEAF, Host.LOCAL);
      cluster.start();
      try (Connection connection = cluster.connect()) {
        // With MIN_IN_SYNC 2, no write can be acknowledged by one copy alone.
        Sql.execute(
            connection,
            "CREATE DATABASE two_copies REPLICAS 2 MIN_IN_SYNC 2",
            "CREATE DATABASE one_copy REPLICAS 1");
        WriteRates rates = new WriteRates(bench, aggregator, connection);
        rates.inserts(16);
        rates.inserts(1);
        rates.loads();
      }
    }
  }

  private void inserts(int clients) throws InterruptedException, SQLException {
    List<Inserts> tables = new ArrayList<>();
    for (String database : DATABASES) {
      tables.add(new Inserts(connection, database + ".entry" + clients, 1));
    }
    for (int database = 0; database < tables.size(); database++) {
      insertFor(
          bench.warmUp().multipliedBy(clients > 1 ? 5 : 1),
          database,
          tables.get(database),
          clients);
    }
    compare(
        "Two copies: single-row inserts, " + clients + (clients == 1 ? " client" : " clients"),
        database -> insertFor(bench.measured(), database, tables.get(database), clients));
    for (Inserts table : tables) {
      table.verify(connection);
    }
  }

  private double insertFor(Duration duration, int database, Inserts table, int clients)
      throws InterruptedException {
    try (Traffic traffic = new Traffic()) {
      for (int client = 0; client < clients; client++) {
        traffic.add(
            aggregator,
            DATABASES.get(database),
            table,
            new Random(bench.seed() + client),
            Duration.ZERO);
      }
      traffic.awaitProgress(List.of(aggregator));
      long started = System.nanoTime();
      long before = traffic.completedSteps();
      Thread.sleep(duration);
      traffic.awaitProgress(List.of(aggregator));
      double rate = (traffic.completedSteps() - before) * 1e9 / (System.nanoTime() - started);
      Bench.require(traffic.refusals().isEmpty(), "Inserts failed: " + traffic.refusals());
      return rate;
    }
  }

  private void loads() throws InterruptedException, SQLException {
    long rows = Math.ceilDiv(bench.rows(), 10);
    Turn load =
        database -> {
          long started = System.nanoTime();
          bench.loadTrades(connection, DATABASES.get(database), rows);
          double rate = rows * 1e9 / (System.nanoTime() - started);
          Sql.execute(connection, "DROP TABLE " + DATABASES.get(database) + ".trade");
          return rate;
        };
    load.run(0);
    load.run(1);
    compare("Two copies: rows of a bulk load", load);
  }

  private void compare(String work, Turn turn) throws InterruptedException, SQLException {
    double[][] rates = new double[DATABASES.size()][TURNS];
    for (int round = 0; round < TURNS; round++) {
      for (int database = 0; database < rates.length; database++) {
        rates[database][round] = turn.run(database);
      }
    }
    bench
        .findings()
        .addRate(work, Figures.median(rates[0]), "one copy", Figures.median(rates[1]), TARGET);
  }
}
