package io.teraleaf.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements at the planner's limits also run, on the aggregator and on leaves. */
class LargeStatementsTest {
  private static final int NESTING_TOO_DEEP = 1436;

  private static TestCluster cluster;
  private static Connection connection;

  @BeforeAll
  static void start(@TempDir Path folder) throws SQLException {
    cluster = TestCluster.withLeaves(folder, 1);
    connection = cluster.connect();
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE large");
      statement.execute("USE large");
      statement.execute("CREATE TABLE t (a INT)");
      statement.execute("INSERT INTO t VALUES (1)");
      statement.execute("OPTIMIZE TABLE t FLUSH");
      statement.execute("INSERT INTO t VALUES (1)");
      statement.execute("SET teraleaf_compile = ALWAYS");
    }
  }

  @AfterAll
  static void stop() throws SQLException {
    connection.close();
    cluster.close();
  }

  /** The semicolon stands for the next level; each level keeps the value 1. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "ABS(;)",
        ";+0",
        "; = 1",
        "CASE WHEN a THEN ; END",
        "(0 OR ;)",
        "CONCAT(;)+0",
        "COALESCE(;, 2)"
      })
  void theDeepestExpressionThatPlansAlsoRuns(String template) throws SQLException {
    String[] around = template.split(";", -1);
    for (int depth = 200; ; depth--) {
      String nested = around[0].repeat(depth) + "a" + around[1].repeat(depth);
      try {
        assertThat(number("SELECT SUM(%1$s) FROM t WHERE %1$s GROUP BY %1$s".formatted(nested)))
            .isEqualTo(2);
        assertThat(depth).isGreaterThan(50);
        return;
      } catch (SQLException refused) {
        assertThat(refused.getErrorCode()).as(refused.getMessage()).isEqualTo(NESTING_TOO_DEEP);
      }
    }
  }

  @Test
  void longListsAndChainsRun() throws SQLException {
    assertThat(number("SELECT COUNT(*) FROM t WHERE a IN (" + numbered("", ",", 100_000) + ")"))
        .isEqualTo(2);
    assertThat(number("SELECT COUNT(*) FROM t WHERE " + numbered("a = ", " OR ", 100_000)))
        .isEqualTo(2);
    assertThat(number("SELECT COUNT(*) FROM t WHERE " + numbered("a > -", " AND ", 100_000)))
        .isEqualTo(2);
  }

  @Test
  void aLongInsertTakesExpressionsAmongItsLiterals() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE mixed (id INT, made DATETIME, weight INT)");
      statement.execute("SET @weight = 3");
      statement.execute(
          "INSERT INTO mixed VALUES "
              + numbered("(", ", NOW(), @weight),", 100_000)
              + ", NOW(), (SELECT COUNT(*) FROM t) * 5)");
    }
    assertThat(number("SELECT COUNT(DISTINCT id) FROM mixed")).isEqualTo(100_000);
    assertThat(number("SELECT COUNT(DISTINCT made) FROM mixed")).isEqualTo(1);
    assertThat(number("SELECT SUM(weight) FROM mixed")).isEqualTo(99_999 * 3 + 10);
  }

  private static String numbered(String prefix, String separator, int count) {
    return IntStream.range(0, count)
        .mapToObj(number -> prefix + number)
        .collect(Collectors.joining(separator));
  }

  private static long number(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      assertThat(rows.next()).isTrue();
      return rows.getLong(1);
    }
  }
}
