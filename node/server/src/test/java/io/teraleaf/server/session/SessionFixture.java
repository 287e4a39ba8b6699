package io.teraleaf.server.session;

import static io.teraleaf.server.Jdbc.column;
import static io.teraleaf.server.Jdbc.execute;

import io.teraleaf.server.TestCluster;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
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

  static List<String> firstCells(ResultSet rows) throws SQLException {
    List<String> values = new ArrayList<>();
    while (rows.next()) {
      values.add(rows.getString(1));
    }
    return values;
  }

  static List<String> numbers(Connection connection) throws SQLException {
    return column(connection, "SELECT n FROM t ORDER BY n");
  }

  double metric(String name) {
    return cluster.aggregator().metrics().getSampleValue(name);
  }
}
