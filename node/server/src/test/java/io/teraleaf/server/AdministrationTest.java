package io.teraleaf.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.server.node.Node;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An administrator's work on real nodes, through SQL alone. */
class AdministrationTest {
  private static final int ROWS = 1000;
  private static final int REFUSED = 9020;
  private static final int STALLED = 9021;

  @TempDir Path folder;
  private TestCluster cluster;
  private Connection admin;

  private void start(int leaves, String options) throws SQLException {
    cluster = TestCluster.withLeaves(folder, leaves);
    admin = cluster.connect();
    run("CREATE DATABASE d " + options);
    run("CREATE TABLE d.t (id INT PRIMARY KEY, n INT NOT NULL)");
    run(
        IntStream.range(0, ROWS)
            .mapToObj(id -> "(" + id + ", 0)")
            .collect(Collectors.joining(",", "INSERT INTO d.t VALUES ", "")));
    run("OPTIMIZE TABLE d.t FLUSH");
  }

  @AfterEach
  void stop() throws SQLException {
    try (var _ = cluster) {
      admin.close();
    }
  }

  @Test
  void oneProcessGrowsIntoAClusterAndLeavesIt() throws Exception {
    start(0, "PARTITIONS 6");
    String founder = nameOf("aggregator");
    cluster.start("leaf-0", Role.LEAF);
    cluster.start("leaf-1", Role.LEAF);
    Node second = cluster.start("second", Role.AGGREGATOR);
    admin.close();
    admin = cluster.connectTo(second);
    try (Writer _ = new Writer(second)) {
      run("ALTER DATABASE d REPLICAS 2");
      assertThat(rows("SELECT partitions FROM information_schema.LEAVES"))
          .containsExactly("6", "3", "3");
      assertThat(rows("SELECT balanced FROM information_schema.DATABASE_REDUNDANCY"))
          .containsExactly("0");
      run("REBALANCE PARTITIONS");
      assertThat(rows("SELECT partitions, primaries FROM information_schema.LEAVES"))
          .containsOnly("4 2");
      assertThat(rows("SELECT healthy, balanced FROM information_schema.DATABASE_REDUNDANCY"))
          .containsExactly("6 1");

      run("REMOVE AGGREGATOR " + founder);
      assertThat(rows("SELECT port, leader, voter FROM information_schema.AGGREGATORS"))
          .containsExactly(second.nodePort() + " 1 1");
      assertThat(rows("SELECT partitions FROM information_schema.LEAVES"))
          .containsExactly("6", "6");
      cluster.stop("aggregator");
    }
  }

  @Test
  void aRollingRestartFailsNoStatement() throws Exception {
    start(2, "PARTITIONS 4");
    try (Writer _ = new Writer(cluster.aggregator())) {
      for (String leaf : List.of("leaf-0", "leaf-1")) {
        int port = cluster.node(leaf).nodePort();
        run("HAND OVER LEAF " + nameOf(leaf));
        assertThat(
                rows(
                    "SELECT port = %d, reason FROM information_schema.STOP_CHECKS WHERE role = 'leaf'"
                        .formatted(port)))
            .containsExactlyInAnyOrder("1 null", "0 last_copy");
        cluster.stop(leaf);
        awaitMetric("teraleaf_cluster_partitions", "state", "under_replicated", 4);
        cluster.start(leaf, Role.LEAF);
        awaitRows(
            "SELECT DISTINCT state, duty, out_of_sync, primaries FROM information_schema.LEAVES",
            "online serving 0 2");
      }
    }
    awaitMetric("teraleaf_primary_changes_total", "cause", "handover", 8);
    awaitMetric("teraleaf_primary_changes_total", "cause", "failover", 0);
  }

  @Test
  void aLeafWithLastCopiesIsRemovedOnlyAfterItIsDrained() throws Exception {
    start(2, "PARTITIONS 4 REPLICAS 1");
    String leaf = nameOf("leaf-1");
    assertFails("REMOVE LEAF " + leaf, REFUSED, "Move its copies with DRAIN LEAF first");
    assertFails("HAND OVER LEAF " + leaf, STALLED, "has no other copy");
    assertFails("REMOVE AGGREGATOR " + leaf, 1210, "Use REMOVE LEAF");
    assertFails("REMOVE LEAF " + nameOf("aggregator"), 1210, "Use REMOVE AGGREGATOR");
    assertFails("REMOVE LEAF 'leaf-1'", REFUSED, "Move its copies with DRAIN LEAF first");
    cluster.stop("leaf-1");
    awaitMetric("teraleaf_cluster_partitions", "state", "unavailable", 2);
    assertFails("REMOVE LEAF " + leaf, REFUSED, "DROP DATABASE of [d]");
    assertFails("REBALANCE PARTITIONS", REFUSED, "which is offline");

    // The intention outlasts the statement, and a restart of the leaf.
    run("DRAIN LEAF " + leaf + " NOWAIT");
    cluster.start("leaf-1", Role.LEAF);
    awaitRows("SELECT partitions, duty FROM information_schema.LEAVES", "4 serving", "0 draining");
    run("DRAIN LEAF " + nameOf("leaf-1"));
    run("REMOVE LEAF " + nameOf("leaf-1"));
    run("REMOVE LEAF " + nameOf("leaf-1"));
    assertThat(rows("SHOW LEAVES")).hasSize(1);
    assertThat(rows("SELECT COUNT(*) FROM d.t")).containsExactly("" + ROWS);
  }

