package io.teraleaf.e2e.bench.fanout;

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
