package io.teraleaf.server.session;

import static io.teraleaf.server.Jdbc.column;
import static io.teraleaf.server.Jdbc.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.teraleaf.server.TestCluster;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What SQL files cannot show of procedures and temporary tables. One cluster serves all. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ProceduresTest {
  private TestCluster cluster;
  private Connection admin;

  @BeforeAll
  void start(@TempDir Path folder) throws SQLException {
    cluster = TestCluster.single(folder);
    admin = cluster.connect("mysql", "?allowMultiQueries=true");
    execute(
        admin,
        """
        CREATE DATABASE shop; USE shop;
        CREATE TABLE t (n INT PRIMARY KEY);
        INSERT INTO t VALUES (1), (2);
        CREATE PROCEDURE report(a INT, INOUT b DECIMAL(5,2), OUT c VARCHAR(9))
        BEGIN
          SELECT n FROM t ORDER BY n;
          SET b = b + a, c = 'done;';
          IF a > 0 THEN SELECT n FROM t WHERE n < 0; SELECT c; END IF;
        END;
        CREATE PROCEDURE spin()
        BEGIN
          DECLARE CONTINUE HANDLER FOR SQLEXCEPTION BEGIN END;
          START TRANSACTION;
          INSERT INTO t VALUES (3);
          endless: LOOP ITERATE endless; END LOOP;
        END;
        """);
  }

  @AfterAll
  void stop() throws SQLException {
    try (var _ = cluster) {
      admin.close();
    }
  }

  private static List<List<String>> results(Statement statement, boolean first)
      throws SQLException {
    List<List<String>> results = new ArrayList<>();
    for (boolean rows = first;
        rows || statement.getUpdateCount() >= 0;
        rows = statement.getMoreResults()) {
      if (rows) {
        results.add(SessionFixture.firstCells(statement.getResultSet()));
      }
    }
    return results;
  }

  @ParameterizedTest
  @CsvSource({"mysql, false", "mysql, true", "mariadb, true"})
  void driversGetAllResultsAndOutputs(String driver, boolean prepared) throws SQLException {
    try (Connection connection = cluster.connect(driver, "shop?useServerPrepStmts=" + prepared);
        CallableStatement call = connection.prepareCall("{call report(?, ?, ?)}")) {
      call.setInt("a", 2);
      call.setBigDecimal(2, new BigDecimal("1.5"));
      call.registerOutParameter(2, Types.DECIMAL);
      call.registerOutParameter(3, Types.VARCHAR);
      assertThat(results(call, call.execute()))
          .containsExactly(List.of("1", "2"), List.of(), List.of("done;"));
      assertThat(call.getBigDecimal(2)).isEqualTo("3.50");
      assertThat(call.getString(3)).isEqualTo("done;");
    }
  }

  @Test
  void aResultThatFailsHalfwayIsEndedBeforeTheNext() throws SQLException {
    execute(
        admin,
        """
        CREATE PROCEDURE broken()
        BEGIN
          DECLARE CONTINUE HANDLER FOR 1690 SELECT 'handled';
          SELECT n FROM t WHERE n = 1 UNION ALL SELECT n + 9223372036854775807 FROM t;
        END\
        """);
    try (Statement statement = admin.createStatement()) {
      assertThat(results(statement, statement.execute("CALL broken; SELECT 'next'")))
          .containsExactly(List.of("1"), List.of("handled"), List.of("next"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"KILL QUERY ", "KILL "})
  void killEndsAnEndlessLoop(String kill) throws Exception {
    try (Connection looping = cluster.connect("mysql", "shop")) {
      String id = column(looping, "SELECT CONNECTION_ID()").getFirst();
      String running = "SELECT id FROM information_schema.processlist WHERE info = 'CALL spin'";
      var outcome = new FutureTask<>(() -> catchThrowable(() -> execute(looping, "CALL spin")));
      Thread.startVirtualThread(outcome);
      await().until(() -> column(admin, running).contains(id));
      execute(admin, kill + id);
      assertThat(outcome.get()).isInstanceOf(SQLException.class);
      await().until(() -> column(admin, running).isEmpty());
    }
    assertThat(column(admin, "SELECT COUNT(*) FROM t")).containsExactly("2");
  }

  @Test
  void aTemporaryTableGoesWithItsConnection() throws SQLException {
    double before = rowstoreBytes();
    try (Connection connection = cluster.connect("mysql", "shop")) {
      execute(connection, "CREATE ROWSTORE TEMPORARY TABLE kept SELECT REPEAT('x', 1000) AS text");
      assertThat(rowstoreBytes()).isGreaterThan(before);
    }
    await().until(() -> rowstoreBytes() == before);
  }

  private double rowstoreBytes() {
    return cluster
        .aggregator()
        .metrics()
        .getSampleValue(
            "teraleaf_memory_used_bytes", new String[] {"budget"}, new String[] {"rowstore"});
  }

  @Test
  void theManualsProcedureTimesTheQuery() throws IOException, SQLException {
    Matcher example =
        Pattern.compile("(?s)## Timing a query.*?DELIMITER //(.*?)//\nDELIMITER ;\n(.*?)```")
            .matcher(Files.readString(Path.of("../../docs/procedures.md")));
    assertThat(example.find()).isTrue();
    execute(
        admin,
        "CREATE TABLE trade (stock_symbol CHAR(5)); INSERT INTO trade VALUES ('A'), ('B'), ('B')");
    execute(admin, example.group(1));
    try (Statement statement = admin.createStatement()) {
      assertThat(statement.execute(example.group(2))).isTrue();
      ResultSet row = statement.getResultSet();
      assertThat(row.next()).isTrue();
      assertThat(row.getInt("runs")).isEqualTo(100);
      assertThat(row.getString("most_traded")).isEqualTo("B");
      assertThat(row.getDouble("ms_per_run")).isPositive();
    }
  }
}
