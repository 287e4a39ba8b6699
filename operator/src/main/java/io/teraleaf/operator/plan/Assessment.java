package io.teraleaf.operator.plan;

import io.teraleaf.crds.cluster.ClusterStatus;
import io.teraleaf.operator.plan.PodState.Phase;
import io.teraleaf.operator.report.Conditions;
import io.teraleaf.operator.report.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The three conditions of a cluster. */
public record Assessment(Finding ready, Finding progressing, Finding degraded) {
  public static final String RESTORING = "Restoring";

  private static final String STARTING = "Starting";

  /** Scheduling fails for a moment while a volume is provisioned. */
  private static final Duration SCHEDULING_TIME = Duration.ofSeconds(20);

  /**
   * Judges a cluster that the operator is about to take a step on.
   *
   * @param problems what is wrong with its Secrets, Services and the like
   */
  public static Assessment of(
      Observation seen, Plan plan, List<Finding> problems, Conditions before) {
    List<SeatState> seats = seen.seats();
    Finding ready = ready(seen, seats, plan, before);
    boolean atWork = plan.step() != Step.Idle.REST && plan.step() != Step.Idle.BLOCKED;
    Finding degraded =
        Optional.of(Finding.yes(plan.reason(), plan.message()))
            .filter(_ -> plan.step() == Step.Idle.BLOCKED)
            .or(() -> problems.stream().findFirst())
            .or(() -> seen.refusals().values().stream().findFirst())
            .or(() ->
                seats.stream().flatMap(state -> trouble(state, seen.now()).stream()).findFirst())
            .or(() -> shortfall(seen, seats, ready))
            .orElse(Finding.no("Healthy", "Nothing is known to be wrong"));
    return new Assessment(ready, new Finding(atWork, plan.reason(), plan.message()), degraded);
  }

  /** Whether a step is one that a person would want to be warned of. */
  public static boolean interruptsService(Plan plan) {
    return plan.reason().equals(Roll.WITH_DOWNTIME) || plan.reason().equals(Planner.RESTARTING_ALL);
  }

  private static Finding ready(
      Observation seen, List<SeatState> seats, Plan plan, Conditions before) {
    if (seen.spec().hibernate() && (!seen.spec().paused() || seen.pods().isEmpty())) {
      return Finding.no(Planner.HIBERNATED, "spec.hibernate is set");
    }
    // A database takes its partitions and copies from the leaves that have joined by then.
    boolean starting =
        Set.of("", STARTING, Planner.HIBERNATED).contains(before.reason(ClusterStatus.READY));
    List<SeatState> wanted = seats.stream().filter(SeatState::wanted).toList();
    long up = wanted.stream().filter(SeatState::isUp).count();
    if (starting && up < wanted.size()) {
      return Finding.no(STARTING, "%d of %d nodes are up".formatted(up, wanted.size()));
    }
    if ((starting || before.reason(ClusterStatus.READY).equals(RESTORING))
        && Declarations.REASONS.contains(plan.reason())) {
      return Finding.no(STARTING, plan.message());
    }
    return seen.listing()
        .map(listing ->
            listing
                .firstDatabase(database -> !database.takesWrites())
                .map(database ->
                    Finding.no(
                        "PartitionsUnavailable",
                        "Database '%s' has %d partitions that are unavailable and %d that are read-only"
                            .formatted(
                                database.name(), database.unavailable(), database.readOnly())))
                .orElse(Finding.yes("Serving", "All databases take reads and writes")))
        .orElseGet(() -> Finding.no("DatabaseUnreachable", unreachable(seen)));
  }

  private static String unreachable(Observation seen) {
    return isLate(seen)
        ? seen.silence()
            + ". Most of the voting aggregators must run on their own volumes; a cluster that has lost those is not founded again"
        : seen.silence();
  }

  private static Optional<Finding> trouble(SeatState state, Instant now) {
    if (state.claim().filter(ClaimState::lost).isPresent()) {
      return Optional.of(
          Finding.yes(
              "VolumeLost",
              "The volume of claim %s is gone. Delete the claim to have it rebuilt"
                  .formatted(state.seat())));
    }
    return state
        .pod()
        .flatMap(pod ->
            pod.trouble()
                .filter(found ->
                    !found.reason().equals(PodState.UNSCHEDULABLE)
                        || pod.since().plus(SCHEDULING_TIME).isBefore(now)));
  }

  private static Optional<Finding> shortfall(
      Observation seen, List<SeatState> seats, Finding ready) {
    if (ready.reason().equals(STARTING)) {
      String why = seen.listing().isEmpty() ? unreachable(seen) : ready.message();
      return Optional.of(Finding.yes("SlowStart", why)).filter(_ -> isLate(seen));
    }
    if (!ready.holds()) {
      return Optional.of(Finding.yes(ready.reason(), ready.message()))
          .filter(_ -> !ready.reason().equals(Planner.HIBERNATED));
    }
    return seats.stream()
        .filter(state -> state.node().isPresent() && !state.isUp() && !state.isRetired())
        .findFirst()
        .map(state -> Finding.yes("NodeDown", state.seat() + " is down"))
        .or(() ->
            seen.listing()
                .flatMap(listing -> listing.firstDatabase(database -> !database.hasAllCopies()))
                .map(database ->
                    Finding.yes(
                        "UnderReplicated",
                        "%d partitions of database '%s' have fewer than %d copies in sync"
                            .formatted(
                                database.underReplicated(),
                                database.name(),
                                database.replicas()))));
  }

  private static boolean isLate(Observation seen) {
    return seen.pods().values().stream()
        .anyMatch(pod ->
            pod.phase() != Phase.READY && pod.since().plus(Upkeep.PATIENCE).isBefore(seen.now()));
  }
}
