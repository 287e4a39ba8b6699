package io.teraleaf.e2e.bench.tpch;

import io.teraleaf.e2e.bench.Benchmark;
import io.teraleaf.e2e.bench.Findings;
import io.teraleaf.e2e.bench.Machine;
import io.teraleaf.e2e.node.Folders;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;

/** Measures analytical queries. The report goes to stdout, progress to stderr. */
@Command(name = "tpch", description = "Measures the TPC-H queries, over the wire, beside DuckDB.")
public final class TpchBenchmark extends Benchmark {
  enum Work {
    QUERIES,
    LEAVES,
    GROUPS
  }

  private static final long GROUPED_ROWS_AT_SCALE_ONE = 100_000_000;

  @Option(names = "--cases", split = ",", paramLabel = "CASE", description = CASES)
  Set<Work> cases = EnumSet.allOf(Work.class);

  @Option(names = "--scale", description = "TPC-H's scale factor.")
  double scale = 1;

  @Option(
      names = "--queries",
      split = ",",
      paramLabel = "N",
      showDefaultValue = Visibility.NEVER,
      description = "Numbers from 1 to 22. Default: all.")
  List<Integer> numbers = IntStream.rangeClosed(1, TpchQuery.COUNT).boxed().toList();

  @Option(
      names = "--keep",
      description = "Keep the files and loaded data for later runs, which reuse them.")
  boolean keep;

  @Option(names = "--profile", description = "Print each query's warm profile.")
  boolean profile;

  @Option(names = "--warm-up", paramLabel = "SECONDS", description = "Untimed runs of a query.")
  int warmUpSeconds = 3;

  @Option(
      names = "--measure",
      paramLabel = "SECONDS",
      description = "Timed runs of a query, at least 15; with 0, only 3.")
  int measureSeconds = 1;

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    if (!(scale > 0) || warmUpSeconds < 0 || measureSeconds < 0) {
      System.err.println("--scale takes a number above 0, and --warm-up and --measure one from 0");
      return 2;
    }
    Bench bench =
        new Bench(
            folder().resolve("tpch-scale-" + scale),
            new Findings(),
            Duration.ofSeconds(warmUpSeconds),
            Duration.ofSeconds(measureSeconds),
            Runtime.getRuntime().availableProcessors(),
            profile);
    List<TpchQuery> chosen = new ArrayList<>();
    for (int number : numbers) {
      chosen.add(TpchQuery.read(number));
    }
    Queries queries = new Queries(bench, new TpchData(bench.folder(), scale), chosen);
    for (Work work : cases) {
      switch (work) {
        case QUERIES -> queries.onOneProcess();
        case LEAVES -> queries.onTwoLeaves();
        case GROUPS ->
            new ManyGroups(bench, Math.round(scale * GROUPED_ROWS_AT_SCALE_ONE), seed).run();
      }
    }
    System.out.printf(
        "%n%s%nScale %s, %d threads each. Times are warm medians with equal answers.%nMachine: %s.%n",
        bench.findings().markdown(), scale, bench.threads(), Machine.describe());
    if (!keep) {
      Folders.delete(bench.folder());
    }
    return 0;
  }
}
