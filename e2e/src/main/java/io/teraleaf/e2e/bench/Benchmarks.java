package io.teraleaf.e2e.bench;

import io.teraleaf.e2e.bench.charts.Charts;
import io.teraleaf.e2e.bench.cluster.ClusterBenchmark;
import io.teraleaf.e2e.bench.fanout.FanoutBenchmark;
import io.teraleaf.e2e.bench.ingest.IngestBenchmark;
import io.teraleaf.e2e.bench.mixed.MixedBenchmark;
import io.teraleaf.e2e.bench.oltp.OltpBenchmark;
import io.teraleaf.e2e.bench.operator.OperatorBenchmark;
import io.teraleaf.e2e.bench.scale.ScaleBenchmark;
import io.teraleaf.e2e.bench.soak.SoakBenchmark;
import io.teraleaf.e2e.bench.start.StartBenchmark;
import io.teraleaf.e2e.bench.tpch.TpchBenchmark;
import io.teraleaf.e2e.console.Commands;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** What {@code ./dev bench} runs. */
@Command(
    name = "./dev bench",
    scope = ScopeType.INHERIT,
    sortOptions = false,
    showDefaultValues = true,
    subcommands = {
      ScanBenchmark.class,
      OltpBenchmark.class,
      IngestBenchmark.class,
      TpchBenchmark.class,
      MixedBenchmark.class,
      ClusterBenchmark.class,
      FanoutBenchmark.class,
      SoakBenchmark.class,
      ScaleBenchmark.class,
      OperatorBenchmark.class,
      StartBenchmark.class,
      Charts.class,
    })
public final class Benchmarks {
  @Option(
      names = "--help",
      usageHelp = true,
      scope = ScopeType.INHERIT,
      showDefaultValue = Visibility.NEVER,
      description = "Show this text.")
  boolean help;

  public static void main(String[] arguments) {
    Commands.runAndExit(new Benchmarks(), arguments);
  }
}
