package io.teraleaf.operator.plan;

import io.teraleaf.crds.cluster.ClusterSpec;
import io.teraleaf.operator.database.ListedNode;
import io.teraleaf.operator.database.ListedNode.Duty;
import io.teraleaf.operator.database.Listing;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Restarts pods that serve, one at a time: leaves, then aggregators, the leader last. Each node
 * hands over first, and goes when {@code STOP_CHECKS} has no objection. It is asked only while all
 * nodes are up and all copies in sync.
 */
final class Roll {
  static final String REASON = "Rolling";
  static final String WITH_DOWNTIME = "RollingWithDowntime";

  /** A node that has begun to hand over is finished first, even if the order has changed since. */
  private static final Comparator<SeatState> ORDER =
      Comparator.<SeatState, Boolean>comparing(state -> !state.hasDuty(Duty.HANDING_OVER))
          .thenComparing(state -> !state.isLosingVolume())
          .thenComparing(state -> !state.isLeaf())
          .thenComparing(state -> state.node().orElseThrow().leader());

  private final ClusterSpec spec;
  private final Target target;
  private final Listing listing;
  private final List<SeatState> seats;

  Roll(ClusterSpec spec, Target target, Listing listing, List<SeatState> seats) {
    this.spec = spec;
    this.target = target;
    this.listing = listing;
    this.seats = seats;
  }

  static boolean isDue(SeatState state, Target target) {
    return target.outdates(state) || state.isLosingVolume();
  }

  Optional<Plan> next() {
    return seats.stream().filter(state -> isDue(state, target)).min(ORDER).map(this::restart);
  }

  private Plan restart(SeatState state) {
    Optional<String> homeless = target.placement().reasonToKeep(state.seat());
    if (homeless.isPresent()) {
      return Plan.blocked(
          "NoZoneFits", "Not restarting pod %s. %s".formatted(state.seat(), homeless.get()));
    }
    ListedNode node = state.node().orElseThrow();
    Plan await =
        Plan.await(
            REASON, "Waiting until %s can stop. %s".formatted(state.seat(), node.detail()).strip());
    Plan handOver =
        new Plan(
            Step.Administer.on("HAND OVER", state),
            REASON,
            "Relieving " + state.seat() + " before its restart");
    boolean relieved = node.duty() == Duty.HANDING_OVER;
    return switch (node.objection()) {
      // Even a node that leads nothing is relieved, or it could be given something meanwhile.
      case NONE ->
          relieved
              ? new Plan(
                  new Step.RestartPod(state.seat()), REASON, "Restarting pod " + state.seat())
              : handOver;
      case LEADS_PARTITIONS, LEADS_CLUSTER -> relieved ? await : handOver;
      case LAST_COPY, MIN_IN_SYNC ->
          listing
              .firstDatabase(database -> database.replicas() <= database.minInSync())
              .map(database ->
                  interrupt(
                      state,
                      "Database '%s' has no copy to spare".formatted(database.name()),
                      "spec.copies"))
              .orElse(await);
      case MAJORITY ->
          spec.aggregators().count() == 1
              ? interrupt(state, "It is the only aggregator", "aggregators.count")
              : await;
      case UNKNOWN -> await;
    };
  }

  /** For an objection that follows from the cluster's layout, so that no wait would end it. */
  private Plan interrupt(SeatState state, String why, String remedy) {
    if (state.isLosingVolume()) {
      return volumeAtRisk(state, why + "; raise " + remedy + " to save it");
    }
    return switch (spec.downtimePolicy()) {
      case ALLOW ->
          new Plan(
              new Step.RestartPod(state.seat()),
              WITH_DOWNTIME,
              "Restarting pod %s, which interrupts service, as downtimePolicy is Allow. %s"
                  .formatted(state.seat(), why));
      case WAIT ->
          Plan.blocked(
              "DowntimeNotAllowed",
              "Restarting pod %s would interrupt service. %s. Raise %s, or set downtimePolicy: Allow"
                  .formatted(state.seat(), why, remedy));
    };
  }

  static Plan volumeAtRisk(SeatState state, String why) {
    return Plan.blocked(
        "VolumeAtRisk",
        "Claim %s is being deleted, and its data goes when its pod does. %s. To give the data up, delete the pod"
            .formatted(state.seat(), why));
  }
}
