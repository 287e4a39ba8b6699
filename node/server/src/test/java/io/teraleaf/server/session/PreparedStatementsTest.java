package io.teraleaf.server.session;

import static io.teraleaf.server.Jdbc.assertFails;
import static io.teraleaf.server.Jdbc.column;
import static io.teraleaf.server.Jdbc.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Prepared statements, batches and multi-statements, as the drivers send them. */
class PreparedStatementsTest extends SessionFixture {
  private record Sample(String type, Object value) {}

  @Override
  String options() {
    return "?useServerPrepStmts=true&emulateUnsupportedPstmts=false&cachePrepStmts=false";
  }

  @Test
  void aValueOfEachTypeIsStoredFoundAndReadBack() throws SQLException {
    List<Sample> samples =
        List.of(
            new Sample("BOOLEAN", true),
            new Sample("TINYINT", Byte.MIN_VALUE),
            new Sample("SMALLINT", Short.MIN_VALUE),
            new Sample("MEDIUMINT", -8_388_608),
            new Sample("INT UNSIGNED", 4_294_967_295L),
            new Sample("BIGINT", Long.MIN_VALUE),
            new Sample("BIGINT UNSIGNED", new BigDecimal("18446744073709551615")),
            new Sample("FLOAT", 1.5f),
            new Sample("DOUBLE", -1e300),
            new Sample("DECIMAL(6,2)", new BigDecimal("-1234.50")),
            new Sample("DECIMAL(40,10)", new BigDecimal("1".repeat(30) + ".0000000001")),
            new Sample("CHAR(8)", "it's ?"),
            new Sample("TEXT", "Zoë 🍃\\"),
            new Sample("VARBINARY(4)", new byte[] {0, -1, '\''}),
            new Sample("ENUM('a','b')", "b"),
            new Sample("SET('a','b')", "a,b"),
            new Sample("YEAR", 2024),
            new Sample("BIT", true),
            new Sample("BIT(12)", 0xABCL),
            new Sample("DATE", LocalDate.of(1969, 12, 31)),
            new Sample("TIME(6)", LocalTime.of(23, 59, 59, 1000)),
            new Sample("DATETIME(6)", LocalDateTime.of(1900, 2, 28, 0, 0, 0, 999_999_000)),
            new Sample("TIMESTAMP", LocalDateTime.of(2024, 2, 29, 12, 0)));
    for (Sample sample : samples) {
      execute(first, "DROP TABLE t");
      execute(first, "CREATE TABLE t (v " + sample.type() + ")");
      try (var insert = first.prepareStatement("INSERT INTO t VALUES (?)");
          var select = first.prepareStatement("SELECT v FROM t WHERE v <=> ?")) {

        for (Object value : Arrays.asList(sample.value(), null)) {
          insert.setObject(1, value);
          assertThat(insert.executeUpdate()).isEqualTo(1);
          select.setObject(1, value);
          ResultSet rows = select.executeQuery();
          assertThat(rows.next()).as(sample.type()).isTrue();
          Object read = value == null ? rows.getObject(1) : rows.getObject(1, value.getClass());
          assertThat(read).as(sample.type()).isEqualTo(value);
          assertThat(rows.next()).isFalse();
        }
      }
    }
  }

  @Test
  void jsonArrivesAsText() throws SQLException {
    execute(first, "CREATE TABLE docs (doc JSON)");
    try (var insert = first.prepareStatement("INSERT INTO docs VALUES (?)");
        var select =
            first.prepareStatement("SELECT doc FROM docs WHERE JSON_EXTRACT(doc, ?) = ?")) {
      insert.setString(1, "{\"name\":\"Zoë\"}");
      insert.executeUpdate();
      select.setString(1, "$.name");
      select.setString(2, "Zoë");
      assertThat(firstCells(select.executeQuery())).containsExactly("{\"name\": \"Zoë\"}");
    }
    assertThat(column(first, "SELECT doc FROM docs")).containsExactly("{\"name\": \"Zoë\"}");
  }

  @Test
  void aStreamArrivesAsLongData() throws SQLException {
    byte[] bytes = new byte[60_000];
    new Random(1).nextBytes(bytes);
    try (var insert = first.prepareStatement("INSERT INTO t VALUES (1, ?)");
        var select = first.prepareStatement("SELECT data FROM t")) {
      insert.setBinaryStream(1, new ByteArrayInputStream(bytes));
      insert.executeUpdate();
      ResultSet rows = select.executeQuery();
      assertThat(rows.next()).isTrue();
      assertThat(rows.getBytes(1)).isEqualTo(bytes);
    }
  }

