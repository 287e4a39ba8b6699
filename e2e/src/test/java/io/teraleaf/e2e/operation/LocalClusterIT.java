package io.teraleaf.e2e.operation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.teraleaf.e2e.harness.Installation;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.NodeCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code teraleaf cluster}, as someone who tries the product would use it. */
class LocalClusterIT {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @TempDir Path folder;

  private Process command;

  private void launch(String... flags) throws Exception {
    List<String> words = new ArrayList<>(List.of(Installation.launcher().toString(), "cluster"));
    Collections.addAll(words, "--data", folder.resolve("my cluster").toString());
    Collections.addAll(words, "--port", "0", "--http-port", "0", "--node-port", "0");
    Collections.addAll(words, flags);
    ProcessBuilder builder = new ProcessBuilder(words);
    builder.environment().keySet().removeIf(name -> name.startsWith("TERALEAF_"));
    builder.environment().put("TERALEAF_JAVA_OPTS", Installation.javaOptions());
    builder.environment().put(NodeCommand.WARM_UP, "0s");
    command =
        builder.redirectErrorStream(true).redirectOutput(folder.resolve("output").toFile()).start();
    awaitOutput("Teraleaf cluster ready");
  }

  @AfterEach
  void stop() throws InterruptedException {
    command.destroy();
    command.waitFor();
  }

  /** Gives the pattern's last group. */
  private String awaitOutput(String pattern) throws IOException {
    Path output = folder.resolve("output");
    Pattern wanted = Pattern.compile(pattern);
    await()
        .atMost(PATIENCE)
        .until(() -> !command.isAlive() || wanted.matcher(Files.readString(output)).find());
    Matcher found = wanted.matcher(Files.readString(output));
    assertThat(found.find()).as(Files.readString(output)).isTrue();
    return found.group(found.groupCount());
  }

  private Connection connect() throws Exception {
    return DriverManager.getConnection(
        "jdbc:mysql://127.0.0.1:" + awaitOutput(" -P (\\d+)"), "root", "");
  }

  @Test
  void survivesAKillAndStartsAgainOnOtherPorts() throws Exception {
    launch("--aggregators", "3", "--leaves", "2", "--restart-delay", "1s");
    try (Connection connection = connect()) {
      Sql.execute(
          connection,
          "CREATE DATABASE d",
          "CREATE TABLE d.t (a INT)",
          "INSERT INTO d.t VALUES (1)");
      ProcessHandle.of(Long.parseLong(awaitOutput("kill -9 (\\d+)")))
          .orElseThrow()
          .destroyForcibly();
      awaitOutput("leaf-2 is ready again");
      Sql.execute(connection, "INSERT INTO d.t VALUES (2)", "BACKUP DATABASE d TO 'nightly'");
    }
    List<ProcessHandle> nodes = command.children().toList();
    stop();
    assertThat(command.exitValue()).isZero();
    assertThat(nodes).hasSize(5).noneMatch(ProcessHandle::isAlive);

    launch();
    try (Connection connection = connect()) {
      assertThat(Sql.value(connection, "SELECT SUM(a) FROM d.t")).isEqualTo("3");
      Sql.execute(connection, "RESTORE DATABASE d AS e FROM 'nightly'");
      assertThat(Sql.value(connection, "SELECT SUM(a) FROM e.t")).isEqualTo("3");
    }
    List<ProcessHandle> orphans = command.children().toList();
    command.destroyForcibly();
    await()
        .atMost(PATIENCE)
        .until(() -> orphans.stream().allMatch(node -> node.info().command().isEmpty()));
  }
}
