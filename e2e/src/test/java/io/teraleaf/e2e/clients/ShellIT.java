package io.teraleaf.e2e.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.teraleaf.e2e.harness.Installation;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.NodeProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** {@code teraleaf sql} on a pseudo-terminal, which util-linux's {@code script} gives it. */
@EnabledOnOs(OS.LINUX)
class ShellIT {
  private static final String CTRL_C = "\3";
  private static final String CTRL_D = "\4";

  /** The line editor turns this mode on when it starts to read a line. */
  private static final String READING = "\u001b[?2004h";

  @TempDir Path folder;
  private Process shell;
  private int seen;

  @Test
  void completesCancelsAndRemembers() throws Exception {
    try (NodeProcess node = NodeProcess.start(Installation.node(folder.resolve("node")));
        Connection watcher = node.connect()) {
      Sql.execute(
          watcher,
          "CREATE DATABASE shop PARTITIONS 1",
          "CREATE TABLE shop.marmalade (flavour TEXT)",
          "INSERT INTO shop.marmalade VALUES (CONCAT('é', CHAR(27 USING utf8mb4), '[31m!'))");
      start(node.port("mysql"));
      try {
        expect(READING, "shop> ");
        type("USE shop\r");
        expect("OK, 0 rows", READING);
        type("SELECT *\rFROM marm\t;\r");
        expect("| é\\x1b[31m! |", "1 row (", READING);
        type("BEGIN; SELECT SLEEP(1000);\r");
        String sleepers =
            "SELECT 1 FROM information_schema.PROCESSLIST WHERE info LIKE 'SELECT SLEEP%'";
        await().atMost(Duration.ofMinutes(1)).until(() -> !Sql.rows(watcher, sleepers).isEmpty());
        type(CTRL_C);
        expect("ERROR 1317", READING, "shop*> ");
        type("CREATE USER ann IDENTIFIED BY 'hush'; SELECT nothing;\r");
        expect("ERROR 1054", READING, "shop> ");
        type(CTRL_D);
        assertThat(shell.waitFor(Duration.ofMinutes(1))).isTrue();
        assertThat(shell.exitValue()).isZero();
      } finally {
        shell.descendants().forEach(ProcessHandle::destroyForcibly);
        shell.destroyForcibly();
      }
    }
    assertThat(folder.resolve(".teraleaf_history"))
        .content()
        .contains("FROM marmalade")
        .doesNotContain("hush");
  }

  private void start(int port) throws IOException {
    // A job in the background, as in CI, inherits a SIGINT that is ignored.
    String command =
        "stty rows 40 cols 120; exec env --default-signal=INT \"$LAUNCHER\" sql shop -P " + port;
    ProcessBuilder builder = new ProcessBuilder("script", "-qefc", command, "/dev/null");
    builder.environment().keySet().removeIf(name -> name.startsWith("TERALEAF_"));
    builder
        .environment()
        .putAll(
            Map.of(
                "LAUNCHER", Installation.launcher().toString(),
                "TERALEAF_JAVA_OPTS", "-XX:TieredStopAtLevel=1",
                "HOME", folder.toString(),
                "SHELL", "/bin/sh",
                "TERM", "xterm"));
    shell =
        builder.redirectErrorStream(true).redirectOutput(folder.resolve("screen").toFile()).start();
  }

  private void type(String keys) throws IOException {
    shell.getOutputStream().write(keys.getBytes(UTF_8));
    shell.getOutputStream().flush();
  }

  /** Waits for these texts, in this order and after those before. */
  private void expect(String... texts) throws IOException {
    for (String text : texts) {
      await()
          .atMost(Duration.ofMinutes(1))
          .pollDelay(Duration.ZERO)
          .untilAsserted(() -> assertThat(screen().substring(seen)).contains(text));
      seen = screen().indexOf(text, seen) + text.length();
    }
  }

  private String screen() throws IOException {
    return new String(Files.readAllBytes(folder.resolve("screen")), UTF_8);
  }
}