  @Test
  void removingALostLeafRestoresRedundancyAtOnce() throws Exception {
    start(3, "PARTITIONS 6 MIN_IN_SYNC 2");
    String leaf = nameOf("leaf-2");
    cluster.stop("leaf-2");
    awaitRows("SELECT read_only, healthy FROM information_schema.DATABASE_REDUNDANCY", "4 2");
    awaitMetric("teraleaf_primary_changes_total", "cause", "failover", 2);
    awaitMetric("teraleaf_leaves", "state", "offline", 1);
    assertFails("UPDATE d.t SET n = n + 1", 1402, "MIN_IN_SYNC");
    run("ALTER DATABASE d MIN_IN_SYNC 1");
    run("UPDATE d.t SET n = n + 1");

    run("REMOVE LEAF " + leaf);
    awaitRows(
        "SELECT DISTINCT partitions, primaries, out_of_sync FROM information_schema.LEAVES",
        "6 3 0");
    assertFails("DRAIN LEAF " + nameOf("leaf-0"), REFUSED, "Add a leaf or lower REPLICAS");
    assertThat(rows("SELECT SUM(n) FROM d.t")).containsExactly("" + ROWS);
  }

  @Test
  void aKilledStatementsWorkGoesOn() throws Exception {
    start(2, "PARTITIONS 2");
    String id = rows("SELECT CONNECTION_ID()").getFirst();
    try (Connection other = cluster.connect();
        ExecutorService background = Executors.newSingleThreadExecutor()) {
      Jdbc.rows(other, "BEGIN");
      Jdbc.rows(other, "UPDATE d.t SET n = 1");
      Future<?> waiting =
          background.submit(
              () -> assertFails("HAND OVER LEAF " + nameOf("leaf-0"), 1317, "interrupted"));
      eventually()
          .until(() -> !Jdbc.rows(other, "SHOW LEAVES WHERE Duty = 'handing_over'").isEmpty());
      Jdbc.rows(other, "KILL QUERY " + id);
      waiting.get();
      Jdbc.rows(other, "COMMIT");
    }
    awaitRows("SELECT primaries FROM information_schema.LEAVES", "0", "2");
    run("RESUME LEAF " + nameOf("leaf-0"));
    awaitRows("SELECT primaries FROM information_schema.LEAVES", "1", "1");
    assertThat(rows("SELECT SUM(n) FROM d.t")).containsExactly("" + ROWS);
  }

  /** Updates rows until it is closed, and then checks that no update failed or is missing. */
  private final class Writer implements AutoCloseable {
    private final AtomicBoolean stopped = new AtomicBoolean();
    private final FutureTask<Integer> updates;

    Writer(Node aggregator) {
      updates =
          new FutureTask<>(() -> {
            try (Connection connection = cluster.connectTo(aggregator)) {
              int count = 0;
              for (; !stopped.get(); count += 2) {
                Jdbc.rows(
                    connection,
                    "UPDATE d.t SET n = n + 1 WHERE id IN (%d, %d)"
                        .formatted(count % ROWS, count % ROWS + 1));
              }
              return count;
            }
          });
      Thread.ofPlatform().daemon().start(updates);
    }

    @Override
    public void close() throws SQLException {
      stopped.set(true);
      int count = assertThat(updates).succeedsWithin(Duration.ofMinutes(1)).actual();
      assertThat(count).isPositive();
      assertThat(rows("SELECT COUNT(*), SUM(n) FROM d.t")).containsExactly(ROWS + " " + count);
    }
  }

  private String nameOf(String node) {
    return "'127.0.0.1:" + cluster.node(node).nodePort() + "'";
  }

  private void run(String sql) throws SQLException {
    rows(sql);
  }

  private List<String> rows(String sql) throws SQLException {
    return Jdbc.rows(admin, sql);
  }

  private void assertFails(String sql, int code, String message) {
    assertThatThrownBy(() -> run(sql))
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            SQLException.class, error -> assertThat(error.getErrorCode()).isEqualTo(code));
  }

  private void awaitRows(String sql, String... expected) {
    eventually().untilAsserted(() -> assertThat(rows(sql)).containsExactly(expected));
  }

  private void awaitMetric(String name, String label, String value, double expected) {
    eventually()
        .untilAsserted(() ->
            assertThat(
                    cluster
                        .aggregator()
                        .metrics()
                        .getSampleValue(name, new String[] {label}, new String[] {value}))
                .isEqualTo(expected));
  }

  private static ConditionFactory eventually() {
    return await().pollInterval(Duration.ofMillis(20)).atMost(Duration.ofSeconds(30));
  }
}
