package io.teraleaf.server.command;

import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.core.hardware.Processors;
import io.teraleaf.core.hardware.SystemFiles;
import io.teraleaf.execution.Executor;
import io.teraleaf.server.config.DataFolderLock;
import io.teraleaf.server.config.NodeConfig;
import io.teraleaf.server.config.Ports;
import io.teraleaf.server.config.Secrets;
import io.teraleaf.server.config.StartRefused;
import io.teraleaf.storage.StorageOptions;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code teraleaf start}. */
@Command(
    name = "start",
    sortOptions = false,
    abbreviateSynopsis = true,
    description = "Starts a node, which runs until it is sent SIGTERM or Ctrl-C.",
    footer = {
      "",
      "Each flag is also an environment variable: --http-port is TERALEAF_HTTP_PORT.",
      "TERALEAF_ROOT_PASSWORD and TERALEAF_CLUSTER_SECRET, or their _FILE forms, hold",
      "the secrets. Both are required unless --bind is a loopback address.",
      "TERALEAF_S3_ACCESS_KEY and TERALEAF_S3_SECRET_KEY are read in the same way."
    })
final class StartCommand implements Runnable {
  private static final String VECTOR_MODULE = "jdk.incubator.vector";

  private final Map<String, String> environment;
  private final Consumer<NodeConfig> runNode;

  @Option(
      names = "--data",
      required = true,
      paramLabel = "DIR",
      description = "The node's data folder; created if it is missing.")
  String data = "";

  @Option(
      names = "--role",
      paramLabel = "ROLE",
      description = "all (the default), aggregator or leaf.")
  Role role = Role.ALL;

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description = "The address of all ports (default: 127.0.0.1).")
  String bind = "127.0.0.1";

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "For MySQL clients (default: 3306). 0 picks a free port.")
  int port = 3306;

  @Option(
      names = "--http-port",
      paramLabel = "PORT",
      description = "For the console, health checks and metrics (default: 8080).")
  int httpPort = ConsoleFlags.DEFAULT_HTTP_PORT;

  @Option(
      names = "--node-port",
      paramLabel = "PORT",
      description = "For other nodes (default: 3307).")
  int nodePort = 3307;

  @Option(
      names = "--scan-threads",
      paramLabel = "N",
      description = "Threads that scan tables (default: one per CPU).")
  @Nullable Integer scanThreads;

  @Option(
      names = "--segment-rows",
      paramLabel = "N",
      description = "The most rows of a segment (default: 1048576).")
  int segmentRows = StorageOptions.DEFAULT.segmentRows();

  @Option(
      names = "--buffer-rows",
      paramLabel = "N",
      description = "Rows at which a buffer is flushed (default: 65536).")
  int bufferRows = StorageOptions.DEFAULT.bufferRows();

  @Option(
      names = "--rowstore-percent",
      paramLabel = "N",
      description = "The share of query memory that rowstores may take (default: 60).")
  int rowstorePercent = NodeConfig.DEFAULT_ROWSTORE_PERCENT;

  @Option(
      names = "--warm-up",
      paramLabel = "TIME",
      description =
          "How long a start may prepare for the first queries (default: 5s). 0s skips it.")
  Duration warmUp = Duration.ofSeconds(5);

  @Mixin SlowLogFlags slowLogFlags = new SlowLogFlags();
  @Mixin ClientTlsFlags clientTlsFlags = new ClientTlsFlags();
  @Mixin ConsoleFlags consoleFlags = new ConsoleFlags();
  @Mixin ClusterFlags clusterFlags = new ClusterFlags();
  @Mixin BackupFlags backupFlags = new BackupFlags();
  @Mixin HelpOptions helpOptions = new HelpOptions();

  StartCommand(Map<String, String> environment, Consumer<NodeConfig> runNode) {
    this.environment = environment;
    this.runNode = runNode;
  }

  @Override
  public void run() {
    // Without it a node would look healthy until its first scan.
    if (ModuleLayer.boot().findModule(VECTOR_MODULE).isEmpty()) {
      throw new StartRefused("Java must be started with --add-modules=" + VECTOR_MODULE);
    }
    NodeConfig config =
        new NodeConfig(
            Values.folder("--data", data),
            role,
            bindAddress(),
            new Ports(role.isAggregator() ? port : 0, httpPort, nodePort),
            clientTlsFlags.toFiles(),
            consoleFlags.toOptions(httpPort),
            clusterFlags.toOptions(),
            backupFlags.toSettings(environment),
            Secrets.from(environment),
            slowLogFlags.toDefaults(),
            storageOptions(),
            processors(),
            NodeConfig.memoryBytesOfHeap(),
            rowstorePercent,
            warmUp);
    try (var _ = DataFolderLock.acquire(config.data())) {
      runNode.accept(config);
    }
  }

  private Processors processors() {
    Processors found =
        Processors.sizedFrom(
            Math.min(Runtime.getRuntime().availableProcessors(), NodeConfig.MAX_SCAN_THREADS),
            // Asking loads the Vector API, which an aggregator may never need.
            role.isLeaf() ? Executor.vectorBits() : 0,
            SystemFiles.affinity(Path.of("/")));
    return scanThreads == null ? found : found.withThreads(scanThreads);
  }

  private InetAddress bindAddress() {
    try {
      return InetAddress.getAllByName(bind)[0];
    } catch (UnknownHostException e) {
      throw new StartRefused("--bind '" + bind + "' is not an address or a known host name", e);
    }
  }

  private StorageOptions storageOptions() {
    try {
      return StorageOptions.DEFAULT.withRows(segmentRows, bufferRows);
    } catch (IllegalArgumentException e) {
      throw new StartRefused("Bad --segment-rows or --buffer-rows. " + e.getMessage(), e);
    }
  }
}
