package io.teraleaf.server;

import static io.teraleaf.server.Jdbc.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.server.node.Node;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Locks that are taken through one aggregator hold on the others, for as long as it lives. */
class LocksAcrossAggregatorsTest {
  @Test
  void locksOutliveTheLeaderAndEndWithTheirAggregator(@TempDir Path folder) throws Exception {
    try (TestCluster cluster = TestCluster.withLeaves(folder, 1);
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
        Connection first = cluster.connect()) {
      Node second = cluster.start("second", Role.AGGREGATOR);
      Connection holder = cluster.connectTo(second);
      execute(first, "CREATE DATABASE d PARTITIONS 1", "CREATE TABLE d.t (n INT)");
      execute(first, "BEGIN", "INSERT INTO d.t VALUES (1)");

      Future<?> locking = threads.submit(() -> execute(holder, "LOCK TABLES d.t WRITE"));
      awaitState(cluster.connectTo(second), "Waiting for table metadata lock");
      execute(first, "COMMIT");
      locking.get();
      assertThat(value(holder, "SELECT COUNT(*) + GET_LOCK('job', 0) FROM d.t")).isEqualTo("2");

      execute(first, "SET lock_wait_timeout = 1");
      assertThatThrownBy(() -> value(first, "SELECT n FROM d.t")).hasMessageContaining("timeout");
      execute(first, "SET lock_wait_timeout = DEFAULT");

      String leader =
          value(
              first, "SELECT CONCAT(HOST, ':', PORT) FROM information_schema.AGGREGATORS LIMIT 1");
      execute(first, "HAND OVER AGGREGATOR '" + leader + "'");
      assertThat(value(first, "SELECT GET_LOCK('job', 0)")).isEqualTo("0");
      execute(first, "RESUME AGGREGATOR '" + leader + "'");
      execute(first, "HAND OVER AGGREGATOR '127.0.0.1:" + second.nodePort() + "'");

      try (Connection victim = cluster.connect()) {
        String id = value(victim, "SELECT CONNECTION_ID()");
        Future<?> waiting = threads.submit(() -> value(victim, "SELECT GET_LOCK('job', -1)"));
        awaitState(cluster.connect(), "User lock");
        execute(first, "KILL QUERY " + id);
        assertThatThrownBy(waiting::get).hasMessageContaining("interrupted");
      }

      cluster.stop("second");
      assertThat(value(first, "SELECT COUNT(*) + GET_LOCK('job', 60) FROM d.t")).isEqualTo("2");
      holder.abort(Runnable::run);
    }
  }

  private static void awaitState(Connection watcher, String state) throws SQLException {
    String query =
        "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE STATE = '" + state + "'";
    try (watcher) {
      await().until(() -> value(watcher, query).equals("1"));
    }
  }

  /** Gives a result, so that it can be submitted. */
  private static boolean execute(Connection connection, String... statements) throws SQLException {
    Jdbc.execute(connection, statements);
    return true;
  }
}
