package io.teraleaf.e2e.bench.mixed;

import io.teraleaf.e2e.bench.Benchmark;
import io.teraleaf.e2e.bench.Findings;
import io.teraleaf.e2e.bench.Machine;
import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.console.RowCount;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.Folders;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.NodeProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "mixed", description = "Measures several kinds of work on one node at once.")
public final class MixedBenchmark extends Benchmark {
  enum Work {
    ORDERS,
    CROWD,
    OVERLOAD
  }

  @Option(names = "--cases", split = ",", paramLabel = "CASE", description = CASES)
  Set<Work> cases = EnumSet.allOf(Work.class);

  @Option(
      names = "--rows",
      converter = RowCount.class,
      description = "Order lines, and trades, to begin with.")
  long rows = 5_000_000;

  @Option(names = "--clerks", description = "Connections that enter orders.")
  int clerks = 4;

  @Option(names = "--analysts", description = "Connections that run dashboard queries.")
  int analysts = 2;

  @Option(names = "--crowd", description = "Connections that ask for the top ten once a second.")
  int crowd = 200;

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description = "Untimed runs; 6 times that for the orders, and 2.5 times for the crowd.")
  int warmUpSeconds = 20;

  @Option(names = "--measure", paramLabel = "SECONDS", description = "Timed runs of each kind.")
  int measureSeconds = 25;

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    if (rows < 1000 || Math.min(clerks, Math.min(analysts, crowd)) < 1 || measureSeconds < 1) {
      System.err.println("It takes 1,000 rows, a connection of each kind and a second to measure");
      return 2;
    }
    Findings findings = new Findings();
    Path files = folder().resolve("mixed");
    for (Work work : cases) {
      Folders.delete(files);
      run(work, files, findings);
      Folders.delete(files);
    }
    System.out.printf(
        "%n%s%n%s rows, seed %d. Every answer is checked.%nMachine: %s.%n",
        findings.markdown(), Figures.count((double) rows), seed, Machine.describe());
    return 0;
  }

  private void run(Work work, Path files, Findings findings)
      throws IOException, InterruptedException, SQLException {
    try (NodeProcess node =
            NodeProcess.start(NodeCommand.of(Checkout.launcher(), files.resolve("teraleaf")));
        Bench bench = new Bench(node, findings, rows, seed)) {
      Duration warmUp = Duration.ofSeconds(warmUpSeconds);
      Duration measure = Duration.ofSeconds(measureSeconds);
      switch (work) {
        case ORDERS -> new Orders(bench, clerks, analysts).run(warmUp.multipliedBy(6), measure);
        case CROWD -> new Crowd(bench, crowd).run(warmUp, measure);
        case OVERLOAD -> new Overload(bench).run(warmUp, measure);
      }
    }
  }
}
