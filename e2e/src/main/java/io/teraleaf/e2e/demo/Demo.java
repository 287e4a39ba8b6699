package io.teraleaf.e2e.demo;

import io.teraleaf.e2e.console.Commands;
import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.console.ProgressBar;
import io.teraleaf.e2e.console.RowCount;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.jdbc.Timing;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.NodeProcess;
import io.teraleaf.e2e.trades.Companies;
import io.teraleaf.e2e.trades.CsvStream;
import io.teraleaf.e2e.trades.TradeLines;
import io.teraleaf.e2e.trades.Trades;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;

/** Starts a node, loads generated trades and times the ten most traded symbols. */
@Command(
    name = "./dev demo",
    description = "Loads stock trades, times a group-by, and keeps serving on a terminal.",
    sortOptions = false,
    showDefaultValues = true)
public final class Demo implements Callable<Integer> {
  private static final String TOP_TEN =
      """
      SELECT stock_symbol, COUNT(*) AS trades
      FROM trade
      GROUP BY stock_symbol
      ORDER BY trades DESC, stock_symbol
      LIMIT 10\
      """;
  private static final Duration WARM_UP = Duration.ofSeconds(6);
  private static final Duration TIMED = Duration.ofSeconds(2);

  @Option(names = "--rows", converter = RowCount.class, description = "Trades, as 500k or 100m.")
  long rows = 50_000_000;

  @Option(names = "--seed", description = "Seed of the trades.")
  long seed = 1;

  @Option(names = "--port", description = "MySQL port; a free one is used if it is taken.")
  int port = 3306;

  @Option(names = "--http-port", description = "The console's port; likewise.")
  int httpPort = 8080;

  @Option(
      names = "--data",
      description = "Data folder. Only demo.trade and demo.company are replaced.")
  Path data = Checkout.root().resolve("target/demo");

  @Option(
      names = "--help",
      usageHelp = true,
      showDefaultValue = Visibility.NEVER,
      description = "Show this text.")
  boolean help;

  public static void main(String[] arguments) {
    Commands.runAndExit(new Demo(), arguments);
  }

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    NodeCommand command =
        NodeCommand.of(Checkout.launcher(), data)
            .withFlag("--port", isFree(port) ? port : 0)
            .withFlag("--http-port", isFree(httpPort) ? httpPort : 0);
    try (NodeProcess node = NodeProcess.start(command)) {
      int mysqlPort = node.port("mysql");
      int consolePort = node.port("http");
      System.out.printf("Teraleaf is running on %s:%d.%n%n", NodeCommand.LOOPBACK, mysqlPort);
      try (Connection connection = node.connect()) {
        load(connection);
        query(connection);
      }
      if (ProgressBar.isTerminal()) {
        explainConnecting(mysqlPort, consolePort);
        System.out.println("Serving until you press Ctrl-C.");
        return node.process().waitFor();
      }
      System.out.printf(
          "There is no terminal, so the server stops now. Start it again on this data with:%n%n"
              + "  %s start --data %s --port %d --http-port %d%n%n",
          shellWord(command.launcher()), shellWord(data), mysqlPort, consolePort);
      explainConnecting(mysqlPort, consolePort);
      return 0;
    }
  }

  private void load(Connection connection) throws SQLException {
    Sql.execute(
        connection,
        "CREATE DATABASE IF NOT EXISTS demo",
        "USE demo",
        "DROP TABLE IF EXISTS trade, company",
        "CREATE TABLE company (" + Companies.COLUMNS + ")",
        "INSERT INTO company VALUES " + Companies.values(new Trades(seed).symbols()),
        "CREATE TABLE trade (" + Trades.COLUMNS + ")");
    long started = System.nanoTime();
    ProgressBar progress = new ProgressBar("Loading trades", rows);
    long loaded =
        Sql.loadCsv(connection, "trade", new CsvStream(new TradeLines(seed), rows, progress));
    Sql.execute(connection, "OPTIMIZE TABLE trade FLUSH");
    System.out.printf(
        "Generated and loaded %s trades in %s.%n%n",
        Figures.count((double) loaded), Figures.duration((System.nanoTime() - started) / 1e9));
  }

  private void query(Connection connection) throws SQLException, InterruptedException {
    System.out.println((TOP_TEN + ";").indent(2));
    System.out.println("Warming up the JIT compiler...\n");
    Timing<List<List<String>>> timing = new Timing<>(WARM_UP, () -> Sql.rows(connection, TOP_TEN));
    Timing.measure(TIMED, List.of(timing));
    System.out.printf("  %-12s %12s%n", "stock_symbol", "trades");
    for (List<String> row : timing.answer()) {
      System.out.printf(Locale.ROOT, "  %-12s %,12d%n", row.get(0), Long.parseLong(row.get(1)));
    }
    int cores = Runtime.getRuntime().availableProcessors();
    System.out.printf(
        "%nScanned %s rows in %s over the wire (median of %d runs, no result cache):%n"
            + "%s rows per second per core, %s on %d %s.%n%n",
        Figures.count((double) rows),
        Figures.duration(timing.seconds()),
        timing.runs(),
        Figures.count((double) rows / timing.seconds() / cores),
        Figures.count((double) rows / timing.seconds()),
        cores,
        cores == 1 ? "core" : "cores");
  }

  private static void explainConnecting(int mysqlPort, int consolePort) {
    System.out.printf(
        """
        Open the console, sign in as root with no password, and try its sample queries:

          http://%s:%d/

        Or connect with any MySQL client:

          mariadb -h %s -P %d -u root --local-infile demo

        and load a CSV file of your own:

          CREATE TABLE city (name VARCHAR(100), population INT);
          LOAD DATA LOCAL INFILE 'cities.csv' INTO TABLE city
            FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"' IGNORE 1 LINES;

        """,
        NodeCommand.LOOPBACK, consolePort, NodeCommand.LOOPBACK, mysqlPort);
  }

  private static boolean isFree(int port) throws IOException {
    try (ServerSocket _ = new ServerSocket(port, 1, InetAddress.ofLiteral(NodeCommand.LOOPBACK))) {
      return true;
    } catch (BindException taken) {
      return false;
    }
  }

  private static String shellWord(Path path) {
    String text = path.toAbsolutePath().toString();
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
