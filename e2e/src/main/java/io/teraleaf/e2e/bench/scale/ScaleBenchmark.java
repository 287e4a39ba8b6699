package io.teraleaf.e2e.bench.scale;

import io.teraleaf.e2e.bench.Benchmark;
import io.teraleaf.e2e.bench.Findings;
import io.teraleaf.e2e.bench.Machine;
import io.teraleaf.e2e.console.RowCount;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.Folders;
import io.teraleaf.e2e.node.NodeCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures what size does to a node. */
@Command(
    name = "scale",
    description = "Measures a billion trades against a tenth, and a table larger than memory.")
public final class ScaleBenchmark extends Benchmark {
  private static final long MIN_ROWS = 100_000;
  private static final int MIN_MEGABYTES = 512;

  enum Work {
    BILLION,
    MEMORY
  }

  @Option(names = "--cases", split = ",", paramLabel = "CASE", description = CASES)
  Set<Work> cases = EnumSet.allOf(Work.class);

  @Option(
      names = "--rows",
      converter = RowCount.class,
      description = "Trades in the larger table, as 500k or 200m.")
  long rows = 1_000_000_000;

  @Option(
      names = "--segment-rows",
      paramLabel = "ROWS",
      description = "The most trades in a segment. Fewer imitate a larger table.")
  int segmentRows = 1 << 20;

  @Option(names = "--memory", paramLabel = "MIB", description = "The node's memory limit.")
  int megabytes = 1024;

  @Option(names = "--warm-up", paramLabel = "SECONDS", description = "Untimed runs of a statement.")
  int warmUpSeconds = 3;

  @Option(names = "--measure", paramLabel = "SECONDS", description = "Timed runs of a statement.")
  int measureSeconds = 2;

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    if (rows < MIN_ROWS || megabytes < MIN_MEGABYTES) {
      System.err.printf("--rows takes at least %d, and --memory %d%n", MIN_ROWS, MIN_MEGABYTES);
      return 2;
    }
    Findings findings = new Findings();
    Duration warmUp = Duration.ofSeconds(warmUpSeconds);
    Duration measure = Duration.ofSeconds(measureSeconds);
    Path files = folder().resolve("scale");
    NodeCommand command = NodeCommand.of(Checkout.launcher(), files.resolve("teraleaf"));
    // Made first, so that a machine without cgroups says so at once.
    try (MemoryCgroup cgroup =
        cases.contains(Work.MEMORY) ? MemoryCgroup.create((long) megabytes << 20) : null) {
      if (cgroup != null) {
        Folders.delete(files);
        new BeyondMemory(cgroup, seed, warmUp, measure, findings).run(command.on(cgroup));
      }
    }
    if (cases.contains(Work.BILLION)) {
      Folders.delete(files);
      new TenfoldTrades(new RepeatedTrades(seed, rows), seed, warmUp, measure, findings)
          .run(files, rows, segmentRows);
    }
    Folders.delete(files);
    System.out.printf(
        "%n%s%nSeed %d. Answers are checked against the generator's.%nMachine: %s.%n",
        findings.markdown(), seed, Machine.describe());
    return 0;
  }
}
