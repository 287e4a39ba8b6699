package io.teraleaf.server.account;

import static io.teraleaf.server.Jdbc.assertFails;
import static io.teraleaf.server.Jdbc.execute;
import static io.teraleaf.server.Jdbc.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.mysql.cj.jdbc.JdbcConnection;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.server.MemoryDir;
import io.teraleaf.server.TestCluster;
import io.teraleaf.server.config.ClientTlsFiles;
import io.teraleaf.server.node.Node;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Accounts on two aggregators: one that offers TLS and one that requires it. */
class AccountsTest {
  @MemoryDir static Path folder;

  private static TestCluster cluster;
  private static Node offering;
  private static Node requiring;
  private static Connection root;

  @BeforeAll
  static void start() throws Exception {
    TestCertificate.valid(Duration.ofDays(1)).writeTo(folder.resolve("crt"), folder.resolve("key"));
    cluster = TestCluster.single(folder);
    try (Connection early = cluster.connect()) {
      execute(early, "CREATE USER kept IDENTIFIED BY 'x'", "GRANT CREATE ON d.t TO kept");
    }
    useTls(false);
    cluster.restart();
    offering = cluster.aggregator();
    useTls(true);
    requiring = cluster.start("requiring", Role.AGGREGATOR);
    root = cluster.connect();
    execute(root, "CREATE DATABASE shop", "CREATE TABLE shop.open AS SELECT 1 AS a");
  }

  private static void useTls(boolean required) {
    cluster.useClientTls(
        new ClientTlsFiles(folder.resolve("crt"), folder.resolve("key"), required));
  }

  @AfterAll
  static void stop() throws SQLException {
    try (var _ = cluster) {
      root.close();
    }
  }

  private static String logIn(Node node, String driver, String suffix, String user, String password)
      throws SQLException {
    try (Connection connection = TestCluster.connect(node, driver, suffix, user, password)) {
      return rows(connection, "SELECT CURRENT_USER()").getFirst();
    }
  }

