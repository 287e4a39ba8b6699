package io.teraleaf.cluster.simulation;

import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Real nodes under seeded faults. {@link Scenario} has the steps, and {@link Ledger} the checks.
 */
class SimulationTest {
  static LongStream seeds() {
    return Simulator.seeds(200);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void everyGuaranteeHolds(long seed) {
    Simulator.requireSuccess(Simulator.run(seed), seed, SimulationTest.class);
  }
}
