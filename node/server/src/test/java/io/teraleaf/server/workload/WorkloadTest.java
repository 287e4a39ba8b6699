package io.teraleaf.server.workload;

import static io.teraleaf.server.Jdbc.execute;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.server.Jdbc;
import io.teraleaf.server.TestCluster;
import io.teraleaf.server.node.Node;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The two listings, on a cluster of two aggregators. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class WorkloadTest {
  private static final String SHAPES = " FROM information_schema.STATEMENT_SHAPES ";
  private static final String SLOW = " FROM information_schema.SLOW_STATEMENTS ";

  private TestCluster cluster;
  private Node second;

  /** Its own statements are not counted. */
  private Connection watcher;

  @BeforeAll
  void start(@TempDir Path folder) throws SQLException {
    cluster = TestCluster.single(folder);
    second = cluster.start("second", Role.AGGREGATOR);
    watcher = cluster.connect();
    execute(
        watcher,
        "SET workload_tracking = OFF",
        "CREATE DATABASE shop PARTITIONS 1",
        "CREATE TABLE shop.t (n INT PRIMARY KEY, s BLOB)",
        "CREATE USER ann IDENTIFIED BY 'pw'",
        "GRANT SELECT ON shop.* TO ann");
  }

  @AfterAll
  void stop() throws SQLException {
    try (var _ = cluster) {
      watcher.close();
    }
  }

  @Test
  void textAndPreparedRunsOnAllAggregatorsAddUp() throws SQLException {
    try (Connection one = connect(cluster.aggregator(), "root");
        Connection other = connect(second, "root");
        PreparedStatement select = other.prepareStatement("select n from t where n in (?, ?)")) {
      execute(watcher, "FLUSH WORKLOAD");
      execute(
          one, "INSERT INTO t VALUES (1, 'a'), (2, NULL)", "INSERT INTO t VALUES (3, UPPER('c'))");
      execute(other, "INSERT INTO t VALUES (4, '" + "d".repeat(20_000) + "')");
      assertFails(1062, one, "INSERT INTO t VALUES (1, 'again')");
      execute(one, "SELECT n FROM t WHERE n IN (1)", "SELECT n FROM t WHERE n IN (9)");
      select.setInt(1, 2);
      select.setInt(2, 3);
      select.execute();
      execute(
          one, "PREPARE s FROM 'SELECT n FROM t WHERE n IN (?, 1, 2)'", "EXECUTE s USING @none");
      assertFails(1146, one, "SELECT 5 FROM missing");
    }
    assertThat(
            rows(
                watcher,
                "SELECT shape, db, user, calls, errors, rows_returned, rows_affected"
                    + SHAPES
                    + "ORDER BY shape"))
        .containsExactly(
            "INSERT INTO t VALUES (...)|shop|root|4|1|0|4",
            "PREPARE s FROM ?|shop|root|1|0|0|0",
            "SELECT ? FROM missing|shop|root|1|1|0|0",
            "SELECT n FROM t WHERE n IN (...)|shop|root|4|0|5|0");
    assertThat(
            rows(
                watcher,
                "SELECT DISTINCT 0 < min_ms AND p50_ms BETWEEN min_ms AND p99_ms AND p99_ms <= max_ms"
                    + " AND max_ms <= total_ms AND ABS(mean_ms * calls - total_ms) < 0.01,"
                    + " last_seen BETWEEN first_seen AND first_seen + INTERVAL 1 HOUR"
                    + SHAPES))
        .containsExactly("1|1");
    execute(watcher, "FLUSH WORKLOAD");
    assertThat(rows(watcher, "SELECT shape" + SHAPES)).isEmpty();
  }

  @Test
  void theStatementsOfOthersNeedProcess() throws SQLException {
    try (Connection root = connect(cluster.aggregator(), "root");
        Connection ann = connect(second, "ann")) {
      execute(root, "SET long_query_time = 0", "FLUSH WORKLOAD", "SELECT 'of root'");
      execute(ann, "SET long_query_time = 0", "SET workload_tracking = OFF");
      assertFails(1227, ann, "FLUSH WORKLOAD");
      assertFails(1227, ann, "SET GLOBAL long_query_time = 0");
      assertThat(rows(ann, "SELECT DISTINCT user" + SHAPES)).containsExactly("ann");
      assertThat(rows(ann, "SELECT DISTINCT user" + SLOW)).containsExactly("ann");
      execute(watcher, "GRANT PROCESS ON *.* TO ann");
      assertThat(rows(ann, "SELECT DISTINCT user" + SHAPES)).containsOnly("ann", "root");
      assertThat(rows(ann, "SELECT sql_text" + SLOW)).contains("SELECT 'of root'");
    }
  }

  @Test
  void passwordsAppearNowhere() throws SQLException {
    try (Connection root = connect(second, "root")) {
      execute(root, "SET long_query_time = 0", "FLUSH WORKLOAD");
      execute(root, "CREATE USER bob IDENTIFIED BY 'hunter2'", "SET @password = 'hunter2'");
      execute(root, "PREPARE s FROM 'ALTER USER bob IDENTIFIED BY ''hunter2'''", "EXECUTE s");
      execute(root, "SELECT 'ALTER USER bob IDENTIFIED BY ''hunter2'''");
      execute(root, "SELECT aes_decrypt(s, 'hunter2') FROM shop.t");
      assertFails(1064, root, "CRATE USR bob IDENT hunter2");
      assertFails(1064, root, "hunter2'");
      assertFails(1235, root, "HELP hunter2");
    }
    assertThat(rows(watcher, "SELECT *" + SLOW))
        .hasSize(10)
        .noneMatch(row -> row.contains("hunter"));
    assertThat(rows(watcher, "SELECT *" + SHAPES))
        .hasSize(9)
        .noneMatch(row -> row.contains("hunter"));
  }

  @Test
  void slowStatementsHaveTheirValuesUpToALength() throws SQLException {
    try (Connection root = connect(second, "root");
        PreparedStatement select = root.prepareStatement("SELECT ?, ?, ?, ?, '?'")) {
      execute(root, "SET long_query_time = 0");
      execute(watcher, "FLUSH WORKLOAD");
      select.setInt(1, -7);
      select.setString(2, "it's");
      select.setBytes(3, new byte[] {-1});
      select.setObject(4, null);
      select.execute();
      execute(root, "SELECT LENGTH('" + "x".repeat(9000) + "')");
      assertFails(1146, root, "DELETE FROM missing WHERE n = 1");
    }
    assertThat(
            rows(
                watcher,
                "SELECT LEFT(sql_text, 40), LENGTH(sql_text), is_complete, rows_returned, error_code"
                    + SLOW
                    + "WHERE aggregator = '127.0.0.1:%d' ORDER BY ended"
                        .formatted(second.nodePort())))
        .containsExactly(
            "SELECT -7, 'it''s', x'ff', NULL, '?'|36|1|1|null",
            "SELECT LENGTH('" + "x".repeat(25) + "|8192|0|1|null",
            "DELETE FROM missing WHERE n = ?|31|0|0|1146");
  }

  @Test
  void globalSettingsHoldAtOnceOnEveryAggregator() throws SQLException {
    try (Connection root = connect(second, "root")) {
      execute(watcher, "FLUSH WORKLOAD", "SET GLOBAL long_query_time = 0");
      execute(root, "SELECT 1", "SET long_query_time = 3600", "SELECT 2");
      execute(watcher, "SET GLOBAL slow_query_log = OFF, long_query_time = 0.25");
      execute(root, "SET long_query_time = 0", "SELECT 3", "SET long_query_time = DEFAULT");
      String settings = "SELECT @@slow_query_log, @@long_query_time, @@global.long_query_time";
      assertThat(rows(root, settings)).containsExactly("0|0.250000|0.250000");
      assertFails(1229, root, "SET slow_query_log = ON");
      assertFails(1232, root, "SET GLOBAL slow_query_log = ON, long_query_time = 'soon'");
      assertThat(rows(root, settings)).containsExactly("0|0.250000|0.250000");
      execute(watcher, "SET GLOBAL slow_query_log = DEFAULT, long_query_time = DEFAULT");
      assertThat(rows(root, settings)).containsExactly("1|10.000000|10.000000");
    }
    assertThat(rows(watcher, "SELECT sql_text" + SLOW)).containsExactly("SELECT 1");
  }

  private static Connection connect(Node aggregator, String user) throws SQLException {
    String password = user.equals("root") ? TestCluster.ROOT_PASSWORD : "pw";
    return TestCluster.connect(
        aggregator,
        "mariadb",
        "shop?useServerPrepStmts=true&allowPublicKeyRetrieval=true",
        user,
        password);
  }

  private static void assertFails(int code, Connection connection, String sql) {
    Jdbc.assertFails(code, () -> execute(connection, sql));
  }

  private static List<String> rows(Connection connection, String sql) throws SQLException {
    return Jdbc.cells(connection, sql).stream().map(row -> String.join("|", row)).toList();
  }
}
