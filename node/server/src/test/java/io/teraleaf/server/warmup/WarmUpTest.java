package io.teraleaf.server.warmup;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.backup.BackupSettings;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.core.hardware.Processors;
import io.teraleaf.server.config.ClusterOptions;
import io.teraleaf.server.config.ConsoleOptions;
import io.teraleaf.server.config.NodeConfig;
import io.teraleaf.server.config.Ports;
import io.teraleaf.server.config.Secrets;
import io.teraleaf.server.variable.SlowLogDefaults;
import io.teraleaf.storage.StorageOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarmUpTest {
  @TempDir Path folder;

  private final WarmUp warmUp = new WarmUp();

  @BeforeEach
  void leaveWhatAKilledWarmUpWould() throws IOException {
    Files.writeString(
        Files.createDirectory(folder.resolve("warm-up")).resolve("identity"), "half written");
  }

  /** One that fails counts no statements, so this also keeps the scripts valid. */
  @Test
  void runsItsStatementsAndLeavesNothing() {
    assertThat(warmUp.run(config(Duration.ofHours(1)))).isGreaterThan(30);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void withoutTimeItOnlyClearsAway() {
    assertThat(warmUp.run(config(Duration.ZERO))).isZero();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aCancelledOneDoesNotBegin() {
    warmUp.cancel();
    assertThat(warmUp.run(config(Duration.ofHours(1)))).isZero();
    assertThat(folder).isEmptyDirectory();
  }

  private NodeConfig config(Duration limit) {
    return new NodeConfig(
        folder,
        Role.LEAF,
        InetAddress.getLoopbackAddress(),
        Ports.ANY_FREE,
        Optional.empty(),
        new ConsoleOptions(0, List.of()),
        ClusterOptions.joining(List.of(), ""),
        BackupSettings.NONE,
        Secrets.NONE,
        SlowLogDefaults.STANDARD,
        StorageOptions.DEFAULT,
        Processors.of(1),
        48 << 20,
        0,
        limit);
  }
}