  private static Connection newUser(String name, Node node, String suffix) throws SQLException {
    execute(root, "CREATE USER " + name);
    return TestCluster.connect(node, "mysql", suffix, name, "");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void aLoginNeedsThePasswordOfTheClosestHost(String driver) throws SQLException {
    String local = driver + "@localhost";
    execute(
        root,
        "CREATE USER %s IDENTIFIED BY 'far', %s IDENTIFIED BY 'nähe'".formatted(driver, local));
    assertThat(logIn(offering, driver, "", driver, "nähe")).isEqualTo(local);
    assertFails(1045, () -> logIn(offering, driver, "", driver, "far"));
    assertFails(1045, () -> logIn(offering, driver, "", driver, ""));
    assertFails(1044, () -> logIn(offering, driver, "shop", driver, "nähe"));
    assertFails(1044, () -> logIn(offering, driver, "nowhere", driver, "nähe"));

    execute(
        root, "SET PASSWORD FOR " + local + " = 'new'", "ALTER USER " + local + " ACCOUNT LOCK");
    assertFails(1045, () -> logIn(offering, driver, "", driver, "nähe"));
    assertFails(3118, () -> logIn(offering, driver, "", driver, "new"));

    String copy = rows(root, "SHOW CREATE USER " + local).getFirst();
    execute(root, "DROP USER " + local, copy, "ALTER USER " + local + " ACCOUNT UNLOCK");
    assertThat(logIn(offering, driver, "", driver, "new")).isEqualTo(local);
  }

  @Test
  void changingTheUserChangesThePrivileges() throws SQLException {
    execute(root, "CREATE USER second IDENTIFIED BY 'x'");
    try (Connection connection = cluster.connect()) {
      connection.unwrap(JdbcConnection.class).changeUser("second", "x");
      assertFails(1142, () -> execute(connection, "TABLE shop.open"));
    }
  }

  /** No driver sends COM_FIELD_LIST. */
  @Test
  void listingFieldsNeedsAPrivilegeOnTheTable() throws SQLException, IOException {
    execute(root, "CREATE USER lister", "GRANT CREATE ON shop.later TO lister");
    try (Socket socket = logInBare("lister")) {
      assertThat(exchange(socket, 0, "\4open\0")).contains("command denied");
      assertThat(exchange(socket, 0, "\4later\0")).contains("doesn't exist");
    }
  }

  @Test
  void listingFieldsLeavesOutTheColumnsOfKeys() throws SQLException, IOException {
    execute(
        root,
        "CREATE TABLE shop.keyed (note TEXT, UNIQUE KEY (note(5)))",
        "CREATE USER completer",
        "GRANT SELECT ON shop.keyed TO completer");
    try (Socket socket = logInBare("completer")) {
      assertThat(exchange(socket, 0, "\4keyed\0")).contains("note");
      String endOfList = "\376";
      assertThat(receive(socket)).startsWith(endOfList);
    }
  }

  private static Socket logInBare(String user) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), offering.mysqlPort());
    receive(socket);
    String protocol41WithDatabase = "\010\202\0\0";
    assertThat(exchange(socket, 1, protocol41WithDatabase + "\0".repeat(28) + user + "\0\0shop\0"))
        .startsWith("\0");
    return socket;
  }

  private static String exchange(Socket socket, int sequence, String payload) throws IOException {
    socket.getOutputStream().write(new byte[] {(byte) payload.length(), 0, 0, (byte) sequence});
    socket.getOutputStream().write(payload.getBytes(StandardCharsets.ISO_8859_1));
    return receive(socket);
  }

  private static String receive(Socket socket) throws IOException {
    int length = Byte.toUnsignedInt(socket.getInputStream().readNBytes(4)[0]);
    return new String(socket.getInputStream().readNBytes(length), StandardCharsets.ISO_8859_1);
  }

  @Test
  void repeatedFailuresWait() {
    double before = offering.metrics().getSampleValue("teraleaf_logins_failed_total");
    for (int attempt = 0; attempt < LoginDelays.FREE_FAILURES - 1; attempt++) {
      assertFails(1045, () -> logIn(offering, "mysql", "", "unknown", "guess"));
    }
    long start = System.nanoTime();
    for (int attempt = 0; attempt < 3; attempt++) {
      assertFails(1045, () -> logIn(offering, "mysql", "", "unknown", "guess"));
    }
    assertThat(Duration.ofNanos(System.nanoTime() - start))
        .isGreaterThan(LoginDelays.FIRST_INTERVAL.multipliedBy(3));
    assertThat(offering.metrics().getSampleValue("teraleaf_logins_failed_total"))
        .isEqualTo(before + 5);
  }

  @Test
  void aRevokeHoldsAtOnceOnAnotherAggregator() throws SQLException {
    try (Connection user =
        newUser("reader", requiring, "?useServerPrepStmts=true&emulateUnsupportedPstmts=false")) {
      assertFails(1142, () -> user.prepareStatement("SELECT a FROM shop.open WHERE a = ?"));
      execute(root, "GRANT SELECT ON shop.* TO reader");
      try (PreparedStatement select =
          user.prepareStatement("SELECT a FROM shop.open WHERE a = ?")) {
        select.setInt(1, 1);
        assertThat(select.executeQuery().next()).isTrue();
        execute(root, "REVOKE SELECT ON shop.* FROM reader");
        assertFails(1142, select::executeQuery);
      }
    }
  }

  @Test
  void accountsOutliveARestartAndReachANewAggregator() throws SQLException {
    try (Connection kept = TestCluster.connect(requiring, "mysql", "", "kept", "x")) {
      assertThat(rows(kept, "SHOW GRANTS")).contains("GRANT CREATE ON `d`.`t` TO `kept`@`%`");
    }
  }

  @Test
  void noSystemTableTellsOfWhatIsForbidden() throws SQLException {
    execute(
        root,
        "CREATE DATABASE hush",
        "CREATE TABLE shop.hush (hush INT PRIMARY KEY, b INT, KEY hush (b) WHERE b > 0)",
        "INSERT INTO shop.hush VALUES (1, 1)",
        "OPTIMIZE TABLE shop.hush FLUSH",
        "CREATE VIEW shop.hushed AS SELECT 1",
        "CREATE PROCEDURE shop.hush(hush INT) SELECT 1",
        "CREATE USER hush",
        "GRANT SELECT ON shop.hush TO hush",
        "GRANT SELECT ON hush.* TO hush");
    try (Connection user = newUser("curious", offering, "")) {
      execute(root, "GRANT INSERT ON shop.open TO curious");
      List<String> refused = new ArrayList<>();
      for (String table : rows(user, "SHOW TABLES FROM information_schema")) {
        try {
          assertThat(rows(user, "TABLE information_schema." + table))
              .as(table)
              .noneMatch(row -> row.contains("hush"));
        } catch (SQLException e) {
          refused.add(table + " " + e.getErrorCode());
        }
      }
      assertThat(refused).containsExactly("AGGREGATORS 1227", "LEAVES 1227", "STOP_CHECKS 1227");
      assertThat(rows(user, "SHOW DATABASES")).containsExactly("information_schema", "shop");
      assertThat(rows(user, "SHOW TABLES FROM shop")).containsExactly("open");
      assertThat(rows(user, "SHOW TABLE STATUS FROM shop"))
          .singleElement()
          .asString()
          .startsWith("open");
      assertThat(rows(user, "TABLE information_schema.TABLE_PRIVILEGES"))
          .containsExactly("'curious'@'%' def shop open INSERT NO");

      execute(root, "GRANT PROCESS ON *.* TO curious", "GRANT INSERT ON shop.hush TO curious");
      assertThat(rows(user, "SHOW LEAVES")).hasSize(1);
      assertThat(rows(user, "SHOW PARTITIONS ON hush")).isNotEmpty();
      assertThat(rows(user, "TABLE information_schema.COLUMNAR_SEGMENTS")).isEmpty();
      assertThat(rows(root, "TABLE information_schema.COLUMNAR_SEGMENTS")).isNotEmpty();
    }
  }

  @Test
  void othersConnectionsNeedPrivileges() throws SQLException {
    try (Connection user = newUser("watcher", offering, "");
        Connection other = cluster.connect()) {
      String id = rows(other, "SELECT CONNECTION_ID()").getFirst();
      assertThat(rows(user, "SHOW PROCESSLIST")).singleElement().asString().contains("watcher");
      assertFails(1095, () -> execute(user, "KILL " + id));

      execute(root, "GRANT PROCESS, CONNECTION_ADMIN ON *.* TO watcher");
      FutureTask<List<String>> sleep =
          new FutureTask<>(() -> rows(other, "DO SLEEP(1000), 'CREATE USER a IDENTIFIED BY hush'"));
      Thread.startVirtualThread(sleep);
      await()
          .until(() ->
              rows(user, "SHOW FULL PROCESSLIST").stream()
                  .anyMatch(row -> row.endsWith("a IDENTIFIED <secret>")));
      execute(user, "KILL QUERY " + id);
      assertThatThrownBy(sleep::get).hasCauseInstanceOf(SQLException.class);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          1227 | CLUSTER_ADMIN | REBALANCE PARTITIONS ON none
          1227 | SUPER | DRAIN LEAF 'none'
          1044 | CLUSTER_ADMIN | ALTER DATABASE none REPLICAS 1
          1227 | BACKUP_ADMIN | BACKUP DATABASE none TO 'place'
          1227 | BACKUP_ADMIN | SHOW BACKUPS FROM 'place'
          1227 | BACKUP_ADMIN | DROP BACKUP 'id' FROM 'place'
          1227 | BACKUP_ADMIN, CREATE | RESTORE DATABASE none FROM 'place'
          1227 | SYSTEM_VARIABLES_ADMIN | SET GLOBAL none = 1
          1227 | CREATE USER | DROP USER none
          1044 | CREATE | CREATE DATABASE shop
          1044 | DROP | DROP DATABASE none
          1044 | CREATE ROUTINE | CREATE PROCEDURE none.p() SELECT 1
          1044 | CREATE TEMPORARY TABLES | CREATE TEMPORARY TABLE none.t (a INT)
          1142 | CREATE | CREATE TABLE none.t (a INT)
          1142 | CREATE, INSERT | CREATE TABLE none.t AS SELECT 1
          1142 | CREATE VIEW | CREATE VIEW none.v AS SELECT 1
          1142 | DROP | TRUNCATE shop.none
          1142 | DROP | DROP VIEW shop.none
          1142 | ALTER | ALTER TABLE shop.none ADD KEY (a)
          1142 | ALTER, DROP, CREATE, INSERT | RENAME TABLE shop.none TO shop.other
          1142 | INDEX | CREATE INDEX i ON shop.none (a)
          1142 | INDEX | BUILD INDEX i ON shop.none
          1142 | SELECT, INSERT | OPTIMIZE TABLE shop.none
          1142 | SELECT, INSERT | ANALYZE TABLE shop.none
          """)
  void aStatementIsRefusedBeforeAnythingElseIsWrongWithIt(int code, String privileges, String sql)
      throws SQLException {
    try (Connection user = newUser("limited", offering, "?sslMode=DISABLED")) {
      assertFails(code, () -> execute(user, sql));
      execute(root, "GRANT " + privileges + " ON *.* TO limited");
      String asRoot = catchThrowable(() -> execute(root, sql)).getMessage();
      assertThatThrownBy(() -> execute(user, sql)).hasMessage(asRoot);
    } finally {
      execute(root, "DROP USER limited");
    }
  }

  @Test
  void tlsCanBeRequiredOfAnAccountOrOfAll() throws SQLException {
    execute(root, "CREATE USER careful IDENTIFIED BY 'x' REQUIRE SSL");
    assertThat(logIn(offering, "mysql", "", "careful", "x")).isEqualTo("careful@%");
    assertFails(1045, () -> logIn(offering, "mysql", "?sslMode=DISABLED", "careful", "x"));
    assertFails(
        3159,
        () -> logIn(requiring, "mysql", "?sslMode=DISABLED", "root", TestCluster.ROOT_PASSWORD));
    assertThat(logIn(requiring, "mariadb", "?sslMode=trust", "careful", "x"))
        .isEqualTo("careful@%");
  }

  @ParameterizedTest
  @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
  void tlsCarriesLongPackets(String version) throws SQLException {
    try (Connection secure =
        TestCluster.connect(
            requiring, "mysql", "?tlsVersions=" + version, "root", TestCluster.ROOT_PASSWORD)) {
      String text = "0123456789".repeat(30_000);
      assertThat(rows(secure, "SELECT '" + text + "' AS a")).containsExactly(text);
      assertThat(rows(secure, "SHOW STATUS LIKE 'Ssl_version'"))
          .containsExactly("Ssl_version " + version);
    }
  }

  @Test
  void aNewCertificateServesNewConnections() throws Exception {
    Path trusted = folder.resolve("trusted");
    String verifying = "?sslMode=verify-full&serverSslCert=" + trusted;
    TestCertificate next = TestCertificate.valid(Duration.ofDays(2));
    next.writeTo(trusted, folder.resolve("unused"));
    try (Connection old = newUser("rotated", offering, "?sslMode=REQUIRED")) {
      assertThatThrownBy(() -> logIn(offering, "mariadb", verifying, "rotated", ""))
          .isInstanceOf(SQLException.class);
      next.writeTo(folder.resolve("crt"), folder.resolve("key"));
      await()
          .ignoreExceptions()
          .until(() -> logIn(offering, "mariadb", verifying, "rotated", "").equals("rotated@%"));
      assertThat(rows(old, "SELECT @@have_ssl")).containsExactly("YES");
    }
  }
}
