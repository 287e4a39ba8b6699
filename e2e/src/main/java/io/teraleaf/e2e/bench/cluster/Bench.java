package io.teraleaf.e2e.bench.cluster;

import io.teraleaf.e2e.bench.Findings;
import io.teraleaf.e2e.cluster.Cluster;
import io.teraleaf.e2e.console.ProgressBar;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.trades.CsvStream;
import io.teraleaf.e2e.trades.TradeLines;
import io.teraleaf.e2e.trades.Trades;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/**
 * What a case works with.
 *
 * @param rows of the scanned table; other tables have a share of that
 * @param rounds how often each fault strikes
 */
record Bench(
    Path folder,
    Findings findings,
    Duration warmUp,
    Duration measured,
    long rows,
    int rounds,
    long seed) {
  /** The launcher's heap suits a node that has a machine to itself. */
  private static final String JAVA_OPTIONS =
      "-Xmx2g " + System.getenv().getOrDefault("TERALEAF_JAVA_OPTS", "");

  /** It has no nodes yet, and default settings. */
  Cluster newCluster() {
    return new Cluster(
        folder,
        data ->
            NodeCommand.of(Checkout.launcher(), data)
                .withVariable("TERALEAF_JAVA_OPTS", JAVA_OPTIONS));
  }

  /** Makes the table {@code trade} in a database, and leaves its rows in segments. */
  void loadTrades(Connection connection, String database, long count) throws SQLException {
    String table = database + ".trade";
    Sql.execute(connection, "CREATE TABLE " + table + " (" + Trades.COLUMNS + ")");
    Sql.loadCsv(
        connection,
        table,
        new CsvStream(new TradeLines(seed), count, new ProgressBar("Loading " + table, count)));
    Sql.execute(connection, "OPTIMIZE TABLE " + table + " FLUSH");
    require(
        Sql.value(connection, "SELECT COUNT(*) FROM " + table).equals("" + count),
        table + " lacks rows");
  }

  static void require(boolean holds, String problem) {
    if (!holds) {
      throw new IllegalStateException(problem);
    }
  }
}
