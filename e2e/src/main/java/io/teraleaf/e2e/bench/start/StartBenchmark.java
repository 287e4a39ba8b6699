package io.teraleaf.e2e.bench.start;

import io.teraleaf.e2e.bench.Benchmark;
import io.teraleaf.e2e.bench.Findings;
import io.teraleaf.e2e.bench.Machine;
import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.console.ProgressBar;
import io.teraleaf.e2e.console.RowCount;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.jdbc.Timing;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.Folders;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.NodeProcess;
import io.teraleaf.e2e.trades.Companies;
import io.teraleaf.e2e.trades.CsvStream;
import io.teraleaf.e2e.trades.TradeLines;
import io.teraleaf.e2e.trades.Trades;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.DoubleStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Restarts a node for each timing of a first query. */
@Command(name = "start", description = "Measures a node's start, and its first query.")
public final class StartBenchmark extends Benchmark {
  private static final double TARGET_SECONDS = 0.5;

  private final Findings findings = new Findings();
  private final DoubleStream.Builder startSeconds = DoubleStream.builder();

  @Option(names = "--rows", converter = RowCount.class, description = "Trades, as 500k or 100m.")
  long rows = 100_000_000;

  @Option(names = "--cases", split = ",", description = CASES)
  List<FirstQuery> cases = List.of(FirstQuery.values());

  @Option(names = "--rounds", paramLabel = "N", description = "Starts for each query.")
  int rounds = 3;

  @Option(names = "--warm-up", description = "Seconds of untimed runs before the warm ones.")
  int warmUpSeconds = 2;

  @Option(names = "--measure", description = "Seconds of warm runs.")
  int measureSeconds = 2;

  @Option(names = "--keep", description = "Keep the loaded data, and use any that was kept.")
  boolean keep;

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    if (rounds < 1) {
      System.err.println("--rounds takes a number from 1");
      return 2;
    }
    Path home = folder().resolve("start-" + rows + "-rows-seed-" + seed);
    Path loaded = home.resolve("loaded");
    NodeCommand command = NodeCommand.of(Checkout.launcher(), home.resolve("data"));
    BigDecimal medianPrice = Trades.medianPrice(seed, rows);
    try {
      if (!keep || !Files.exists(loaded)) {
        Folders.delete(home);
        load(command);
        Files.createFile(loaded);
      }
      warmClient(command);
      for (FirstQuery query : cases) {
        measure(command, query.title, query.text(rows, medianPrice));
      }
    } finally {
      if (!keep) {
        Folders.delete(home);
      }
    }
    findings.addTimes("From launch to ready", startSeconds.build().toArray());
    System.out.printf(
        "%n%s%n%s trades. Machine: %s.%n",
        findings.markdown(), Figures.count((double) rows), Machine.describe());
    return 0;
  }

  private void load(NodeCommand command) throws IOException, InterruptedException, SQLException {
    try (NodeProcess node = NodeProcess.start(command);
        Connection connection = node.connect()) {
      Sql.execute(
          connection,
          "CREATE DATABASE bench",
          "USE bench",
          "CREATE TABLE company (" + Companies.COLUMNS + ")",
          "INSERT INTO company VALUES " + Companies.values(new Trades(seed).symbols()),
          "CREATE TABLE trade (" + Trades.COLUMNS + ", PRIMARY KEY (id))");
      ProgressBar progress = new ProgressBar("Loading trades", rows);
      Sql.loadCsv(connection, "trade", new CsvStream(new TradeLines(seed), rows, progress));
      // A merge that is still due would run beside the queries.
      Sql.execute(connection, "OPTIMIZE TABLE trade");
    }
  }

  /** The driver's own first connection is slow too, and is no part of the node's time. */
  private void warmClient(NodeCommand command)
      throws IOException, InterruptedException, SQLException {
    try (NodeProcess node = NodeProcess.start(command);
        Connection connection = node.connect()) {
      String count = Sql.value(connection, "SELECT COUNT(*) FROM bench.trade");
      if (Long.parseLong(count) != rows) {
        throw new IllegalStateException("The node holds " + count + " trades of " + rows);
      }
    }
  }

  private void measure(NodeCommand command, String title, String sql)
      throws IOException, InterruptedException, SQLException {
    double[] firstSeconds = new double[rounds];
    Set<List<List<String>>> answers = new HashSet<>();
    for (int round = 0; round < rounds; round++) {
      long launched = System.nanoTime();
      try (NodeProcess node = NodeProcess.start(command)) {
        long ready = System.nanoTime();
        try (Connection connection = node.connect()) {
          Sql.execute(connection, "USE bench");
          answers.add(Sql.rows(connection, sql));
          firstSeconds[round] = (System.nanoTime() - ready) / 1e9;
          startSeconds.add((ready - launched) / 1e9);
          if (round == rounds - 1) {
            Timing<List<List<String>>> warm = timeWarm(connection, sql);
            answers.add(warm.answer());
            if (answers.size() > 1 || warm.answer().isEmpty()) {
              throw new IllegalStateException(sql + " gave " + answers);
            }
            findings.addDelay(title, firstSeconds, "warm", warm.seconds(), TARGET_SECONDS);
          }
        }
      }
    }
  }

  private Timing<List<List<String>>> timeWarm(Connection connection, String sql)
      throws SQLException, InterruptedException {
    Timing<List<List<String>>> timing =
        new Timing<>(Duration.ofSeconds(warmUpSeconds), () -> Sql.rows(connection, sql));
    Timing.measure(Duration.ofSeconds(measureSeconds), List.of(timing));
    return timing;
  }
}
