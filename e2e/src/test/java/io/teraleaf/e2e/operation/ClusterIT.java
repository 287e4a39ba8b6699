package io.teraleaf.e2e.operation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.teraleaf.e2e.cluster.Cluster;
import io.teraleaf.e2e.cluster.Role;
import io.teraleaf.e2e.cluster.Status;
import io.teraleaf.e2e.harness.Deployment;
import io.teraleaf.e2e.harness.Installation;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Folders;
import io.teraleaf.e2e.node.Http;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.NodeProcess;
import io.teraleaf.e2e.trades.CsvStream;
import io.teraleaf.e2e.trades.TradeLines;
import io.teraleaf.e2e.trades.Trades;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An aggregator and two leaves as separate processes, with one copy of each partition. */
class ClusterIT {
  private static final int ROWS = 2_000_000;
  private static final String SUMMARY = "SELECT COUNT(*), SUM(id) FROM trade";
  private static final List<List<String>> WHOLE_TABLE =
      List.of(List.of("" + ROWS, "" + ROWS * (ROWS + 1L) / 2));

  private static Deployment cluster;

  @BeforeAll
  static void startCluster(@TempDir Path folder) throws Exception {
    cluster =
        Deployment.start(
            Deployment.Shape.TWO_LEAVES,
            folder,
            node -> node.withVariable("TERALEAF_JAVA_OPTS", "-Xmx320m"));
    try (Connection connection = cluster.connect()) {
      Sql.execute(
          connection,
          "CREATE DATABASE market PARTITIONS 4 REPLICAS 1",
          "CREATE TABLE market.trade (" + Trades.COLUMNS + ", SHARD KEY (id))");
      Sql.loadCsv(connection, "market.trade", new CsvStream(new TradeLines(1), ROWS, _ -> {}));
      Sql.execute(connection, "OPTIMIZE TABLE market.trade FLUSH");
    }
  }

  @AfterAll
  static void stopCluster() {
    cluster.close();
  }

  @Test
  void leavesShareTheRowsAndReportHealth() throws Exception {
    long first = Folders.sizeBytes(cluster.node(1).command().data());
    long second = Folders.sizeBytes(cluster.node(2).command().data());
    assertThat(first).isBetween(second / 2, second * 2);
    assertThat(Folders.sizeBytes(cluster.node(0).command().data())).isLessThan(first / 2);
    for (int index = 0; index < cluster.size(); index++) {
      assertThat(Http.get(cluster.node(index), "/health/ready").statusCode()).isEqualTo(200);
      assertThat(Http.get(cluster.node(index), "/metrics").body()).contains("\nteraleaf_");
    }
  }

  @Test
  void aQueryFailsWhileALeafIsDownAndWorksOnceItIsBack() throws Exception {
    try (Connection connection = cluster.connect("market")) {
      cluster.node(2).close();
      assertThatThrownBy(() -> Sql.rows(connection, SUMMARY))
          .isInstanceOf(SQLException.class)
          .message()
          .containsIgnoringCase("leaf");
      Status.await(cluster.cluster().leader(), "an offline leaf", status -> !status.isInSync());
      cluster.relaunch(2);
      cluster.awaitWhole();
      assertThat(Sql.rows(connection, SUMMARY)).isEqualTo(WHOLE_TABLE);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void theAggregatorRestartsAloneOrWithItsLeaves(int restartedNodes) throws Exception {
    for (int index = 0; index < restartedNodes; index++) {
      cluster.node(index).close();
    }
    for (int index = restartedNodes - 1; index >= 0; index--) {
      cluster.relaunch(index);
    }
    cluster.awaitWhole();
    try (Connection connection = cluster.connect("market")) {
      assertThat(Sql.rows(connection, SUMMARY)).isEqualTo(WHOLE_TABLE);
    }
  }

  @Test
  void aLeafWithTheWrongSecretIsRefused(@TempDir Path folder) throws Exception {
    NodeCommand command =
        Installation.node(folder.resolve("stranger"))
            .withFlag("--role", Role.LEAF)
            .withFlag("--join", cluster.cluster().leader().address())
            .withVariable("TERALEAF_CLUSTER_SECRET", "not the secret of this cluster");
    try (NodeProcess stranger = NodeProcess.launch(command);
        Connection connection = cluster.connect()) {
      assertThat(stranger.awaitReady()).isFalse();
      assertThat(stranger.output()).containsIgnoringCase("secret").doesNotContain(Cluster.SECRET);
      assertThat(Sql.rows(connection, "SHOW LEAVES")).hasSize(2);
    }
  }

  /** The result is larger than any node's heap, so only back-pressure lets it through. */
  @Test
  void aSlowReaderHoldsUpNobodyAndGetsEveryRow() throws Exception {
    try (Connection slow = cluster.connect("market");
        Connection other = cluster.connect("market");
        Statement statement = slow.createStatement()) {
      statement.setFetchSize(Integer.MIN_VALUE);
      try (ResultSet result =
          statement.executeQuery("SELECT id, REPEAT(stock_symbol, 60) FROM trade")) {
        await()
            .during(Duration.ofSeconds(4))
            .atMost(Duration.ofMinutes(1))
            .until(() -> Sql.rows(other, SUMMARY).equals(WHOLE_TABLE));
        long rows = 0;
        BitSet ids = new BitSet();
        for (; result.next(); rows++) {
          ids.set(result.getInt(1));
        }
        assertThat(rows).isEqualTo(ROWS);
        assertThat(ids.nextClearBit(1)).isEqualTo(ROWS + 1);
      }
    }
  }
}
