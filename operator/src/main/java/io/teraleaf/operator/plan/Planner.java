package io.teraleaf.operator.plan;

import io.teraleaf.operator.database.ListedDatabase;
import io.teraleaf.operator.database.ListedNode.Duty;
import io.teraleaf.operator.database.Listing;
import io.teraleaf.operator.database.Sql;
import io.teraleaf.operator.plan.PodState.Phase;
import io.teraleaf.operator.report.Finding;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * Chooses a cluster's next step. The first of these that has one wins:
 *
 * <ol>
 *   <li>pausing, and what stops all pods together: hibernation and a change of trust
 *   <li>the operator's own account, if the database answers
 *   <li>{@link Upkeep}: every seat gets its claim and a pod that can run
 *   <li>the users of the spec
 *   <li>ending duties that the spec no longer calls for
 *   <li>once all nodes are up, the databases of the spec and the number of copies
 *   <li>{@link Retirement} of nodes beyond the counts
 *   <li>once all nodes are up and all copies in sync, {@link Roll}
 *   <li>rebalancing
 * </ol>
 *
 * From the fourth on, the database must answer.
 */
public final class Planner {
  static final String HIBERNATED = "Hibernated";
  static final String RESTARTING_ALL = "RestartingAll";

  private final Observation seen;
  private final Target target;
  private final List<SeatState> seats;

  private Planner(Observation seen, Target target) {
    this.seen = seen;
    this.target = target;
    seats = seen.seats();
  }

  public static Plan next(Observation seen, Target target) {
    Plan plan = new Planner(seen, target).choose();
    Finding refusal = seen.refusals().get(plan.step());
    return refusal == null ? plan : Plan.blocked(refusal.reason(), refusal.message());
  }

  public static Plan paused() {
    return new Plan(
        Step.Idle.REST, "Paused", "The operator changes nothing while spec.paused is set");
  }

  private Plan choose() {
    if (seen.spec().paused()) {
      return paused();
    }
    if (seen.spec().hibernate()) {
      return hibernate();
    }
    return stopAll(
            state -> state.pod().filter(pod -> !pod.trust().equals(target.trust())).isPresent(),
            RESTARTING_ALL,
            "Restarting all pods together, as their TLS or their cluster secret changes")
        .or(() -> seen.listing().flatMap(listing -> declarations(listing).ownAccount()))
        .or(() -> new Upkeep(seen, target, seats).next())
        .or(() -> seen.listing().map(this::withDatabase))
        .orElseGet(
            () -> Plan.await("AwaitingDatabase", "Waiting for the database: " + seen.silence()));
  }

  private Plan hibernate() {
    return stopAll(_ -> true, "Hibernating", "Stopping all pods")
        .orElseGet(() ->
            seen.pods().isEmpty()
                ? new Plan(Step.Idle.REST, HIBERNATED, "The pods are stopped and the volumes kept")
                : Plan.await("Hibernating", "Waiting for the pods to stop"));
  }

  private Optional<Plan> stopAll(Predicate<SeatState> concerned, String reason, String message) {
    List<SeatState> running =
        seats.stream().filter(SeatState::hasLivePod).filter(concerned).toList();
    if (running.isEmpty()) {
      return Optional.empty();
    }
    return running.stream()
        .filter(SeatState::isLosingVolume)
        .findFirst()
        .map(state -> Roll.volumeAtRisk(state, "All pods are to stop together"))
        .or(() ->
            Optional.of(
                new Plan(
                    new Step.DeletePods(running.stream().map(SeatState::seat).toList()),
                    reason,
                    message)));
  }

  private Plan withDatabase(Listing listing) {
    Retirement retirement = new Retirement(seen.spec(), listing, seats);
    Declarations declarations = declarations(listing);
    return declarations
        .users()
        .or(this::resume)
        .or(retirement::clearAway)
        .or(this::awaitNodes)
        .or(declarations::databases)
        .or(() -> setCopies(listing))
        .or(retirement::next)
        .or(() -> awaitCopies(listing))
        .or(() -> new Roll(seen.spec(), target, listing, seats).next())
        .or(() -> rebalance(listing))
        .or(this::awaitVolumes)
        .orElseGet(() -> new Plan(Step.Idle.REST, "Settled", "The cluster is as its spec says"));
  }

