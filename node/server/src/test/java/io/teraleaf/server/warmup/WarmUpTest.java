package io.teraleaf.server.warmup;

import io.teraleaf.server.config.Ports;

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
