package io.teraleaf.e2e.bench.oltp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.MySqlServer;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.Programs;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Runs sysbench's own scripts against Teraleaf and MySQL in turns. Both sync every commit. */
final class Sysbench {
  private static final long ROWS = 1_000_000;
  private static final int ROWS_AT_ONCE = 50_000;
  private static final int THREADS = 8;
  private static final int TURNS = 5;

  /** The JIT compiler shares two cores with eight busy clients, and takes its time. */
  private static final int WARM_UPS = 8;

  private static final Pattern RATE =
      Pattern.compile("transactions:\\s+\\d+\\s+\\(([\\d.]+) per sec");
  private static final String CONTENT =
      "SELECT COUNT(*), SUM(id), SUM(k), MIN(c), MAX(c), MAX(pad) FROM bench.sbtest1";

  /** All of the data fits in memory, and the log is never short. Isolation is as in Teraleaf. */
  private static final List<String> MYSQL_OPTIONS =
      List.of(
          "--innodb-buffer-pool-size=4G",
          "--innodb-redo-log-capacity=4G",
          "--innodb-flush-log-at-trx-commit=1",
          "--transaction-isolation=READ-COMMITTED",
          "--local-infile=ON",
          "--tls-version=");

  private final Bench bench;
  private final int ourPort;
  private final int theirPort;

  private Sysbench(Bench bench, int theirPort) {
    this.bench = bench;
    this.ourPort = bench.node().port("mysql");
    this.theirPort = theirPort;
  }

  static void run(Bench bench, String mysqld, Path folder)
      throws IOException, InterruptedException, SQLException {
    try (MySqlServer mysql = MySqlServer.start(mysqld, folder, MYSQL_OPTIONS);
        Connection theirs = mysql.connect()) {
      Sql.execute(theirs, "CREATE DATABASE bench");
      String peer = "MySQL " + Sql.value(theirs, "SELECT VERSION()");
      Sysbench sysbench = new Sysbench(bench, mysql.port());
      for (int port : new int[] {sysbench.ourPort, sysbench.theirPort}) {
        sysbench.invoke("oltp_read_write", port, "prepare");
      }
      copyRows(bench, theirs);
      Bench.require(
          bench.rows(CONTENT).equals(Sql.rows(theirs, CONTENT)), "The prepared tables differ");
      sysbench.compare("oltp_point_select", peer, 1.0);
      sysbench.compare("oltp_read_write", peer, 1);
      // Each transaction puts back the id that it deletes.
      String ids = "SELECT COUNT(*), COUNT(DISTINCT id), SUM(id) FROM bench.sbtest1";
      Bench.require(
          bench.rows(ids).equals(Sql.rows(theirs, ids)), "The tables' ids differ after the run");
    }
  }

  /** sysbench makes other rows each time, whatever its seed. MySQL's copy is then rebuilt. */
  private static void copyRows(Bench bench, Connection theirs) throws SQLException {
    Sql.execute(theirs, "TRUNCATE bench.sbtest1");
    for (long first = 1; first <= bench.scaled(ROWS); first += ROWS_AT_ONCE) {
      String csv =
          bench
              .rows(
                  "SELECT * FROM sbtest1 WHERE id BETWEEN %d AND %d ORDER BY id"
                      .formatted(first, first + ROWS_AT_ONCE - 1))
              .stream()
              .map(row -> String.join(",", row) + "\n")
              .collect(Collectors.joining());
      Sql.loadCsv(theirs, "bench.sbtest1", new ByteArrayInputStream(csv.getBytes(UTF_8)));
    }
    Sql.execute(theirs, "OPTIMIZE TABLE bench.sbtest1");
  }

  private void compare(String script, String peer, double target)
      throws IOException, InterruptedException {
    Duration warmUp = bench.warmUp().multipliedBy(WARM_UPS);
    rate(script, ourPort, warmUp);
    rate(script, theirPort, warmUp);
    double[] ours = new double[TURNS];
    double[] theirs = new double[TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
      ours[turn] = rate(script, ourPort, bench.measured().multipliedBy(2));
      theirs[turn] = rate(script, theirPort, bench.measured().multipliedBy(2));
      System.err.printf("%s: Teraleaf %.0f/s, %s %.0f/s%n", script, ours[turn], peer, theirs[turn]);
    }
    bench
        .findings()
        .addRate(
            "sysbench `" + script + "`",
            Figures.median(ours),
            peer,
            Figures.median(theirs),
            target);
  }

  private double rate(String script, int port, Duration time)
      throws IOException, InterruptedException {
    // To sysbench, no time is no limit.
    String output =
        invoke(
            script, port, "--threads=" + THREADS, "--time=" + Math.max(1, time.toSeconds()), "run");
    return Double.parseDouble(Programs.find(RATE, output));
  }

  private String invoke(String script, int port, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    Collections.addAll(
        command,
        "sysbench",
        script,
        "--db-driver=mysql",
        "--mysql-host=" + NodeCommand.LOOPBACK,
        "--mysql-port=" + port,
        "--mysql-user=root",
        "--mysql-db=bench",
        "--table-size=" + bench.scaled(ROWS));
    Collections.addAll(command, arguments);
    return Programs.outputOf(command);
  }
}
