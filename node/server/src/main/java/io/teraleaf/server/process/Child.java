package io.teraleaf.server.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.cluster.transport.Address;
import io.teraleaf.server.config.StartRefused;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * One life of a {@link LocalNode}. It stops when its standard input ends, also if we are killed.
 */
public final class Child {
  private static final String STOP_WITH_INPUT = "teraleaf.stop-with-input";
  private static final String BACKUP_ROOT = "TERALEAF_BACKUP_ROOT";
  private static final String JAVA_OPTIONS = "TERALEAF_JAVA_OPTS";
  private static final String OWN_JAVA_OPTIONS = "-Xms64m -Xmx512m -D" + STOP_WITH_INPUT + "=true ";
  private static final Duration STOP_LIMIT = Duration.ofSeconds(30);
  private static final int LOG_TAIL_BYTES = 4096;

  private final Process process;
  private final Path log;
  private final CompletableFuture<Boolean> ready = new CompletableFuture<>();

  private Child(Process process, Path log) {
    this.process = process;
    this.log = log;
  }

  static Child start(
      Path launcher,
      Map<String, String> environment,
      LocalLayout layout,
      LocalNode node,
      List<Address> join) {
    List<String> command = new ArrayList<>(List.of(launcher.toString()));
    command.addAll(node.arguments(layout.data(), join));
    Path log = layout.logOf(node);
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()));
    Map<String, String> variables = builder.environment();
    variables.clear();
    variables.putAll(environment);
    // These would lead the nodes into another cluster, or away from each other.
    variables.keySet().removeAll(Set.of("TERALEAF_JOIN", "TERALEAF_ADVERTISE"));
    // Only one node could have this port.
    variables.remove("TERALEAF_CONSOLE_PORT");
    variables.put(JAVA_OPTIONS, OWN_JAVA_OPTIONS + environment.getOrDefault(JAVA_OPTIONS, ""));
    try {
      if (environment.getOrDefault(BACKUP_ROOT, "").isEmpty()) {
        variables.put(
            BACKUP_ROOT, Files.createDirectories(layout.data().resolve("backups")).toString());
      }
      Child child = new Child(builder.start(), log);
      Thread.ofPlatform().name(node.name()).daemon().start(child::readOutput);
      return child;
    } catch (IOException e) {
      throw new StartRefused("Cannot start " + node.name() + ": " + e.getMessage(), e);
    }
  }

  /** In a process that was started as a child, runs the action once its parent has let go of it. */
  public static void onRelease(Runnable action) {
    if (Boolean.getBoolean(STOP_WITH_INPUT)) {
      Thread.ofPlatform()
          .name("parent-watch")
          .daemon()
          .start(() -> {
            try {
              System.in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException _) {
              // A broken pipe is an end too.
            }
            action.run();
          });
    }
  }

  private void readOutput() {
    try (BufferedReader output = process.inputReader(UTF_8)) {
      output
          .lines()
          .filter(line -> line.startsWith("Teraleaf ready"))
          .forEach(_ -> ready.complete(true));
    } catch (IOException | UncheckedIOException _) {
      // The process has gone.
    } finally {
      ready.complete(false);
    }
  }

  long pid() {
    return process.pid();
  }

  /** Completes with false if it ends before it is ready. */
  CompletableFuture<Boolean> ready() {
    return ready;
  }

  int awaitExit() {
    return process.onExit().join().exitValue();
  }

  /** Where a node says why it does not start. */
  String lastLogLine() {
    try (InputStream in = Files.newInputStream(log)) {
      in.skipNBytes(Math.max(0, Files.size(log) - LOG_TAIL_BYTES));
      return new String(in.readAllBytes(), UTF_8)
          .strip()
          .lines()
          .reduce("", (_, last) -> last)
          .replaceFirst("^teraleaf: ", "");
    } catch (IOException _) {
      return "";
    }
  }

  /** It hands nothing over, as all the others are stopping too. */
  void beginStop() {
    try {
      process.getOutputStream().close();
    } catch (IOException _) {
      // The process has gone.
    }
  }

  /** Kills a process that does not stop in time, such as a frozen one. */
  void awaitStop() {
    process.onExit().completeOnTimeout(process, STOP_LIMIT.toSeconds(), TimeUnit.SECONDS).join();
    process.destroyForcibly().onExit().join();
  }
}
