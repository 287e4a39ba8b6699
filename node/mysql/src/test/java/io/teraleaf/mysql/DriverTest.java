package io.teraleaf.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** MySQL's driver logs in by SHA-2 and MariaDB's by the native plugin, after a switch. */
@ParameterizedClass
@ValueSource(strings = {"mysql", "mariadb"})
class DriverTest extends ListenerFixture {
  private static final int FULL_FRAME = 0xFF_FFFF;

  private final String driver;

  DriverTest(String driver) {
    this.driver = driver;
  }

  private Connection connect(String user, String password, String database) throws SQLException {
    String url = "jdbc:%s://%s:%d/%s".formatted(driver, HOST, listener.port(), database);
    return DriverManager.getConnection(
        url + "?allowLoadLocalInfile=true&useServerPrepStmts=true", user, password);
  }

  private Connection connect() throws SQLException {
    return connect("root", FakeBackend.PASSWORD, "");
  }

  private static ResultSet firstRow(Connection connection, String sql) throws SQLException {
    ResultSet rows = connection.createStatement().executeQuery("select " + sql);
    assertThat(rows.next()).isTrue();
    return rows;
  }

  private static void assertFails(int code, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            SQLException.class, error -> assertThat(error.getErrorCode()).isEqualTo(code));
  }

  @Test
  void logsInWithPasswordAndDatabase() throws SQLException {
    try (Connection connection = connect("root", FakeBackend.PASSWORD, "shop")) {
      assertThat(firstRow(connection, "whoami").getString(1)).isEqualTo("root/shop");
      assertThat(connection.getMetaData().getDatabaseProductVersion()).isEqualTo("8.4.0-Teraleaf");
      assertThat(connection.isValid(5)).isTrue();
    }
  }

  @Test
  void logsInWithEmptyPassword() throws SQLException {
    try (Connection connection = connect("guest", "", "")) {
      assertThat(firstRow(connection, "whoami").getString(1)).isEqualTo("guest/null");
    }
  }

  @Test
  void refusesWrongCredentialsAndUnknownDatabases() {
    assertFails(1045, () -> connect("root", "wrong", ""));
    assertFails(1045, () -> connect("root", "", ""));
    assertFails(1045, () -> connect("guest", "any", ""));
    assertFails(1045, () -> connect("nobody", "", ""));
    assertFails(1049, () -> connect("guest", "", "missing"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void describesColumnsSoThatDriversChooseTheRightTypes(boolean binary) throws SQLException {
    try (Connection connection = connect()) {
      ResultSet row =
          binary
              ? connection.prepareStatement("select types").executeQuery()
              : connection.createStatement().executeQuery("select types");
      assertThat(backend.openStatements).hasValue(binary ? 1 : 0);
      assertThat(row.next()).isTrue();
      assertThat(row.getObject("alias")).isEqualTo(-7);
      assertThat(row.getObject("flag")).isEqualTo(true);
      assertThat(row.getObject("huge")).isEqualTo(new BigInteger("18446744073709551615"));
      assertThat(row.getObject("price")).isEqualTo(new BigDecimal("12.3400"));
      assertThat(row.getObject("ratio")).isEqualTo(0.5);
      assertThat(row.getObject("name")).isEqualTo("Zoë 🍃");
      assertThat(row.getObject("day", LocalDate.class)).isEqualTo("1970-01-02");
      assertThat(row.getObject("moment", LocalDateTime.class))
          .isEqualTo("1970-01-01T00:00:01.000001");
      assertThat(row.getObject("absent")).isNull();

      ResultSetMetaData columns = row.getMetaData();
      assertThat(columns.getColumnName(1)).isEqualTo("id");
      assertThat(columns.getTableName(1)).isEqualTo("t");
      assertThat(columns.isNullable(1)).isEqualTo(ResultSetMetaData.columnNoNulls);
      assertThat(columns.isAutoIncrement(1)).isTrue();
      assertThat(columns.getPrecision(4)).isEqualTo(18);
      assertThat(columns.getScale(4)).isEqualTo(4);
      assertThat(columns.getColumnType(6)).isEqualTo(Types.VARCHAR);
      assertThat(columns.getPrecision(6)).isEqualTo(10);
    }
  }

  @Test
  void splitsRowsAroundTheFrameLimit() throws SQLException {
    try (Connection connection = connect()) {
      for (int length : new int[] {250, 251, 1 << 16, FULL_FRAME - 5, FULL_FRAME - 4, 1 << 24}) {
        byte[] value = firstRow(connection, "zeros " + length).getBytes(1);
        assertThat(Arrays.mismatch(value, new byte[length])).isEqualTo(-1);
      }
    }
  }

  @Test
  void joinsStatementsAroundTheFrameLimit() throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      for (int length = FULL_FRAME - 2; length <= FULL_FRAME; length++) {
        assertThat(statement.executeUpdate("length " + "x".repeat(length - 7))).isEqualTo(length);
      }
    }
  }

  @Test
  void streamsLongResults() throws SQLException {
    try (Connection connection = connect()) {
      ResultSet rows = firstRow(connection, "batches 50");
      long sum = 0;
      while (rows.next()) {
        sum += rows.getLong(1);
      }
      assertThat(sum).isEqualTo(50L * 4095 * 4096 / 2);
    }
  }

  @Test
  void survivesFailedStatements() throws SQLException {
    try (Connection connection = connect()) {
      assertFails(1690, () -> firstRow(connection, "fail-after 0"));
      assertFails(1690, () -> firstRow(connection, "fail-after 20"));
      assertFails(1436, () -> firstRow(connection, "overflow"));
      assertFails(1105, () -> firstRow(connection, "bug"));
      assertThat(firstRow(connection, "echo alive").getString(1)).isEqualTo("alive");
    }
  }

  @Test
  void readsLocalFilesAndDrainsRejectedOnes(@TempDir Path folder) throws Exception {
    Path file = Files.write(folder.resolve("rows.csv"), new byte[20 << 20]);
    Path empty = Files.write(folder.resolve("empty.csv"), new byte[0]);
    String load = "load data local infile '%s'";
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      assertThat(statement.executeUpdate(load.formatted(file))).isEqualTo(20 << 20);
      assertFails(1261, () -> statement.executeUpdate(load.formatted(file) + " rejected"));
      assertThat(statement.executeUpdate(load.formatted(empty))).isZero();
    }
  }
}
