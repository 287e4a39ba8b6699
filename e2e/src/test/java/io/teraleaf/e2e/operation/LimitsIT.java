package io.teraleaf.e2e.operation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.teraleaf.e2e.harness.Installation;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Http;
import io.teraleaf.e2e.node.NodeProcess;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Goes past the limits of docs/limits.md on a node with a small heap, beside another client. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LimitsIT {
  private static final int PATIENCE_MILLIS = 60_000;
  private static final int PROTOCOL_41 = 0x200;

  private final List<AutoCloseable> opened = new ArrayList<>();
  private NodeProcess node;
  private Connection bystander;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    node =
        NodeProcess.start(
            Installation.node(folder.resolve("node"))
                .withVariable("TERALEAF_JAVA_OPTS", Installation.javaOptions() + " -Xmx96m"));
    bystander = node.connect();
    Sql.execute(
        bystander,
        "CREATE DATABASE d PARTITIONS 1",
        "CREATE TABLE d.t (id INT PRIMARY KEY, n INT)",
        "INSERT INTO d.t VALUES (1, 0)");
  }

  @AfterEach
  void theNodeNeverRanOutOfMemoryAndOthersGoOn() throws Exception {
    assertThat(Sql.value(bystander, "SELECT COUNT(*) FROM d.t")).isEqualTo("1");
    for (AutoCloseable client : opened) {
      client.close();
    }
    opened.clear();
    await()
        .atMost(Duration.ofMillis(PATIENCE_MILLIS))
        .until(() -> Http.get(node, "/metrics").body().contains("\nteraleaf_connections 1.0\n"));
    assertThat(node.output()).doesNotContain("OutOfMemoryError", "ERROR");
  }

  @AfterAll
  void stop() throws SQLException {
    try (NodeProcess _ = node) {
      bystander.close();
    }
  }

  @Test
  void aCommandThatTheHeapCannotHold() throws Exception {
    Connection client = connect("");
    assertThat(Sql.value(client, "SELECT LENGTH('" + "x".repeat(4 << 20) + "')"))
        .isEqualTo("4194304");
    assertRefused(
        3170, "long commands", () -> Sql.execute(client, "SELECT '" + "x".repeat(20 << 20) + "'"));
  }

  @Test
  void longDataThatTheHeapCannotHold() throws Exception {
    PreparedStatement length =
        connect("useServerPrepStmts=true").prepareStatement("SELECT LENGTH(?)");
    length.setBinaryStream(1, new ByteArrayInputStream(new byte[20 << 20]));
    assertRefused(3170, "long commands", length::execute);
    for (int round = 0; round < 3; round++) {
      length.setBinaryStream(1, new ByteArrayInputStream(new byte[5 << 20]));
      assertThat(length.execute()).isTrue();
    }
  }

  @Test
  void nestingTokensAndColumns() throws Exception {
    Connection client = connect("");
    assertRefused(
        1436,
        "",
        () -> Sql.execute(client, "SELECT " + "(".repeat(100_000) + "1" + ")".repeat(100_000)));
    assertRefused(1436, "", () -> Sql.execute(client, "SELECT " + "NOT ".repeat(50_000) + "1"));
    assertRefused(
        1436,
        "",
        () -> Sql.execute(client, "SELECT * FROM (".repeat(100) + "SELECT 1" + ") t".repeat(100)));
    assertRefused(
        3170, "tokens", () -> Sql.execute(client, "SELECT 1 IN (" + "1,".repeat(400_000) + "1)"));
    String columns =
        IntStream.rangeClosed(0, 4096)
            .mapToObj(n -> "c" + n + " INT")
            .collect(Collectors.joining(","));
    assertRefused(
        1117, "columns", () -> Sql.execute(client, "CREATE TABLE d.wide (" + columns + ")"));
    assertRefused(1117, "columns", () -> Sql.execute(client, "SELECT " + "1,".repeat(4096) + "1"));
    assertThat(Sql.value(client, "SELECT 7")).isEqualTo("7");
  }

  @Test
  void preparedStatementsThatAreNeverClosed() throws Exception {
    Connection client = connect("useServerPrepStmts=true&emulateUnsupportedPstmts=false");
    assertRefused(
        3170,
        "prepared statements",
        () -> {
          for (int n = 0; n < 65_536; n++) {
            var _ = client.prepareStatement("SELECT ?, '" + "x".repeat(4000) + n + "'");
          }
        });
    client.abort(Runnable::run);
    await()
        .atMost(Duration.ofMillis(PATIENCE_MILLIS))
        .until(() -> status("Prepared_stmt_count") == 0);
  }

  @Test
  void connections() throws Exception {
    int limit = Integer.parseInt(Sql.value(bystander, "SELECT @@max_connections"));
    Sql.execute(bystander, "CREATE USER guest");
    // A driver's connections would take ten times as long.
    byte[] login = new byte[4 + 32 + "guest".length() + 2];
    ByteBuffer.wrap(login)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(login.length - 4 | 1 << 24)
        .putInt(PROTOCOL_41)
        .put(4 + 32, "guest".getBytes(UTF_8));
    for (int open = 1; open < limit; open++) {
      Socket client = stall();
      client.getOutputStream().write(login);
      assertThat(client.getInputStream().read()).isPositive();
    }
    assertThat(status("Threads_connected")).isEqualTo(limit);
    assertRefused(1040, "Too many connections", () -> connect(""));
  }

  @Test
  void handshakesThatNeverEndGiveWayToOneThatDoes() throws Exception {
    int limit = Integer.parseInt(Sql.value(bystander, "SELECT @@max_connections")) / 4;
    Socket oldest = stall();
    for (int n = 1; n < limit; n++) {
      stall();
    }
    assertThat(Sql.value(connect(""), "SELECT 7")).isEqualTo("7");
    // It has been closed by now, long before its time to log in is over.
    oldest.setSoTimeout(1000);
    assertThat(oldest.getInputStream().read()).isEqualTo(-1);
  }

  @Test
  void anIdleTransactionIsRolledBackAndItsClientIsToldWhy() throws Exception {
    Connection outside = connect("");
    Sql.execute(outside, "SET idle_transaction_timeout = 1");
    // Connector/J throws away what has arrived before it sends a command.
    Connection idle = connect("mariadb", "");
    Sql.execute(
        idle, "BEGIN", "UPDATE d.t SET n = 100 WHERE id = 1", "SET idle_transaction_timeout = 1");
    Sql.execute(bystander, "UPDATE d.t SET n = n + 1 WHERE id = 1");
    assertThat(Sql.value(outside, "SELECT n FROM d.t")).isEqualTo("1");
    assertRefused(
        4031, "idle_transaction_timeout", () -> Sql.execute(idle, "UPDATE d.t SET n = 200"));
  }

  private static void assertRefused(int code, String words, ThrowingCallable attempt) {
    assertThatThrownBy(attempt)
        .hasMessageContaining(words)
        .hasFieldOrPropertyWithValue("errorCode", code);
  }

  private Connection connect(String options) throws SQLException {
    return connect("mysql", options);
  }

  private Connection connect(String driver, String options) throws SQLException {
    Connection connection =
        DriverManager.getConnection(
            "jdbc:%s://%s:%d/?socketTimeout=%d&%s"
                .formatted(driver, node.bind(), node.port("mysql"), PATIENCE_MILLIS, options),
            "root",
            node.command().environment().getOrDefault("TERALEAF_ROOT_PASSWORD", ""));
    opened.add(connection);
    return connection;
  }

  /** A client that is greeted and has not answered. */
  private Socket stall() throws IOException {
    Socket socket = new Socket(node.bind(), node.port("mysql"));
    opened.add(socket);
    socket.setSoTimeout(PATIENCE_MILLIS);
    int greetingBytes = socket.getInputStream().read();
    socket.getInputStream().skipNBytes(3 + greetingBytes);
    return socket;
  }

  private int status(String name) throws SQLException {
    return Integer.parseInt(
        Sql.rows(bystander, "SHOW STATUS LIKE '" + name + "'").getFirst().getLast());
  }
}
