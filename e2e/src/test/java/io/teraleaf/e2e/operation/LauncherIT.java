package io.teraleaf.e2e.operation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.teraleaf.e2e.harness.Installation;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Http;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.NodeProcess;
import io.teraleaf.e2e.node.Ports;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Starting, refusing to start, stopping and watching one packaged node. */
class LauncherIT {
  @TempDir Path folder;

  @Test
  void runsOnItsOwnRuntimeAndKeepsRowsAcrossSigterm() throws Exception {
    NodeCommand command =
        Installation.node(folder.resolve("my data"))
            .withVariable("JAVA_HOME", folder.resolve("no java here").toString())
            .withVariable("TERALEAF_JAVA_OPTS", "-Xmx300m -XX:+UseG1GC");
    try (NodeProcess node = NodeProcess.start(command);
        Connection connection = node.connect()) {
      ProcessHandle.Info process = node.process().info();
      assertThat(process.command().orElseThrow()).endsWith("the product/runtime/bin/java");
      assertThat(process.arguments().orElseThrow()).contains("-Xmx300m");
      Sql.execute(
          connection,
          "CREATE DATABASE d",
          "CREATE TABLE d.t (a INT)",
          "INSERT INTO d.t VALUES (7)");
      node.process().destroy();
      assertThat(node.process().waitFor(Duration.ofSeconds(30))).as(node::output).isTrue();
      assertThat(node.process().exitValue()).isZero();
      assertThat(node.output()).doesNotContain("Exception", "ERROR");
    }
    try (NodeProcess node = NodeProcess.start(command);
        Connection connection = node.connect()) {
      assertThat(Sql.value(connection, "SELECT a FROM d.t")).isEqualTo("7");
    }
  }

  @Test
  void sigtermTurnsUnreadyAndLetsAnOpenTransactionCommit() throws Exception {
    try (NodeProcess node = NodeProcess.start(Installation.node(folder.resolve("node")));
        Connection connection = node.connect()) {
      Sql.execute(connection, "CREATE DATABASE d", "CREATE TABLE d.t (a INT)");
      Sql.execute(connection, "BEGIN", "INSERT INTO d.t VALUES (7)");
      assertThat(Http.get(node, "/health/ready").statusCode()).isEqualTo(200);
      node.process().destroy();
      await().until(() -> Http.get(node, "/health/ready").statusCode() == 503);
      // Or a liveness probe would restart every node that is not ready, as in a long recovery.
      assertThat(Http.get(node, "/health/live").statusCode()).isEqualTo(200);
      Sql.execute(connection, "COMMIT");
      assertThat(node.process().waitFor()).isZero();
    }
  }

  @Test
  void reportsHealthAndMetrics() throws Exception {
    try (NodeProcess node = NodeProcess.start(Installation.node(folder.resolve("node")));
        Connection connection = node.connect()) {
      assertThat(Http.get(node, "/health/live").statusCode()).isEqualTo(200);
      assertThat(Http.get(node, "/health/ready").statusCode()).isEqualTo(200);
      double before = statementsCounted(node);
      Sql.execute(connection, "SELECT 1", "SELECT 2", "SELECT 3");
      assertThat(statementsCounted(node)).isEqualTo(before + 3);
    }
  }

  @Test
  void startsFromItsClassArchiveAndWarmsUpWithoutATrace() throws Exception {
    Path classes = folder.resolve("classes.log");
    NodeCommand command =
        Installation.node(folder.resolve("node"))
            .withFlag("--warm-up", "1m")
            .withVariable(
                "TERALEAF_JAVA_OPTS",
                Installation.javaOptions() + " -Xlog:class+load:file=" + classes);
    try (NodeProcess node = NodeProcess.start(command)) {
      assertThat(Files.readAllLines(classes))
          .as("only a scan loads this class")
          .anyMatch(line -> line.contains("ScanCursor source: shared objects file"));
      assertThat(statementsCounted(node)).isZero();
      assertThat(command.data().resolve("warm-up")).doesNotExist();
      assertThat(node.output()).doesNotContain("warm-up", " INFO ", " WARN ");
      try (Connection connection = node.connect()) {
        assertThat(Sql.rows(connection, "SHOW DATABASES")).doesNotContain(List.of("rehearsal"));
      }
    }
  }

  /** The test holds all three ports, so a node that tried to listen would fail another way. */
  @ParameterizedTest
  @CsvSource({
    "TERALEAF_ROOT_PASSWORD, TERALEAF_CLUSTER_SECRET",
    "TERALEAF_CLUSTER_SECRET, TERALEAF_ROOT_PASSWORD"
  })
  void refusesANonLoopbackBindWithoutBothSecrets(String given, String missing) throws Exception {
    try (ServerSocket mysql = Ports.occupy(0);
        ServerSocket http = Ports.occupy(0);
        ServerSocket peers = Ports.occupy(0)) {
      NodeCommand command =
          Installation.node(folder.resolve("node"))
              .withFlag("--bind", "0.0.0.0")
              .withFlag("--port", mysql.getLocalPort())
              .withFlag("--http-port", http.getLocalPort())
              .withFlag("--node-port", peers.getLocalPort())
              .withVariable(given, "only one of the two secrets");
      assertThat(refusalOf(command)).contains(missing).doesNotContain("in use", "only one of");
    }
  }

  @Test
  void refusesASecondProcessOnOneFolder() throws Exception {
    NodeCommand command = Installation.node(folder.resolve("node"));
    try (NodeProcess first = NodeProcess.start(command);
        Connection connection = first.connect()) {
      assertThat(refusalOf(command)).contains(command.data().toString(), "in use");
      Sql.execute(connection, "CREATE DATABASE still_serving");
      assertThat(Sql.rows(connection, "SHOW DATABASES")).contains(List.of("still_serving"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--port", "--http-port", "--node-port"})
  void namesAPortThatIsTaken(String flag) throws Exception {
    try (ServerSocket taken = Ports.occupy(0)) {
      NodeCommand command =
          Installation.node(folder.resolve("node")).withFlag(flag, taken.getLocalPort());
      assertThat(refusalOf(command)).contains(Integer.toString(taken.getLocalPort()));
    }
  }

  private static String refusalOf(NodeCommand command) throws Exception {
    try (NodeProcess node = NodeProcess.launch(command)) {
      assertThat(node.awaitReady()).as(node::output).isFalse();
      assertThat(node.process().exitValue()).isNotZero();
      assertThat(node.output()).as("a refusal needs no stack trace").doesNotContain("\tat ");
      return node.output();
    }
  }

  private static double statementsCounted(NodeProcess node) throws Exception {
    return Pattern.compile("(?m)^teraleaf_statements_total\\S* (\\S+)$")
        .matcher(Http.get(node, "/metrics").body())
        .results()
        .mapToDouble(sample -> Double.parseDouble(sample.group(1)))
        .sum();
  }
}
