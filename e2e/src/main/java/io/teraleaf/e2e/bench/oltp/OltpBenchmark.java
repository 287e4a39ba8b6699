package io.teraleaf.e2e.bench.oltp;

import io.teraleaf.e2e.bench.Benchmark;
import io.teraleaf.e2e.bench.Findings;
import io.teraleaf.e2e.bench.Machine;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.Folders;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.NodeProcess;
import io.teraleaf.e2e.node.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures transactions, seeks and joins. The report goes to stdout, progress to stderr. */
@Command(
    name = "oltp",
    description = "Measures the packaged product, over the wire, beside MySQL and beside itself.")
public final class OltpBenchmark extends Benchmark {
  private static final int MAX_SHRINK = 1024;

  enum Work {
    SYSBENCH,
    SEEK,
    INSERT,
    JOIN,
    SPARSE,
    UPDATED
  }

  @Option(names = "--cases", split = ",", paramLabel = "CASE", description = CASES)
  Set<Work> cases = EnumSet.allOf(Work.class);

  @Option(
      names = "--shrink",
      paramLabel = "N",
      description = "Divide all row counts by this power of two, up to 1024.")
  int shrink = 1;

  @Option(names = "--mysqld", paramLabel = "PROGRAM", description = "MySQL's server.")
  String mysqld = "mysqld";

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description = "Untimed runs of a statement; 8 times that for sysbench.")
  int warmUpSeconds = 6;

  @Option(
      names = "--measure",
      paramLabel = "SECONDS",
      description = "Timed runs of a statement; 10 times that for sysbench.")
  int measureSeconds = 3;

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    if (Integer.bitCount(shrink) != 1 || shrink < 1 || shrink > MAX_SHRINK) {
      System.err.println(
          "--shrink takes a power of two from 1 to " + MAX_SHRINK + ", not " + shrink);
      return 2;
    }
    if (cases.contains(Work.SYSBENCH)) {
      Programs.outputOf(List.of("sysbench", "--version"));
      if (Programs.outputOf(List.of(mysqld, "--version")).contains("MariaDB")) {
        throw new IOException(mysqld + " is MariaDB; name MySQL's own with --mysqld");
      }
    }
    Findings findings = new Findings();
    for (Work work : cases) {
      Path files = folder().resolve("oltp");
      Folders.delete(files);
      run(work, files, findings);
      Folders.delete(files);
    }
    System.out.printf(
        "%n%s%n%s, seed %d. Times and rates are warm medians, and answers are checked.%nMachine: %s.%n",
        findings.markdown(),
        shrink == 1 ? "Full size" : "1/" + shrink + " of the full size",
        seed,
        Machine.describe());
    return 0;
  }

  private void run(Work work, Path files, Findings findings)
      throws IOException, InterruptedException, SQLException {
    try (NodeProcess node =
            NodeProcess.start(NodeCommand.of(Checkout.launcher(), files.resolve("teraleaf")));
        Connection connection = node.connect()) {
      Sql.execute(connection, "CREATE DATABASE bench", "USE bench");
      Bench bench =
          new Bench(
              node,
              connection,
              findings,
              Duration.ofSeconds(warmUpSeconds),
              Duration.ofSeconds(measureSeconds),
              shrink,
              seed);
      switch (work) {
        case SYSBENCH -> Sysbench.run(bench, mysqld, files);
        case SEEK -> Seeks.run(bench);
        case INSERT -> KeyedInserts.run(bench);
        case JOIN -> SelectiveJoin.run(bench);
        case SPARSE -> SparseRows.run(bench);
        case UPDATED -> UpdatedScans.run(bench);
      }
    }
  }
}