  @Test
  void aStatementFollowsItsTableAndIsCountedUntilItsConnectionEnds() throws SQLException {
    execute(first, "INSERT INTO t (n) VALUES (1), (2), (3)");
    var select = second.prepareStatement("SELECT n FROM t ORDER BY n LIMIT ?");
    select.setInt(1, 2);
    assertThat(firstCells(select.executeQuery())).containsExactly("1", "2");
    execute(first, "DROP TABLE t");
    assertFails(1146, select::executeQuery);
    execute(first, "CREATE TABLE t (n TEXT)");
    execute(first, "INSERT INTO t VALUES ('a')");
    assertThat(firstCells(select.executeQuery())).containsExactly("a");

    assertThat(metric("teraleaf_prepared_statements")).isEqualTo(1);
    second.abort(Runnable::run);
    await().until(() -> metric("teraleaf_prepared_statements") == 0);
    assertFails(1054, () -> first.prepareStatement("SELECT absent FROM t").executeQuery());
    assertThat(metric("teraleaf_prepared_statements")).isZero();
  }

  @Test
  void aListingCanBePreparedAndACursorAskedFor() throws SQLException {
    execute(first, "INSERT INTO t (n) VALUES (1), (2), (3)");
    try (Connection connection =
            cluster.connect(driver, "shop" + options() + "&useCursorFetch=true");
        var select = connection.prepareStatement("SELECT n FROM t WHERE n > ? ORDER BY n");
        var leafList = connection.prepareStatement("SHOW LEAVES")) {
      select.setFetchSize(1);
      select.setInt(1, 3);
      assertThat(firstCells(select.executeQuery())).isEmpty();
      select.setInt(1, 1);
      assertThat(firstCells(select.executeQuery())).containsExactly("2", "3");
      assertThat(firstCells(leafList.executeQuery())).hasSize(Math.max(1, leaves));
    }
  }

  @Test
  void batchesGiveTheirGeneratedKeys() throws SQLException {
    execute(first, "CREATE TABLE ids (id BIGINT AUTO_INCREMENT PRIMARY KEY, n INT UNIQUE)");
    int next = 0;
    for (String options : List.of("", options(), options() + "&rewriteBatchedStatements=true")) {
      try (Connection connection = cluster.connect(driver, "shop" + options);
          var insert =
              connection.prepareStatement(
                  "INSERT INTO ids (n) VALUES (?)", Statement.RETURN_GENERATED_KEYS)) {
        String stored = "SELECT id FROM ids WHERE n >= " + next + " ORDER BY n";
        for (int i = 0; i < 5; i++) {
          insert.setInt(1, next++);
          insert.addBatch();
        }
        insert.executeBatch();
        assertThat(firstCells(insert.getGeneratedKeys()))
            .hasSize(5)
            .isEqualTo(column(first, stored));
      }
    }
    try (Statement statement = first.createStatement()) {
      ResultSetMetaData columns = statement.executeQuery("SELECT * FROM ids").getMetaData();
      assertThat(columns.isAutoIncrement(1)).isTrue();
      assertThat(columns.isAutoIncrement(2)).isFalse();
    }
  }

  @Test
  void theClientChoosesBetweenMatchedAndChangedRows() throws SQLException {
    execute(first, "INSERT INTO t (n) VALUES (1), (2)");
    try (Connection changed = cluster.connect(driver, "shop?useAffectedRows=true")) {
      assertThat(changed.createStatement().executeUpdate("UPDATE t SET n = 2")).isEqualTo(1);
      assertThat(first.createStatement().executeUpdate("UPDATE t SET n = 2")).isEqualTo(2);
      assertThat(column(first, "SELECT ROW_COUNT()")).containsExactly("2");
    }
  }

  @Test
  void severalStatementsRunInOrderUntilOneFails() throws SQLException {
    String two = "INSERT INTO t (n, data) VALUES (1, ';'); SELECT n FROM t; -- the end";
    assertFails(1064, () -> execute(first, two));
    try (Connection connection = cluster.connect(driver, "shop?allowMultiQueries=true");
        Statement statement = connection.createStatement()) {
      assertThat(statement.execute(two)).isFalse();
      assertThat(statement.getUpdateCount()).isEqualTo(1);
      assertThat(statement.getMoreResults()).isTrue();
      assertThat(firstCells(statement.getResultSet())).containsExactly("1");
      assertThat(statement.getMoreResults()).isFalse();
      assertFails(1064, () -> statement.execute("INSERT INTO t (n) VALUES (2); SELEC; TRUNCATE t"));
    }
    try (Connection connection = cluster.connect(driver, "shop?rewriteBatchedStatements=true");
        Statement batch = connection.createStatement()) {
      for (int n = 3; n <= 7; n++) {
        batch.addBatch("INSERT INTO t (n) VALUES (" + n + ")");
      }
      assertThat(batch.executeBatch()).containsExactly(1, 1, 1, 1, 1);
    }
    assertThat(numbers(first)).containsExactly("1", "2", "3", "4", "5", "6", "7");
  }
}
