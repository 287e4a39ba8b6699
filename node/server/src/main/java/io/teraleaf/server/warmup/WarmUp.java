package io.teraleaf.server.warmup;

import io.teraleaf.cluster.backup.BackupSettings;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.hardware.Processors;
import io.teraleaf.core.io.LocalDisk;
import io.teraleaf.server.config.ClusterOptions;
import io.teraleaf.server.config.ConsoleOptions;
import io.teraleaf.server.config.NodeConfig;
import io.teraleaf.server.config.Ports;
import io.teraleaf.server.config.Secrets;
import io.teraleaf.server.node.Node;
import io.teraleaf.server.variable.SlowLogDefaults;
import io.teraleaf.storage.StorageOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.logging.Logger;
import java.util.stream.Stream;

/**
 * Runs a {@link Rehearsal} on a scratch node in this process. That node has its own folder, ports,
 * secrets and metrics, so the real one inherits nothing but loaded classes, the parser's tables and
 * compiled code. A failure costs only that gain.
 */
public final class WarmUp {
  private static final String FOLDER = "warm-up";
  private static final Logger LOG = Logger.getLogger(WarmUp.class.getName());

  private volatile boolean cancelled;
  private volatile CompletableFuture<Boolean> ended = CompletableFuture.completedFuture(true);

  /** For a node that is yet to start. Gives the number of statements that it ran. */
  public int run(NodeConfig node) {
    ended = new CompletableFuture<>();
    long startNanos = System.nanoTime();
    BooleanSupplier isOver =
        () -> cancelled || System.nanoTime() - startNanos >= node.warmUp().toNanos();
    Path folder = node.data().resolve(FOLDER);
    try {
      // A process that was killed has left its folder.
      delete(folder);
      return isOver.getAsBoolean() ? 0 : rehearse(scratchConfig(node, folder), isOver);
    } catch (SQLException | RuntimeException e) {
      LOG.warning("The first statements will be slower, as the warm-up failed: " + e);
      return 0;
    } finally {
      ended.complete(true);
    }
  }

  /** Cuts it short, and returns when its folder is gone. */
  public void cancel() {
    cancelled = true;
    ended.join();
  }

  private static int rehearse(NodeConfig config, BooleanSupplier isOver) throws SQLException {
    try (Node scratch = Node.start(config, LocalDisk.withoutSyncs())) {
      return Rehearsal.run(
          new Address(config.host(), scratch.mysqlPort()), config.secrets().rootPassword(), isOver);
    } finally {
      delete(config.data());
    }
  }

  private static NodeConfig scratchConfig(NodeConfig node, Path folder) {
    return new NodeConfig(
        folder,
        Role.ALL,
        InetAddress.getLoopbackAddress(),
        Ports.ANY_FREE,
        Optional.empty(),
        new ConsoleOptions(0, List.of()),
        ClusterOptions.joining(List.of(), ""),
        BackupSettings.NONE,
        new Secrets(UUID.randomUUID().toString(), UUID.randomUUID().toString()),
        new SlowLogDefaults(false, 0),
        StorageOptions.DEFAULT,
        Processors.of(2),
        node.memoryBytes(),
        NodeConfig.DEFAULT_ROWSTORE_PERCENT,
        Duration.ZERO);
  }

  private static void delete(Path folder) {
    if (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.toList().reversed()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw SqlException.diskFailure(folder, e);
    }
  }
}
