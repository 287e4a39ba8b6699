package io.teraleaf.server.session;

import static io.teraleaf.server.Jdbc.assertFails;
import static io.teraleaf.server.Jdbc.column;
import static io.teraleaf.server.Jdbc.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.prometheus.client.CollectorRegistry;
import io.teraleaf.server.TestCluster;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What needs a real driver, or several connections, and so does not fit a SQL file. */
class ClientSessionTest extends SessionFixture {
  @Test
  void onlyRootMayLogIn() {
    String url = "jdbc:%s://127.0.0.1:%d/".formatted(driver, cluster.aggregator().mysqlPort());
    assertFails(1045, () -> DriverManager.getConnection(url, "root", ""));
    assertFails(1045, () -> DriverManager.getConnection(url, "admin", TestCluster.ROOT_PASSWORD));
    assertFails(1049, () -> cluster.connect(driver, "absent"));
  }

  @Test
  void othersSeeATransactionOnlyOnceItCommits() throws SQLException {
    first.setAutoCommit(false);
    execute(first, "INSERT INTO t (n) VALUES (1)");
    first.rollback();
    execute(first, "INSERT INTO t (n) VALUES (2)");
    assertThat(numbers(first)).containsExactly("2");
    assertThat(numbers(second)).isEmpty();
    first.commit();
    assertThat(numbers(second)).containsExactly("2");
  }

  @Test
  void isolationDecidesWhatALaterReadSees() throws SQLException {
    first.setAutoCommit(false);
    assertThat(first.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
    assertThat(numbers(first)).isEmpty();
    execute(second, "INSERT INTO t (n) VALUES (1)");
    assertThat(numbers(first)).containsExactly("1");
    first.commit();

    first.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    assertThat(numbers(first)).containsExactly("1");
    execute(second, "INSERT INTO t (n) VALUES (2)");
    assertThat(numbers(first)).containsExactly("1");
  }

  @Test
  void aLostConnectionRollsBack() throws SQLException {
    execute(first, "BEGIN");
    execute(first, "INSERT INTO t (n) VALUES (1)");
    first.abort(Runnable::run);
    await().until(() -> metric("teraleaf_connections") == 1);
    assertThat(numbers(second)).isEmpty();
  }

  @Test
  void aRestartKeepsWhatWasCommittedAndNothingElse() throws SQLException {
    execute(first, "INSERT INTO t (n) VALUES (1)");
    execute(first, "BEGIN");
    execute(first, "INSERT INTO t (n) VALUES (2)");
    cluster.restart();
    try (Connection again = cluster.connect(driver, "shop")) {
      assertThat(numbers(again)).containsExactly("1");
    }
  }

  @Test
  void everyByteReachesABlob() throws SQLException {
    byte[] bytes = new byte[4096];
    new Random(1).nextBytes(bytes);
    try (PreparedStatement insert = first.prepareStatement("INSERT INTO t VALUES (1, ?)")) {
      insert.setBytes(1, bytes);
      assertThat(insert.executeUpdate()).isEqualTo(1);
    }
    try (Statement statement = second.createStatement()) {
      ResultSet rows = statement.executeQuery("SELECT data FROM t");
      assertThat(rows.next()).isTrue();
      assertThat(rows.getObject(1)).isNotInstanceOf(String.class);
      assertThat(rows.getBytes(1)).isEqualTo(bytes);
    }
  }

  @Test
  void driversCanLimitRows() throws SQLException {
    execute(first, "INSERT INTO t (n) VALUES (1), (2), (3)");
    try (Statement statement = first.createStatement()) {
      statement.setMaxRows(2);
      assertThat(firstCells(statement.executeQuery("SELECT n FROM t ORDER BY n")))
          .containsExactly("1", "2");
    }
  }

  @Test
  void driversFetchWarnings() throws SQLException {
    try (Statement statement = first.createStatement()) {
      statement.execute("DROP TABLE IF EXISTS absent");
      assertThat(statement.getWarnings().getMessage()).isEqualTo("Unknown table 'shop.absent'");
    }
  }

  @Test
  void aProfileBelongsToItsConnection() throws SQLException {
    execute(first, "INSERT INTO t (n) VALUES (1), (2)");
    assertThat(column(first, "PROFILE SELECT SUM(n) FROM t")).containsExactly("3");
    assertThat(column(first, "SHOW PROFILE")).anyMatch(line -> line.contains("Scan"));
    assertThat(column(first, "SHOW PROFILE JSON")).singleElement().asString().startsWith("{");
    assertThat(column(second, "SHOW PROFILE")).isEmpty();

    execute(second, "PROFILE INSERT INTO t (n) SELECT n FROM t");
    assertThat(column(second, "SHOW PROFILE")).anyMatch(line -> line.contains("Scan"));
    assertThat(numbers(first)).hasSize(4);
  }

  @Test
  void userVariablesAreLimited() throws SQLException {
    for (int from = 0; from < 4096; from += 256) {
      execute(
          second,
          IntStream.range(from, from + 256)
              .mapToObj(index -> "@v" + index + " = 1")
              .collect(Collectors.joining(", ", "SET ", "")));
    }
    assertFails(3170, () -> execute(second, "SET @surplus = 1"));
  }

  @Test
  void rowstoresAreChargedToTheirBudget() throws SQLException {
    DoubleSupplier used =
        () ->
            cluster
                .aggregator()
                .metrics()
                .getSampleValue(
                    "teraleaf_memory_used_bytes",
                    new String[] {"budget"},
                    new String[] {"rowstore"});
    execute(first, "CREATE ROWSTORE TABLE r (id INT PRIMARY KEY, body TEXT)");
    execute(first, "INSERT INTO r VALUES (1, REPEAT('x', 50000))");
    assertThat(used.getAsDouble() >= 50_000).as("held by the aggregator").isEqualTo(leaves == 0);
    execute(first, "DROP TABLE r");
    await().until(() -> used.getAsDouble() == 0);
  }

  @Test
  void metricsFollowTheStatements() throws SQLException {
    execute(first, "INSERT INTO t (n) VALUES (1), (2)");
    assertFails(1048, () -> execute(first, "INSERT INTO t (n) VALUES (NULL)"));
    CollectorRegistry metrics = cluster.aggregator().metrics();
    for (String outcome : List.of("ok", "error")) {
      assertThat(
              metrics.getSampleValue(
                  "teraleaf_statements_total",
                  new String[] {"kind", "outcome"},
                  new String[] {"insert", outcome}))
          .isEqualTo(1);
    }
    assertThat(metric("teraleaf_rows_written_total")).isEqualTo(2);
    assertThat(metric("teraleaf_connections")).isEqualTo(2);
    assertThat(Collections.list(metrics.metricFamilySamples()))
        .allMatch(family -> family.name.startsWith("teraleaf_"));
    assertThat(column(first, "SHOW LEAVES")).hasSize(Math.max(1, leaves));
  }
}
