package io.teraleaf.operator.plan;

import io.fabric8.kubernetes.api.model.Quantity;
import io.teraleaf.operator.model.Revisions;
import io.teraleaf.operator.plan.PodState.Phase;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Gives every seat its claim and a pod that can run. It stops no pod that serves, so it needs no
 * leave from the database, and a step that is refused does not hold up the others.
 */
final class Upkeep {
  /** How long an outdated pod may run without being ready, in case it is only recovering. */
  static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Observation seen;
  private final Target target;
  private final List<SeatState> seats;

  Upkeep(Observation seen, Target target, List<SeatState> seats) {
    this.seen = seen;
    this.target = target;
    // The founder goes first and alone.
    this.seats = seen.founded() ? seats : seats.subList(0, 1);
  }

  Optional<Plan> next() {
    return Stream.<Function<SeatState, Optional<Plan>>>of(
            this::tellZone,
            this::replaceClaim,
            this::replacePod,
            this::createPod,
            this::createClaim,
            this::growClaim)
        .flatMap(rule -> seats.stream().flatMap(state -> rule.apply(state).stream()))
        .filter(plan -> !seen.refusals().containsKey(plan.step()))
        .findFirst();
  }

  private Optional<Plan> tellZone(SeatState state) {
    return state
        .pod()
        .filter(pod -> pod.awaitsZone() && pod.phase() != Phase.FINISHED && state.hasLivePod())
        .map(_ ->
            new Plan(
                new Step.TellZone(state.seat()),
                "StartingPods",
                "Telling pod " + state.seat() + " its zone"));
  }

  /** A claim cannot be edited before it is bound, so one of a wrong class would wait for ever. */
  private Optional<Plan> replaceClaim(SeatState state) {
    return state
        .claim()
        .filter(claim -> !state.isLeaving() && !claim.deleting())
        .flatMap(ClaimState::unmetRevision)
        .filter(revision ->
            !revision.equals(Revisions.of(state.seat().role().of(seen.spec()).storage())))
        .map(_ ->
            new Plan(
                new Step.DeleteClaim(state.seat()),
                "ReplacingClaim",
                "Replacing claim " + state.seat() + ", which is outdated and never had a volume"));
  }

  private Optional<Plan> replacePod(SeatState state) {
    return state
        .pod()
        .flatMap(pod -> whyReplace(state, pod))
        .map(why ->
            new Plan(
                new Step.DeletePods(state.seat()),
                "ReplacingPod",
                "Replacing pod " + state.seat() + ", " + why));
  }

  private Optional<String> whyReplace(SeatState state, PodState pod) {
    if (pod.phase() == Phase.READY || pod.phase() == Phase.TERMINATING) {
      return Optional.empty();
    }
    Optional<String> misplaced = target.placement().reasonToReplace(state.seat());
    if (misplaced.isPresent()
        || (target.placement().isRejected(state.seat())
            && !target.outdates(state)
            && !state.isLosingVolume())) {
      return misplaced;
    }
    if (pod.phase() == Phase.FINISHED) {
      return Optional.of("which has ended");
    }
    if (state.isLosingVolume()) {
      // The kubelet mounts no claim that is being deleted, so a pending pod could never start.
      return Optional.of("whose claim is being deleted")
          .filter(_ -> pod.phase() == Phase.PENDING || isSpare(state));
    }
    // One that has merely crashed is better off as it is than with a revision that fails elsewhere.
    if (pod.phase() == Phase.CRASHED
        && seats.stream()
            .anyMatch(other -> other.isLeaf() == state.isLeaf() && failsAsAsked(other))) {
      return Optional.empty();
    }
    return Optional.of("which is outdated and does not serve")
        .filter(
            _ -> target.outdates(state) && (pod.phase() != Phase.RUNNING || isStuck(state, pod)));
  }

  private boolean failsAsAsked(SeatState state) {
    return !target.outdates(state) && state.pod().flatMap(PodState::trouble).isPresent();
  }

  /** Whether the cluster does without the node already. */
  private boolean isSpare(SeatState state) {
    return !state.isOnline()
        && seen.listing()
            .filter(listing ->
                listing.databases().stream().allMatch(database -> database.unavailable() == 0))
            .isPresent();
  }

  /** Without a leader no leaf is ready, through no fault of its own. */
  private boolean isStuck(SeatState state, PodState pod) {
    return pod.since().plus(PATIENCE).isBefore(seen.now())
        && (seen.listing().isPresent() || !state.isLeaf());
  }

  /** A node that is leaving runs until it is known to be gone: it may have copies, or a vote. */
  private Optional<Plan> createPod(SeatState state) {
    boolean needed = !state.isLeaving() || seen.listing().isEmpty() || state.node().isPresent();
    return state
        .claim()
        .filter(claim -> needed && state.pod().isEmpty() && !claim.deleting())
        .filter(_ -> target.placement().reasonToWait(state.seat()).isEmpty())
        .map(_ ->
            new Plan(
                new Step.CreatePod(state.seat(), !seen.founded()),
                "StartingPods",
                "Creating pod " + state.seat()));
  }

  private Optional<Plan> createClaim(SeatState state) {
    return state.wanted() && state.claim().isEmpty()
        ? Optional.of(
            new Plan(
                new Step.CreateClaim(state.seat()),
                "StartingPods",
                "Creating claim " + state.seat()))
        : Optional.empty();
  }

  private Optional<Plan> growClaim(SeatState state) {
    String size = state.seat().role().of(seen.spec()).storage().size();
    long bytes = new Quantity(size).getNumericalAmount().longValue();
    return state
        .claim()
        .filter(claim -> !state.isLeaving() && !claim.deleting() && claim.capacityBytes() > 0)
        .filter(claim -> Math.max(claim.requestedBytes(), claim.capacityBytes()) < bytes)
        .map(_ ->
            new Plan(
                new Step.GrowClaim(state.seat(), size),
                "GrowingVolumes",
                "Growing claim " + state.seat() + " to " + size));
  }
}
