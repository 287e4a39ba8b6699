package io.teraleaf.cluster.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.simulation.faults.Fault;
import io.teraleaf.cluster.simulation.rewriting.PlantedFault;
import io.teraleaf.cluster.simulation.runtime.Outcome;
import io.teraleaf.cluster.simulation.runtime.Violation;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The simulation finds bugs that are put into the product on purpose. */
class PlantedFaultsTest {
  /** Far more than any needs, as each change to the product gives the seeds other runs. */
  private static final int MOST_SEEDS = 500;

  private static final String MISSING = "A committed transaction is missing";

  /** The faults under which a bug soon shows, and the check that it must then fail. */
  private record Hunt(String violation, List<Fault> faults) {
    Hunt(String violation, Fault... faults) {
      this(violation, List.of(faults));
    }
  }

  private static Hunt huntFor(PlantedFault bug) {
    return switch (bug) {
      case PROMOTE_A_STALE_COPY -> new Hunt(MISSING, Fault.RELAY);
      case ACKNOWLEDGE_WITHOUT_A_FOLLOWER ->
          new Hunt(MISSING, Fault.STRANDED_LEAF, Fault.STRANDED_LEAF);
      case ACKNOWLEDGE_WITHOUT_A_SYNC -> new Hunt(MISSING, Fault.BLACKOUT);
      case CONFIRM_WITHOUT_STORING -> new Hunt("Copies differ", Fault.CLOCK_JUMP);
      case READ_WITHOUT_A_LEASE -> new Hunt(MISSING, Fault.STRANDED_LEAF);
      case SNAPSHOT_WITHOUT_THE_LEADER -> new Hunt(MISSING, Fault.CLOCK_JUMP, Fault.CLOCK_JUMP);
      case IGNORE_THE_DECISION ->
          new Hunt("A snapshot holds part of a transaction", Fault.KILL, Fault.KILL, Fault.KILL);
    };
  }

  @ParameterizedTest
  @EnumSource
  void aSeedFailsWithTheBugAndPassesWithoutIt(PlantedFault bug) {
    Hunt hunt = huntFor(bug);
    long seed =
        LongStream.rangeClosed(1, MOST_SEEDS)
            .filter(each -> violates(Simulator.run(each, hunt.faults(), bug), hunt.violation()))
            .findFirst()
            .orElseThrow(() -> new AssertionError("No seed finds " + bug));

    assertThat(Simulator.run(seed, hunt.faults()).failure())
        .as("seed %d under %s", seed, hunt.faults())
        .isEmpty();
  }

  private static boolean violates(Outcome outcome, String guarantee) {
    return outcome
        .failure()
        .filter(
            failure -> failure instanceof Violation && failure.getMessage().startsWith(guarantee))
        .isPresent();
  }
}
