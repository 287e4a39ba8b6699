package io.teraleaf.server.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.teraleaf.server.config.Ports;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A script stands in for the launcher; the real one is tested end to end. */
@Timeout(30)
class LocalClusterTest {
  private static final Ports FIRST = new Ports(100, 200, 300);
  private static final String LAUNCHER =
      """
      #!/bin/sh
      mkdir -p "$3"
      echo "$* join=${TERALEAF_JOIN:-} $TERALEAF_JAVA_OPTS" >"$3/command"
      echo $$ >"$3/pid"
      if [ -e "$3/refuse" ]; then echo "teraleaf: its port is taken" >&2; exit 1; fi
      echo "Teraleaf ready: "
      read -r nothing
      echo >"$3/stopped"
      """;

  @TempDir Path folder;

  private final StringWriter output = new StringWriter();
  private CompletableFuture<Boolean> stop = new CompletableFuture<>();
  private CompletableFuture<Void> running = CompletableFuture.completedFuture(null);

  private void launch(Integer aggregators, Integer leaves) throws IOException {
    Path launcher = Files.writeString(folder.resolve("launcher"), LAUNCHER);
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
    output.getBuffer().setLength(0);
    stop = new CompletableFuture<>();
    LocalCluster cluster =
        new LocalCluster(
            launcher,
            Map.of("TERALEAF_JOIN", "elsewhere:1", "TERALEAF_JAVA_OPTS", "-Xmx2g"),
            LocalLayout.of(folder, aggregators, leaves, FIRST),
            Duration.ZERO,
            new PrintWriter(output),
            stop);
    running = CompletableFuture.runAsync(cluster::run, Thread::startVirtualThread);
  }

  private void awaitOutput(String text) {
    await().untilAsserted(() -> assertThat(output.toString()).contains(text));
  }

  @AfterEach
  void stopCluster() {
    stop.complete(true);
    running.exceptionally(_ -> null).join();
  }

  private String read(String file) throws IOException {
    return Files.readString(folder.resolve(file)).strip();
  }

  private void kill(String node) throws IOException {
    ProcessHandle.of(Long.parseLong(read(node + "/pid"))).orElseThrow().destroyForcibly();
  }

  @Test
  void foundsAClusterAndLaterStartsTheSameOne() throws IOException {
    launch(2, 1);
    awaitOutput("Teraleaf cluster ready");
    assertThat(output.toString())
        .containsPattern("aggregator-2 +aggregator +101 +201 +301 +" + read("aggregator-2/pid"))
        .containsPattern("leaf-1 +leaf +- +202 +302 +" + read("leaf-1/pid"))
        .contains("mariadb -h 127.0.0.1 -P 100 -u root\n", "http://127.0.0.1:200/\n");
    assertThat(read("aggregator-1/command"))
        .doesNotContain("--join", "elsewhere")
        .endsWith("-Xmx2g");
    assertThat(read("leaf-1/command"))
        .contains("--host-name leaf-1", "--join 127.0.0.1:300,127.0.0.1:301");
    stopCluster();
    assertThat(folder.resolve("leaf-1/stopped")).exists();
    assertThat(folder.resolve("backups")).isDirectory();

    launch(null, null);
    awaitOutput("Teraleaf cluster ready");
    assertThat(output.toString()).contains("Starting 3 nodes");
    assertThat(read("aggregator-1/command")).contains("--join 127.0.0.1:301");
  }

  @Test
  void aKilledNodeStartsAgainUnlessItRefusesTo() throws IOException {
    launch(1, 1);
    awaitOutput("Teraleaf cluster ready");
    kill("leaf-1");
    awaitOutput("leaf-1 is ready again");
    assertThat(output.toString())
        .contains("ended with status 137", "as process " + read("leaf-1/pid"));
    Files.createFile(folder.resolve("leaf-1/refuse"));
    kill("leaf-1");
    awaitOutput("stays down: its port is taken");
    assertThat(running).isNotDone();
  }

  @Test
  void aNodeThatCannotStartStopsTheOthers() throws IOException {
    Files.createFile(Files.createDirectory(folder.resolve("leaf-1")).resolve("refuse"));
    launch(1, 1);
    assertThatThrownBy(running::join)
        .hasRootCauseMessage("leaf-1 ended with status 1: its port is taken");
    assertThat(folder.resolve("aggregator-1/stopped")).exists();
  }

  @Test
  void refusesLayoutsThatCannotWork() throws IOException {
    assertThatThrownBy(() -> LocalLayout.of(folder, 0, 3, FIRST))
        .hasMessageContaining("--aggregators must be from 1 to 32");
    assertThatThrownBy(() -> LocalLayout.of(folder, 3, 3, new Ports(3306, 8080, 3307)))
        .hasMessageContaining("too close");
    assertThatThrownBy(() -> LocalLayout.of(folder, 3, 3, new Ports(3306, 65_535, 4307)))
        .hasMessageContaining("--http-port 65535 leaves no room");
    Files.createDirectory(folder.resolve("leaf-3"));
    assertThatThrownBy(() -> LocalLayout.of(folder, 3, 2, FIRST))
        .hasMessageContaining("would leave out")
        .hasMessageContaining("leaf-3");
  }
}
