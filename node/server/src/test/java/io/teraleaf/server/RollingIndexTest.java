package io.teraleaf.server;

import static io.teraleaf.server.Jdbc.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** ALTER INDEX and BUILD INDEX on two leaves: one at a time, cancelled, and across a restart. */
class RollingIndexTest {
  private static final int ROWS = 1 << 18;
  private static final String LISTED =
      " FROM information_schema.index_coverage WHERE index_name = 'i'";

  @TempDir Path folder;
  private TestCluster cluster;
  private Connection main;

  @BeforeEach
  void start() throws SQLException {
    cluster = TestCluster.withLeaves(folder, 2);
    main = cluster.connect();
    execute(
        main,
        "CREATE DATABASE test PARTITIONS 2 REPLICAS 1",
        "USE test",
        "CREATE TABLE t (id INT PRIMARY KEY, a INT, KEY i (a) WHERE id <= 1000)");
    execute(main, "INSERT INTO t VALUES (1, 1)");
    for (int rows = 1; rows < ROWS; rows *= 2) {
      execute(main, "INSERT INTO t SELECT id + %d, (id + %d) %% 1000 FROM t".formatted(rows, rows));
    }
    execute(main, "OPTIMIZE TABLE t FULL");
  }

  @AfterEach
  void stop() throws SQLException {
    main.close();
    cluster.close();
  }

  @Test
  void deferredTargetSurvivesARestartAndIsBuiltLeafByLeaf() throws SQLException {
    execute(main, "ALTER INDEX i WHERE id <= 5000 DEFERRED");
    main.close();
    cluster.restart();
    main = cluster.connect("mysql", "test");
    List<String> leaves = column("SELECT leaf" + LISTED + " ORDER BY leaf");
    assertThat(column("SELECT SUM(rows_pending)" + LISTED)).containsExactly("4000");
    assertThat(metric("teraleaf_index_rows_pending")).isEqualTo(4000);
    assertThat(metric("teraleaf_index_build_progress_ratio")).isBetween(0.3, 0.5);

    execute(main, "BUILD INDEX i ON t LEAF '" + leaves.getLast() + "'");
    assertThat(column("SELECT state" + LISTED + " ORDER BY leaf"))
        .containsExactly("pending", "complete");
    assertThat(column("SELECT COUNT(*) FROM t WHERE a = 7 AND id <= 5000")).containsExactly("5");
    assertThat(comment()).containsExactly("deferred");

    execute(main, "BUILD INDEX i ON t LEAF '" + leaves.getFirst() + "'");
    assertThat(metric("teraleaf_index_rows_covered")).isEqualTo(5000);
    assertThat(metric("teraleaf_index_rows_pending")).isZero();
    assertThat(comment()).containsExactly("");
  }

  @Test
  void cancelledAlterationIsUndoneWhileWritesGoOn() throws Exception {
    try (Connection slow = cluster.connect("mysql", "test");
        ExecutorService threads = Executors.newCachedThreadPool()) {
      Future<?> alter =
          threads.submit(() -> {
            execute(slow, "SET index_build_cpu_percent = 1", "ALTER INDEX i WHERE TRUE");
            return null;
          });
      await()
          .pollInterval(Duration.ofMillis(5))
          .until(() ->
              column("SELECT state" + LISTED).contains("complete")
                  && comment().contains("being altered"));
      execute(main, "UPDATE t SET a = 7 WHERE id = 8");
      execute(
          main,
          "KILL QUERY "
              + column("SELECT id FROM information_schema.processlist WHERE info LIKE 'ALTER%'")
                  .getFirst());
      assertThatThrownBy(alter::get).hasMessageContaining("interrupted");
    }
    await()
        .untilAsserted(() ->
            assertThat(
                    column(
                        "SELECT CONCAT_WS(' ', target, SUM(rows_covered), SUM(rows_pending))"
                            + LISTED
                            + " GROUP BY target"))
                .containsExactly("id <= 1000 1000 0"));
    assertThat(column("SELECT id FROM t WHERE a = 7 AND id <= 1000 ORDER BY id"))
        .containsExactly("7", "8");
  }

  @Test
  void rebuildingLeavesOnePieceForEachSegmentOfOneLeaf() throws SQLException {
    execute(
        main, "BUILD INDEX i", "ALTER INDEX i WHERE id <= 1500", "ALTER INDEX i WHERE id <= 1800");
    List<String> leaves = column("SELECT leaf" + LISTED + " ORDER BY leaf");
    // Each leaf has as many segments as a partition has copies, and those have three layers.
    int copies =
        Integer.parseInt(
            column("SELECT replicas FROM information_schema.database_redundancy").getFirst());
    awaitPieces(6 * copies);

    execute(main, "REBUILD INDEX i LEAF '" + leaves.getFirst() + "'");
    awaitPieces(4 * copies);
    execute(main, "REBUILD INDEX i ON t");
    awaitPieces(2 * copies);
    assertThat(metric("teraleaf_index_rows_covered")).isEqualTo(1800 * copies);
    assertThat(column("SELECT id FROM t WHERE a = 7 AND id <= 1800 ORDER BY id"))
        .containsExactly("7", "1007");
  }

  @Test
  void optimizingGoesLeafByLeafAndCanBeKilled() throws Exception {
    String dead = "SELECT dead_rows > 0 FROM information_schema.table_statistics ORDER BY port";
    execute(main, "DELETE FROM t WHERE a = 7");
    try (Connection slow = cluster.connect("mysql", "test");
        ExecutorService threads = Executors.newCachedThreadPool()) {
      Future<?> optimize =
          threads.submit(() -> {
            execute(slow, "SET index_build_cpu_percent = 1", "OPTIMIZE TABLE t FULL");
            return null;
          });
      String running = "SELECT id FROM information_schema.processlist WHERE info LIKE 'OPTIM%'";
      List<String> ids =
          await()
              .pollInterval(Duration.ofMillis(5))
              .until(() -> column(running), found -> !found.isEmpty());
      execute(main, "KILL QUERY " + ids.getFirst());
      assertThatThrownBy(optimize::get).hasMessageContaining("interrupted");
    }
    execute(main, "DELETE FROM t WHERE a = 8");
    List<String> leaves = column("SELECT id FROM information_schema.leaves ORDER BY port");
    execute(main, "OPTIMIZE TABLE t FULL LEAF '" + leaves.getLast() + "'");
    assertThat(column(dead)).containsExactly("1", "0");
  }

  /** A walk fails if a file goes meanwhile. */
  private void awaitPieces(int count) {
    await()
        .ignoreExceptions()
        .untilAsserted(() -> {
          try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(file -> file.toString().endsWith(".index"))).hasSize(count);
          }
        });
  }

  private List<String> comment() throws SQLException {
    return column("SELECT comment FROM information_schema.statistics WHERE index_name = 'i'");
  }

  private double metric(String name) {
    return Collections.list(cluster.aggregator().metrics().metricFamilySamples()).stream()
        .filter(family -> family.name.equals(name))
        .flatMap(family -> family.samples.stream())
        .mapToDouble(sample -> sample.value)
        .reduce(Double::sum)
        .orElseThrow();
  }

  private List<String> column(String query) throws SQLException {
    try (java.sql.Statement statement = main.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      List<String> values = new ArrayList<>();
      while (result.next()) {
        values.add(result.getString(1));
      }
      return values;
    }
  }
}
