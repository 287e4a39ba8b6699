package io.teraleaf.operator.plan;

import io.teraleaf.crds.cluster.ClusterSpec;
import io.teraleaf.operator.database.ListedDatabase;
import io.teraleaf.operator.database.ListedNode.Duty;
import io.teraleaf.operator.database.Listing;
import io.teraleaf.operator.model.Seat;
import java.util.List;
import java.util.Optional;

/**
 * Takes away the nodes beyond the counts.
 *
 * <pre>
 * a leaf is drained -> its claim is marked -> the node is removed -> its pod goes -> its claim goes
 * </pre>
 *
 * The mark is the point of no return. A removed node's volume is refused for ever, so if the count
 * is raised after that, the seat is first cleared and then gets a new one.
 */
final class Retirement {
  private static final String REASON = "ScalingIn";

  private final ClusterSpec spec;
  private final Listing listing;
  private final List<SeatState> leaving;

  Retirement(ClusterSpec spec, Listing listing, List<SeatState> seats) {
    this.spec = spec;
    this.listing = listing;
    leaving = seats.stream().filter(SeatState::isLeaving).toList().reversed();
  }

  /**
   * Deletes what is left of nodes that the database does not have. A claim goes only if that still
   * holds once its pod is gone, as a pod that was starting may have joined meanwhile.
   */
  Optional<Plan> clearAway() {
    return leaving.stream()
        .filter(state -> state.node().isEmpty() && (state.isRetired() || knowsAllNodes(state)))
        .flatMap(state -> clear(state).stream())
        .findFirst();
  }

  /** A node that is listed under a host that is no seat's could be this one. */
  private boolean knowsAllNodes(SeatState state) {
    return listing.nodes().stream()
        .allMatch(node -> Seat.at(state.seat().cluster(), node.host()).isPresent());
  }

  private static Optional<Plan> clear(SeatState state) {
    Seat seat = state.seat();
    if (state.hasLivePod()) {
      return Optional.of(
          new Plan(
              new Step.DeletePods(seat),
              REASON,
              "Deleting pod " + seat + ", which is no part of the cluster"));
    }
    return state
        .claim()
        .filter(claim -> state.pod().isEmpty() && !claim.deleting())
        .map(_ ->
            new Plan(
                new Step.DeleteClaim(seat),
                REASON,
                "Deleting claim " + seat + ", which holds nothing of the cluster"));
  }

  Optional<Plan> next() {
    return drain().or(() -> leaving.stream().findFirst().map(Retirement::remove));
  }

  /** All at once, so that no copy moves to a leaf that is to go next. */
  private Optional<Plan> drain() {
    return leaving.stream()
        .filter(state ->
            state.isLeaf() && (state.hasDuty(Duty.SERVING) || state.hasDuty(Duty.HANDING_OVER)))
        .findFirst()
        .map(state ->
            listing
                .firstDatabase(database -> database.replicas() > spec.leaves().count())
                .map(this::tooFewLeaves)
                .orElseGet(() ->
                    new Plan(
                        Step.Administer.on("DRAIN", state), REASON, "Draining " + state.seat())));
  }

  private Plan tooFewLeaves(ListedDatabase database) {
    int count = spec.leaves().count();
    return Plan.blocked(
        "TooFewLeaves",
        "Database '%s' has %d copies, which %d leaves cannot hold. Raise leaves.count, or lower %s"
            .formatted(
                database.name(),
                database.replicas(),
                count,
                database.minInSync() > count ? "its MIN_IN_SYNC and REPLICAS" : "spec.copies"));
  }

  private static Plan remove(SeatState state) {
    Seat seat = state.seat();
    if (state.node().isEmpty() || state.hasDuty(Duty.LEAVING)) {
      return Plan.await(REASON, "Waiting for " + seat + " to go");
    }
    int copies = state.node().get().copies();
    if (copies > 0) {
      return Plan.await(REASON, "Waiting for %d copies to move off %s".formatted(copies, seat));
    }
    if (state.claim().isPresent() && !state.isRetired()) {
      return new Plan(new Step.RetireClaim(seat), REASON, "Marking claim " + seat + " as retired");
    }
    return new Plan(
        Step.Administer.on("REMOVE", state), REASON, "Removing " + seat + " from the cluster");
  }
}
