package io.teraleaf.cluster.simulation;

import io.teraleaf.cluster.simulation.faults.Fault;
import io.teraleaf.cluster.simulation.faults.Nemesis;
import io.teraleaf.cluster.simulation.rewriting.PlantedFault;
import io.teraleaf.cluster.simulation.rewriting.RewritingLoader;
import io.teraleaf.cluster.simulation.runtime.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Runs scenarios, and explains those that fail. All share one set of rewritten classes. */
final class Simulator {
  private static final RewritingLoader LOADER = new RewritingLoader();
  private static final Path TRACES = Path.of("target", "simulation");
  private static final int LAST_LINES = 40;

  private Simulator() {}

  /** With the faults that the seed chooses. */
  static Outcome run(long seed) {
    return run(seed, List.of());
  }

  /** A planted bug must reach no run but its own, even if tests run side by side. */
  static synchronized Outcome run(long seed, List<Fault> faults, PlantedFault bug) {
    return bug.whileActive(() -> run(seed, faults));
  }

  static synchronized Outcome run(long seed, List<Fault> faults) {
    return LOADER.run(Scenario.class, seed, faults.stream().map(Fault::name).toList());
  }

  /** Prints the fingerprint of a seed's run. */
  public static void main(String[] arguments) {
    System.out.println(run(Long.parseLong(arguments[0])).trace().fingerprint());
  }

  /** {@code -Dseed} alone names one seed, and with {@code -Dseeds} the first of that many. */
  static LongStream seeds(int usualCount) {
    long first = Long.getLong("seed", 1);
    int count = Integer.getInteger("seeds", System.getProperty("seed") == null ? usualCount : 1);
    return LongStream.range(first, first + count);
  }

  /** Keeps the trace in a file if the run has failed, or if it was asked for alone. */
  static void requireSuccess(Outcome outcome, long seed) {
    if (outcome.failure().isEmpty() && seeds(2).count() > 1) {
      return;
    }
    Path file = TRACES.resolve("seed-" + seed + ".txt").toAbsolutePath();
    List<String> lines = outcome.trace().lines();
    try {
      Files.createDirectories(TRACES);
      Files.write(file, lines);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    outcome
        .failure()
        .ifPresent(failure -> {
          throw new AssertionError(
              """
              Seed %d: %s
              Replay: ./dev test -pl node/cluster -am -Dtest=SimulationTest -Dseed=%d -Drounds=%d
              Trace: %s
              %s
              """
                  .formatted(seed, failure, seed, Scenario.MOST_ROUNDS, file, excerptOf(lines)),
              failure);
        });
  }

  /** The faults, and then all that came last. */
  private static String excerptOf(List<String> lines) {
    int last = Math.max(0, lines.size() - LAST_LINES);
    return Stream.concat(
            lines.stream().limit(last).filter(line -> line.contains(Nemesis.MARK)),
            lines.stream().skip(last))
        .collect(Collectors.joining("\n"));
  }
}
