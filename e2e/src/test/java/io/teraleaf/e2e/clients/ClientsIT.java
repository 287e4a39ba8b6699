package io.teraleaf.e2e.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.e2e.harness.Installation;
import io.teraleaf.e2e.harness.Program;
import io.teraleaf.e2e.harness.Tool;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.NodeProcess;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real clients, with their default settings, against a node with and without a password. */
@ParameterizedClass(name = "password \"{0}\"")
@ValueSource(strings = {"", "open sesame!"})
class ClientsIT {
  private static NodeProcess node;

  private final String password;

  ClientsIT(String password) {
    this.password = password;
  }

  @BeforeParameterizedClassInvocation
  static void startNode(String password, @TempDir Path folder) throws Exception {
    NodeCommand command = Installation.node(folder.resolve("node"));
    node =
        NodeProcess.start(
            password.isEmpty()
                ? command
                : command.withVariable("TERALEAF_ROOT_PASSWORD", password));
  }

  @AfterParameterizedClassInvocation
  static void stopNode() {
    node.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "MYSQL"})
  void commandLineClientLoadsAndQueries(Tool client, @TempDir Path folder) throws Exception {
    Files.writeString(
        folder.resolve("cities.csv"), "name,population\n\"Zürich, ZH\",443037\nBern,\\N\n");
    String script =
        """
        CREATE DATABASE %1$s_cli;
        USE %1$s_cli;
        CREATE TABLE city (name VARCHAR(100), population INT);
        LOAD DATA LOCAL INFILE 'cities.csv' INTO TABLE city
          FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"' IGNORE 1 LINES;
        INSERT INTO city VALUES ('Genève', 206635);
        SHOW TABLES;
        SELECT name, population FROM city ORDER BY population DESC;
        SELECT COUNT(*) FROM city WHERE name = 'GENEVE';
        """
            .formatted(client);
    assertThat(
            logIn(client, password).with("--local-infile=1").in(folder).withInput(script).succeed())
        .isEqualTo("city\nZürich, ZH\t443037\nGenève\t206635\nBern\tNULL\n1\n");
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "MYSQL"})
  void commandLineClientShowsStatusAndErrors(Tool client) throws Exception {
    Program.Exit exit =
        logIn(client, password)
            .with("--loose-commands")
            .withInput("status\nSELECT * FROM absent.t;\n")
            .run();
    assertThat(exit.output()).contains("root@", "utf8mb4", "Uptime");
    assertThat(exit.errors()).containsPattern("ERROR 1(049|146) \\(42").contains("absent");
    assertThat(exit.status()).isOne();
  }

  @ParameterizedTest
  @CsvSource({
    "MARIADB, mysql_native_password",
    "MARIADB, caching_sha2_password",
    "MYSQL, caching_sha2_password"
  })
  void commandLineClientChoosesItsPlugin(Tool client, String plugin) throws Exception {
    String choice = "--default-auth=" + plugin;
    assertThat(logIn(client, password).with(choice, "-e", "SELECT 6 * 7").succeed())
        .isEqualTo("42\n");
    Program.Exit refused = logIn(client, "wrong").with(choice, "-e", "SELECT 6 * 7").run();
    assertThat(refused.errors()).contains("ERROR 1045 (28000)");
    assertThat(refused.output()).isEmpty();
  }

  @Test
  void pyMySqlCommitsAndRollsBack() throws Exception {
    Path script = Path.of(ClientsIT.class.getResource("pymysql_check.py").toURI());
    String output =
        Program.of(Tool.PYMYSQL.require(), script.toString(), "" + node.port("mysql"), password)
            .succeed();
    assertThat(output).isEqualTo("all checks passed\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void jdbcDriverRoundTripsValuesInTransactions(String driver) throws SQLException {
    List<Object> row =
        List.of(
            Long.MIN_VALUE,
            "it's \"naïve\" \\ 😀",
            new BigDecimal("-12345678901234.5678"),
            0.1,
            LocalDateTime.of(2024, 2, 29, 23, 59, 59, 999_999_000));
    try (Connection connection = DriverManager.getConnection(url(driver), "root", password)) {
      Sql.execute(connection, "CREATE DATABASE " + driver + "_jdbc");
      connection.setCatalog(driver + "_jdbc");
      Sql.execute(
          connection,
          "CREATE TABLE t (a BIGINT, b VARCHAR(40), c DECIMAL(18,4), d DOUBLE, e DATETIME(6))");
      connection.setAutoCommit(false);
      insert(connection, row);
      connection.rollback();
      insert(connection, row);
      connection.commit();
      assertThat(connection.isValid(10)).isTrue();
      try (PreparedStatement select = connection.prepareStatement("SELECT * FROM t");
          ResultSet result = select.executeQuery()) {
        assertThat(result.next()).isTrue();
        for (int i = 0; i < row.size(); i++) {
          assertThat(result.getObject(i + 1, row.get(i).getClass())).isEqualTo(row.get(i));
        }
        assertThat(result.next()).isFalse();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "mysql, ''",
    "mysql, ?defaultAuthenticationPlugin=caching_sha2_password",
    "mysql, ?defaultAuthenticationPlugin=mysql_native_password&disabledAuthenticationPlugins=caching_sha2_password",
    "mariadb, ''"
  })
  void jdbcDriverNeedsTheRightPassword(String driver, String options) throws SQLException {
    String url = url(driver) + options;
    try (Connection connection = DriverManager.getConnection(url, "root", password)) {
      assertThat(Sql.value(connection, "SELECT 6 * 7")).isEqualTo("42");
    }
    assertThatThrownBy(() -> DriverManager.getConnection(url, "root", "wrong").close())
        .isInstanceOfSatisfying(
            SQLException.class, refusal -> assertThat(refusal.getErrorCode()).isEqualTo(1045));
  }

  private static void insert(Connection connection, List<Object> row) throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?, ?)")) {
      for (int i = 0; i < row.size(); i++) {
        insert.setObject(i + 1, row.get(i));
      }
      assertThat(insert.executeUpdate()).isOne();
    }
  }

  private static String url(String driver) {
    return "jdbc:" + driver + "://" + NodeCommand.LOOPBACK + ":" + node.port("mysql") + "/";
  }

  private static Program logIn(Tool client, String password) throws Exception {
    Program program = client.clientOf(node).withVariable("LC_ALL", "C.UTF-8");
    return password.isEmpty() ? program : program.with("--password=" + password);
  }
}
