package io.teraleaf.e2e.bench.cluster;

import io.teraleaf.e2e.bench.Benchmark;
import io.teraleaf.e2e.bench.Findings;
import io.teraleaf.e2e.bench.Machine;
import io.teraleaf.e2e.cluster.PrivateNetwork;
import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.console.RowCount;
import io.teraleaf.e2e.node.Folders;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures a cluster of local processes. The report goes to stdout, progress to stderr. */
@Command(
    name = "cluster",
    description =
        "Measures failovers, planned changes, the cost of copies and the scaling of scans.")
public final class ClusterBenchmark extends Benchmark {
  enum Work {
    KILL,
    FREEZE,
    PARTITION,
    PLANNED,
    WRITES,
    SCAN
  }

  @Option(names = "--cases", split = ",", paramLabel = "CASE", description = CASES)
  Set<Work> cases = EnumSet.allOf(Work.class);

  @Option(
      names = "--rows",
      paramLabel = "N",
      converter = RowCount.class,
      description = "Rows that are scanned. A load has a tenth, and a failing cluster a twentieth.")
  long rows = 100_000_000;

  @Option(names = "--rounds", paramLabel = "N", description = "How often each fault strikes.")
  int rounds = 5;

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description = "Untimed work; up to 5 times that for a new cluster.")
  int warmUpSeconds = 6;

  @Option(
      names = "--measure",
      paramLabel = "SECONDS",
      description = "Timed runs of a scan, or one of five turns of inserts.")
  int measureSeconds = 3;

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    if (rounds < 1 || warmUpSeconds < 0 || measureSeconds < 0) {
      System.err.println("--rounds takes a number from 1, and --warm-up and --measure one from 0");
      return 2;
    }
    Bench bench =
        new Bench(
            folder().resolve("cluster"),
            new Findings(),
            Duration.ofSeconds(warmUpSeconds),
            Duration.ofSeconds(measureSeconds),
            rows,
            rounds,
            seed);
    StringBuilder notes = new StringBuilder();
    for (Work work : cases) {
      Optional<String> obstacle = obstacleTo(work);
      if (obstacle.isPresent()) {
        notes.append("The case %s was not measured. %s%n".formatted(work, obstacle.get()));
        continue;
      }
      Folders.delete(bench.folder());
      switch (work) {
        case KILL -> Failovers.afterKills(bench);
        case FREEZE -> Failovers.afterFreezes(bench);
        case PARTITION -> Failovers.afterPartitions(bench);
        case PLANNED -> PlannedChanges.run(bench);
        case WRITES -> WriteRates.run(bench);
        case SCAN -> Scaling.run(bench);
      }
      Folders.delete(bench.folder());
    }
    System.out.printf(
        "%n%s%n%s%s rows, seed %d. Rates are warm medians, and answers and stored rows are checked.%nMachine, shared by all nodes and clients: %s.%n",
        bench.findings().markdown(), notes, Figures.count((double) rows), seed, Machine.describe());
    return 0;
  }

  private static Optional<String> obstacleTo(Work work) throws InterruptedException {
    if (work == Work.SCAN && !System.getProperty("os.name", "").equals("Linux")) {
      return Optional.of("Binding a leaf to a processor needs Linux.");
    }
    return work == Work.PARTITION ? PrivateNetwork.obstacle() : Optional.empty();
  }
}
