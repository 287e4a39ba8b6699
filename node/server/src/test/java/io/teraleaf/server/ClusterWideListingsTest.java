package io.teraleaf.server;

import static io.teraleaf.server.Jdbc.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.server.node.Node;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The listings that ask other nodes, with those nodes there and gone. */
class ClusterWideListingsTest {
  @Test
  void oneAggregatorListsAndKillsForAllAndTellsWhoIsMissing(@TempDir Path folder) throws Exception {
    try (TestCluster cluster = TestCluster.withLeaves(folder, 2);
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
        Connection root = cluster.connect()) {
      Node second = cluster.start("second", Role.AGGREGATOR);
      column(root, "CREATE USER ann IDENTIFIED BY 'ann'");
      column(root, "CREATE DATABASE d PARTITIONS 2 REPLICAS 1");
      column(root, "CREATE TABLE d.t (n INT PRIMARY KEY)");
      column(root, "INSERT INTO d.t VALUES (1), (2), (3), (4), (5), (6), (7), (8)");
      String sleeper =
          "SELECT CONCAT(ID, ' ON AGGREGATOR ', QUOTE(AGGREGATOR_ID))"
              + " FROM information_schema.CLUSTER_PROCESSLIST"
              + " WHERE INFO = 'SELECT SLEEP(600)' AND NOT IS_LOCAL";
      String target;
      try (Connection victim = cluster.connectTo(second);
          Connection ann = TestCluster.connect(cluster.aggregator(), "mysql", "", "ann", "ann")) {
        Future<?> sleeping = threads.submit(() -> column(victim, "SELECT SLEEP(600)"));
        target = await().until(() -> column(root, sleeper), rows -> !rows.isEmpty()).getFirst();

        assertThat(column(ann, sleeper)).isEmpty();
        assertThatThrownBy(() -> column(ann, "KILL QUERY " + target))
            .hasMessageContaining("not owner");
        column(root, "KILL QUERY " + target);
        assertThatThrownBy(sleeping::get).hasMessageContaining("interrupted");
        assertThat(column(victim, "SELECT 1")).containsExactly("1");
        column(root, "KILL " + target);
        await().until(() -> !victim.isValid(10));
      }

      String storage =
          "SELECT CONCAT(MISSING_PARTITIONS, ' ', TABLE_ROWS = 8, ' ', TABLE_ROWS > 0)"
              + " FROM information_schema.TABLE_STORAGE";
      assertThat(column(root, storage)).containsExactly("0 1 1");
      int port = second.nodePort();
      cluster.stop("second");
      cluster.stop("leaf-1");
      assertThat(column(root, storage)).containsExactly("1 0 1");
      assertThat(
              column(
                  root,
                  "SELECT AGGREGATOR FROM information_schema.CLUSTER_PROCESSLIST"
                      + " WHERE COMMAND = 'Unreachable' AND ID IS NULL"))
          .containsExactly("127.0.0.1:" + port);
      assertThatThrownBy(() -> column(root, "KILL " + target)).hasMessageContaining("unavailable");
    }
  }
}
