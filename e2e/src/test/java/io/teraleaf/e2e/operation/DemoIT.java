package io.teraleaf.e2e.operation;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.harness.Installation;
import io.teraleaf.e2e.harness.Program;
import io.teraleaf.e2e.harness.Slow;
import io.teraleaf.e2e.harness.Tool;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.NodeProcess;
import io.teraleaf.e2e.node.Ports;
import io.teraleaf.e2e.trades.Trades;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ./dev demo} and {@code ./dev bench} at a small size, without a terminal. */
@Order(Integer.MAX_VALUE)
class DemoIT {
  private static final int ROWS = 200_000;

  @TempDir Path folder;

  @Test
  void demoPrintsTheTopTenAndLeavesItsData() throws Exception {
    try (ServerSocket taken = Ports.occupy(0)) {
      String output =
          dev("demo", "--rows=" + ROWS, "--data=data", "--port=" + taken.getLocalPort()).succeed();
      assertThat(output)
          .containsSubsequence(topTenLines())
          .contains("rows per second per core", "mariadb -h 127.0.0.1", "start --data")
          .containsPattern("http://127\\.0\\.0\\.1:\\d+/")
          .doesNotContain("-P " + taken.getLocalPort() + " ", "\r");
    }
    try (NodeProcess node = NodeProcess.start(Installation.node(folder.resolve("data")));
        Connection connection = node.connect()) {
      assertThat(Sql.value(connection, "SELECT COUNT(*) FROM demo.trade")).isEqualTo("" + ROWS);
      String joined = "SELECT COUNT(*) FROM demo.trade JOIN demo.company USING (stock_symbol)";
      assertThat(Sql.value(connection, joined)).isEqualTo("" + ROWS);
    }
  }

  @Test
  void benchmarkReportsEveryCaseAndCleansUp() throws Exception {
    String output =
        dev("bench", "scan", "--rows=" + ROWS, "--folder=bench", "--warm-up=0", "--measure=0")
            .succeed();
    assertThat(output.lines())
        .filteredOn(line -> line.matches(".*(met|short\\*\\*) \\|"))
        .hasSize(8);
    assertThat(folder.resolve("bench")).isEmptyDirectory();
  }

  /**
   * The benchmark fails on any answer that is not DuckDB's, and on a query that cannot be stopped.
   */
  @Test
  void tpchHasDuckDbsAnswersOnOneProcessAndOnTwoLeaves() throws Exception {
    String output =
        dev(
                "bench",
                "tpch",
                "--scale=0.02",
                "--cases=queries,leaves",
                "--folder=bench",
                "--warm-up=0",
                "--measure=0")
            .succeed();
    assertThat(output)
        .contains("| Q22 |", "| Geometric mean on two leaves |", "max_execution_time");
    assertThat(folder.resolve("bench")).isEmptyDirectory();
  }

  @Test
  @Slow
  void transactionBenchmarkReportsEveryCaseAndCleansUp() throws Exception {
    Tool.SYSBENCH.require();
    String output =
        dev("bench", "oltp", "--shrink=512", "--folder=bench", "--warm-up=0", "--measure=0")
            .with("--mysqld=" + Tool.MYSQL_SERVER.require())
            .succeed();
    assertThat(output.lines())
        .filteredOn(line -> line.matches(".*(met|short\\*\\*) \\|"))
        .hasSize(14);
    assertThat(folder.resolve("bench")).isEmptyDirectory();
  }

  @Test
  @Slow
  void startBenchmarkReportsEveryCaseAndCleansUp() throws Exception {
    String output =
        dev("bench", "start", "--rows=20k", "--rounds=1", "--folder=bench")
            .with("--warm-up=0", "--measure=0")
            .succeed();
    assertThat(output.lines())
        .filteredOn(line -> line.matches(".*(met|short\\*\\*) \\|"))
        .hasSize(4);
    assertThat(output).contains("| From launch to ready |");
    assertThat(folder.resolve("bench")).isEmptyDirectory();
  }

  /** The benchmark fails on any answer that is stale, or that no commit left. */
  @Test
  @Slow
  void mixedBenchmarkChecksEveryCase() throws Exception {
    String report =
        dev("bench", "mixed", "--rows=20k", "--crowd=10", "--warm-up=0", "--measure=1")
            .with("--folder=bench")
            .succeed();

    assertThat(report).contains("Order entry", "10 connections", "long scans sent at once");
    assertThat(folder.resolve("bench")).isEmptyDirectory();
  }

  @Test
  @Slow
  void ingestBenchmarkReportsEveryCaseAndCleansUp() throws Exception {
    String output =
        dev("bench", "ingest", "--rows=20k", "--statements=100", "--folder=bench", "--no-peer")
            .succeed();
    assertThat(output.lines())
        .filteredOn(line -> line.matches(".*(met|short\\*\\*) \\|"))
        .hasSize(7);
    assertThat(folder.resolve("bench")).isEmptyDirectory();
  }

  /** Its other cases strike as {@code FaultsIT} does, and would take as long. */
  @Test
  @Slow
  void clusterBenchmarkReportsItsQuickCasesAndCleansUp() throws Exception {
    String output =
        dev("bench", "cluster", "--cases=kill,writes,scan", "--rows=" + ROWS, "--rounds=1")
            .with("--folder=bench", "--warm-up=0", "--measure=0")
            .succeed();

    assertThat(output.lines())
        .filteredOn(line -> line.matches(".*(met|short\\*\\*) \\|"))
        .hasSize(output.contains("SCAN was not measured") ? 5 : 8);
    assertThat(folder.resolve("bench")).isEmptyDirectory();
  }

  private Program dev(String... arguments) {
    return Program.of(Checkout.root().resolve("dev").toString())
        .with(arguments)
        .withVariable("TERALEAF_JAVA_OPTS", Installation.javaOptions())
        .in(folder);
  }

  private static List<String> topTenLines() {
    Trades trades = new Trades(1);
    Map<String, Integer> counts = new TreeMap<>();
    for (int row = 0; row < ROWS; row++) {
      trades.advance();
      counts.merge(trades.symbols().get(trades.symbol()), 1, Integer::sum);
    }
    return counts.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .limit(10)
        .map(top -> String.format(Locale.ROOT, "%-12s %,12d", top.getKey(), top.getValue()))
        .toList();
  }
}