  private Declarations declarations(Listing listing) {
    return new Declarations(seen, listing, target.passwords());
  }

  /** For a change that was taken back midway. */
  private Optional<Plan> resume() {
    return seats.stream()
        .filter(state -> !state.isLeaving() && state.isUp())
        .filter(state ->
            state.hasDuty(Duty.DRAINING)
                || (state.hasDuty(Duty.HANDING_OVER) && !Roll.isDue(state, target)))
        .findFirst()
        .map(state ->
            new Plan(
                Step.Administer.resume(state),
                "Resuming",
                "Putting " + state.seat() + " back to work"));
  }

  private Optional<Plan> awaitNodes() {
    boolean rolling = seats.stream().anyMatch(target::outdates);
    return seats.stream()
        .filter(state -> !state.isLeaving() && !state.isUp())
        .findFirst()
        .map(state ->
            Plan.await(
                rolling ? Roll.REASON : "AwaitingNodes",
                "Waiting for "
                    + state.seat()
                    + (state.is(Phase.TERMINATING) ? " to stop" : " to be ready")));
  }

  private Optional<Plan> setCopies(Listing listing) {
    Integer copies = seen.spec().copies();
    if (copies == null) {
      return Optional.empty();
    }
    // A database is never taken below its MIN_IN_SYNC, which only its owner may give up.
    ToIntFunction<ListedDatabase> wanted = database -> Math.max(copies, database.minInSync());
    return listing
        .firstDatabase(database ->
            database.replicas() != wanted.applyAsInt(database) && database.creating() == 0)
        .filter(_ -> seats.stream().noneMatch(state -> state.wanted() && state.isRetired()))
        .map(database ->
            new Plan(
                new Step.Administer(
                    "ALTER DATABASE %s REPLICAS %d NOWAIT"
                        .formatted(Sql.identifier(database.name()), wanted.applyAsInt(database))),
                "ChangingCopies",
                "Changing database '%s' from %d copies to %d"
                    .formatted(database.name(), database.replicas(), wanted.applyAsInt(database))));
  }

  private Optional<Plan> awaitCopies(Listing listing) {
    return listing
        .firstDatabase(database -> !database.isAtRest())
        .map(database ->
            database.hasAllCopies()
                ? Plan.await(
                    "Rebalancing",
                    "Waiting for %d partitions of database '%s' to be placed"
                        .formatted(database.moving() + database.creating(), database.name()))
                : Plan.await(
                    "Repairing",
                    "Waiting for the copies of database '%s' to be in sync"
                        .formatted(database.name())))
        .or(() ->
            seats.stream()
                .filter(state -> state.node().filter(node -> node.outOfSync() > 0).isPresent())
                .findFirst()
                .map(state ->
                    Plan.await(
                        "Repairing",
                        "Waiting for the copies on " + state.seat() + " to be in sync")));
  }

  private static Optional<Plan> rebalance(Listing listing) {
    return listing
        .firstDatabase(database -> !database.balanced())
        .map(database ->
            new Plan(
                new Step.Administer(
                    "REBALANCE PARTITIONS ON " + Sql.identifier(database.name()) + " NOWAIT"),
                "Rebalancing",
                "Spreading database '" + database.name() + "' over the leaves"));
  }

  private Optional<Plan> awaitVolumes() {
    return seen.refusals().entrySet().stream()
        .filter(refusal -> refusal.getKey() instanceof Step.GrowClaim)
        .findFirst()
        .map(refusal -> Plan.blocked(refusal.getValue().reason(), refusal.getValue().message()))
        .or(() ->
            seats.stream()
                .filter(state -> state.claim().filter(ClaimState::isGrowing).isPresent())
                .findFirst()
                .map(state ->
                    Plan.await(
                        "GrowingVolumes",
                        "Waiting for the storage driver to grow the volume of claim "
                            + state.seat())));
  }
}
