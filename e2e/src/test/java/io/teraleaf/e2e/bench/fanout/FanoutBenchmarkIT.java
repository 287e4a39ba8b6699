package io.teraleaf.e2e.bench.fanout;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.harness.Slow;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class FanoutBenchmarkIT {
  @Test
  @Slow
  void aTinyRunGivesTheRightAnswers(@TempDir Path folder) {
    String options = "--leaves 2 --leaf-cores 3 --rows 200k --warm-up 0 --measure 0 --folder";
    String[] arguments =
        Stream.concat(Stream.of(options.split(" ")), Stream.of(folder.toString()))
            .toArray(String[]::new);
    assertThat(new CommandLine(new FanoutBenchmark()).execute(arguments)).isZero();
  }
}
