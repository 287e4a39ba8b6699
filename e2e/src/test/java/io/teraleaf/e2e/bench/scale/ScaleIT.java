package io.teraleaf.e2e.bench.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.teraleaf.e2e.bench.Findings;
import io.teraleaf.e2e.harness.Slow;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.NodeCommand;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The benchmark at its least sizes. It throws if an answer is wrong or the node is killed. */
class ScaleIT {
  private static final Duration UNTIMED = Duration.ZERO;

  private final Findings findings = new Findings();

  @Test
  @Slow
  void hundredsOfSegmentsGiveRightAnswersAcrossRestarts(@TempDir Path folder) throws Exception {
    long rows = 123_456;
    new TenfoldTrades(new RepeatedTrades(1, rows), 1, UNTIMED, UNTIMED, findings)
        .run(folder, rows, 256);
    assertThat(findings.markdown()).contains("Seek by primary key", "From SIGTERM");
  }

  @Test
  @Slow
  void aTableOfThreeTimesTheMemoryLimitWorks(@TempDir Path folder) throws Exception {
    assumeTrue(Files.isWritable(Path.of("/sys/fs/cgroup/memory/tasks")), "It needs a cgroup");
    assumeFalse(Files.getFileStore(folder).type().equals("tmpfs"), "It needs a disk");
    try (MemoryCgroup cgroup = MemoryCgroup.create(512 << 20)) {
      new BeyondMemory(cgroup, 1, UNTIMED, UNTIMED, findings)
          .run(NodeCommand.of(Checkout.launcher(), folder.resolve("node")).on(cgroup));
    }
    assertThat(findings.markdown()).contains("nothing was killed");
  }
}
