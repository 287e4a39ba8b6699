package io.teraleaf.e2e.bench.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.teraleaf.e2e.harness.Slow;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** One round of the soak's events, on little data. That is too short for anything to level off. */
class SoakIT {
  @Test
  @Slow
  void oneRoundLosesNothingAndSamplesEveryNode(@TempDir Path folder) throws Exception {
    assumeTrue(Files.exists(Path.of("/proc/self/maps")), "Sampling needs Linux");
    ByteArrayOutputStream report = new ByteArrayOutputStream();
    PrintStream out = System.out;
    System.setOut(new PrintStream(report, true, UTF_8));
    try {
      new CommandLine(new SoakBenchmark())
          .execute("--minutes=0", "--calm=0", "--rows=20k", "--pause=200", "--folder=" + folder);
    } finally {
      System.setOut(out);
    }
    assertThat(report.toString(UTF_8))
        .containsPattern("9 events, 4 kills .* 20 copies compared .* met")
        .contains("| 0 failed |", "| leaf1: live heap |");
    assertThat(folder.resolve("soak.csv"))
        .content()
        .contains("leaf4 threads,", "all nodes bytes on disk,");
  }
}
