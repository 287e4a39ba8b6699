package io.teraleaf.server.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.server.TestCluster;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Two connections to a database {@code shop} with a table {@code t}, on a cluster of their own. */
@ParameterizedClass
@CsvSource({"mysql, 0", "mariadb, 2"})
abstract class SessionFixture {
  @Parameter(0)
  String driver;

  @Parameter(1)
  int leaves;

  TestCluster cluster;
  Connection first;
  Connection second;

  /** The query part of both connections' URL. */
  String options() {
    return "";
  }

  @BeforeEach
  void start(@TempDir Path folder) throws SQLException {
    cluster = TestCluster.withLeaves(folder, leaves);
    first = cluster.connect(driver, options());
    execute(first, "CREATE DATABASE shop");
    first.setCatalog("shop");
    execute(first, "CREATE TABLE t (n INT NOT NULL, data BLOB)");
    second = cluster.connect(driver, "shop" + options());
  }

  @AfterEach
  void stop() throws SQLException {
    try (var _ = cluster) {
      first.close();
      second.close();
    }
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  static List<String> column(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      // Connector/J's executeQuery refuses statements that it does not know, such as PROFILE.
      statement.execute(sql);
      return column(statement.getResultSet());
    }
  }

  static List<String> column(ResultSet rows) throws SQLException {
    List<String> values = new ArrayList<>();
    while (rows.next()) {
      values.add(rows.getString(1));
    }
    return values;
  }

  static List<String> numbers(Connection connection) throws SQLException {
    return column(connection, "SELECT n FROM t ORDER BY n");
  }

  static void assertFails(int code, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            SQLException.class, error -> assertThat(error.getErrorCode()).isEqualTo(code));
  }

  double metric(String name) {
    return cluster.aggregator().metrics().getSampleValue(name);
  }
}
