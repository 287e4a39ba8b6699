package io.teraleaf.server.config;

import io.teraleaf.cluster.backup.BackupSettings;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.core.hardware.Processors;
import io.teraleaf.server.variable.SlowLogDefaults;
import io.teraleaf.storage.StorageOptions;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * All that a node is told. One that others can reach without a secret cannot be constructed.
 *
 * @param memoryBytes the share of the heap that queries, writes and storage may be charged for
 * @param rowstorePercent how much of the queries' memory rowstore tables may take
 * @param warmUp the time after which a warm-up is cut short; zero for none
 */
public record NodeConfig(
    Path data,
    Role role,
    InetAddress bind,
    Ports ports,
    Optional<ClientTlsFiles> clientTls,
    ConsoleOptions console,
    ClusterOptions cluster,
    BackupSettings backup,
    Secrets secrets,
    SlowLogDefaults slowLog,
    StorageOptions storage,
    Processors processors,
    long memoryBytes,
    int rowstorePercent,
    Duration warmUp) {
  public static final int MAX_SCAN_THREADS = 1024;
  public static final int DEFAULT_ROWSTORE_PERCENT = 60;
  private static final int MAX_ROWSTORE_PERCENT = 90;

  public NodeConfig {

    if (!bind.isLoopbackAddress() && !secrets.missing().isEmpty()) {
      throw new StartRefused(
          "%s is not a loopback address, so %s must be set, directly or in the _FILE form"
              .formatted(bind.getHostAddress(), String.join(" and ", secrets.missing())));
    }
    if (rowstorePercent < 0 || rowstorePercent > MAX_ROWSTORE_PERCENT) {
      throw new StartRefused(
          "--rowstore-percent must be from 0 to %d, not %d"
              .formatted(MAX_ROWSTORE_PERCENT, rowstorePercent));
    }
    if (clientTls.isPresent() && role.isAggregator()) {
      ports.checkConsolePort(console.tlsPort());
    }
    int scanThreads = processors.threads();
    if (scanThreads < 1 || scanThreads > MAX_SCAN_THREADS) {
      throw new StartRefused(
          "--scan-threads must be from 1 to %d, not %d".formatted(MAX_SCAN_THREADS, scanThreads));
    }
  }

  /** The rest of the heap is for what no budget counts: plans, packets and garbage. */
  public static long memoryBytesOfHeap() {
    return Runtime.getRuntime().maxMemory() / 4 * 3;
  }

  public String host() {
    return bind.getHostAddress();
  }
}
