package io.teraleaf.cluster.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.simulation.faults.Fault;
import io.teraleaf.cluster.simulation.runtime.Outcome;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Real nodes under seeded faults. {@link Scenario} has the steps, and {@link Ledger} the checks.
 */
class SimulationTest {
  private static final int USUAL_SEEDS = 200;
  private static final SortedMap<String, Long> EVENTS = new TreeMap<>();
  private static int runs;

  static LongStream seeds() {
    return Simulator.seeds(USUAL_SEEDS);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void everyGuaranteeHolds(long seed) {
    Outcome outcome = Simulator.run(seed);
    runs++;
    outcome.trace().counts().forEach((event, count) -> EVENTS.merge(event, count, Long::sum));
    Simulator.requireSuccess(outcome, seed);
  }

  /** The checks would also pass if nothing happened. */
  @AfterAll
  static void theSeedsHaveMetEveryFaultAndDoneWork() {
    if (runs >= USUAL_SEEDS) {
      assertThat(EVENTS)
          .containsKeys(
              Arrays.stream(Fault.values()).map(fault -> "faults " + fault).toArray(String[]::new))
          .containsKeys(
              "transactions ACKNOWLEDGED",
              "transactions ROLLED_BACK",
              "statements retried",
              "snapshots judged",
              "copies compared",
              "databases made");
    }
  }

  /** Another JVM has other hash codes, and has run no seed before. */
  @Test
  void aSeedRunsTheSameInAnotherJvm() throws IOException {
    long seed = seeds().max().orElseThrow();
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(argument -> argument.startsWith("--") || argument.equals("-ea"))
        .forEach(command::add);
    for (String setting : List.of("rounds", "verbose")) {
      Optional.ofNullable(System.getProperty(setting))
          .ifPresent(value -> command.add("-D" + setting + "=" + value));
    }
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Simulator.class.getName(),
            Long.toString(seed)));
    Process other = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (BufferedReader output = other.inputReader()) {
      String here = Simulator.run(seed).trace().fingerprint();
      assertThat(output.lines()).contains(here);
    } finally {
      other.destroyForcibly();
    }
  }
}
