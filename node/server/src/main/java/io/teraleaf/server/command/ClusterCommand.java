package io.teraleaf.server.command;

import io.teraleaf.server.config.DataFolderLock;
import io.teraleaf.server.config.Ports;
import io.teraleaf.server.config.StartRefused;
import io.teraleaf.server.process.LocalCluster;
import io.teraleaf.server.process.LocalLayout;
import io.teraleaf.server.process.Signals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code teraleaf cluster}. */
@Command(
    name = "cluster",
    sortOptions = false,
    abbreviateSynopsis = true,
    description = "Runs a cluster of local processes for trying it, until Ctrl-C.",
    footer = {
      "",
      "Each node takes the next port of each kind; 0 picks free ones. The nodes inherit",
      "the TERALEAF_* variables. Each has a heap of 512 MB, unless TERALEAF_JAVA_OPTS",
      "sets another."
    })
final class ClusterCommand implements Callable<Integer> {
  /** Set by the launcher to its own path. */
  private static final String LAUNCHER_PROPERTY = "teraleaf.launcher";

  private final Map<String, String> environment;

  @Option(
      names = "--aggregators",
      paramLabel = "N",
      description = "Default: as many as the folder has, or 3.")
  @Nullable Integer aggregators;

  @Option(
      names = "--leaves",
      paramLabel = "N",
      description = "Default: as many as the folder has, or 3.")
  @Nullable Integer leaves;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description =
          "Holds a folder and a log for each node (default: a temporary folder, deleted at the end).")
  @Nullable String data;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The first for MySQL clients (default: 3306).")
  int port = 3306;

  @Option(
      names = "--http-port",
      paramLabel = "PORT",
      description = "The first for the console, health checks and metrics (default: 8080).")
  int httpPort = 8080;

  @Option(
      names = "--node-port",
      paramLabel = "PORT",
      description = "The first for other nodes (default: 4307).")
  int nodePort = 4307;

  @Option(
      names = "--restart-delay",
      paramLabel = "TIME",
      description = "How long a node that has ended stays down (default: 20s).")
  Duration restartDelay = Duration.ofSeconds(20);

  @Mixin HelpOptions helpOptions = new HelpOptions();
  @Spec CommandSpec spec = CommandSpec.create();

  ClusterCommand(Map<String, String> environment) {
    this.environment = environment;
  }

  @Override
  public Integer call() throws IOException {
    String launcher = System.getProperty(LAUNCHER_PROPERTY);
    if (launcher == null) {
      throw new StartRefused("A local cluster must be started through bin/teraleaf");
    }
    CompletableFuture<Boolean> stop = new CompletableFuture<>();
    for (String signal : List.of("INT", "TERM", "HUP")) {
      Signals.on(signal, () -> stop.complete(true));
    }
    Path folder = data == null ? temporaryFolder() : Values.folder("--data", data);
    try (var _ = DataFolderLock.acquire(folder)) {
      LocalLayout layout =
          LocalLayout.of(folder, aggregators, leaves, new Ports(port, httpPort, nodePort));
      new LocalCluster(
              Path.of(launcher),
              environment,
              layout,
              restartDelay,
              spec.commandLine().getOut(),
              stop)
          .run();
    } finally {
      if (data == null) {
        delete(folder);
      }
    }
    return 0;
  }

  private static Path temporaryFolder() {
    try {
      return Files.createTempDirectory("teraleaf-cluster-");
    } catch (IOException e) {
      throw new StartRefused("Cannot make a temporary folder, so give --data: " + e, e);
    }
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.toList().reversed()) {
        Files.delete(path);
      }
    }
  }
}
