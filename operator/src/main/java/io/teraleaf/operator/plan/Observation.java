package io.teraleaf.operator.plan;

import io.teraleaf.crds.cluster.ClusterSpec;
import io.teraleaf.operator.database.Listing;
import io.teraleaf.operator.model.Role;
import io.teraleaf.operator.model.Seat;
import io.teraleaf.operator.report.Finding;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * A cluster at one moment.
 *
 * @param foundingRecorded whether this very resource has seen its cluster founded
 * @param restoring whether {@code spec.restore} is yet to end
 * @param listing empty if the database cannot be asked, for the reason in {@code silence}
 * @param refusals the steps that were refused a moment ago, and why
 */
public record Observation(
    String cluster,
    ClusterSpec spec,
    boolean foundingRecorded,
    boolean restoring,
    Map<Seat, PodState> pods,
    Map<Seat, ClaimState> claims,
    Optional<Listing> listing,
    String silence,
    Map<Step, Finding> refusals,
    Instant now) {

  /**
   * Whether the cluster has ever had a leader, after which no pod may found one. Until then only
   * the founder has a claim, so the claims that a deleted resource has left prove a founding too.
   */
  public boolean founded() {
    return foundingRecorded
        || claims.keySet().stream()
            .anyMatch(seat -> !seat.equals(new Seat(cluster, Role.AGGREGATOR, 0)))
        || pods.values().stream().anyMatch(pod -> pod.phase() == PodState.Phase.READY);
  }

  /** Aggregators first, each role by number. */
  public List<SeatState> seats() {
    NavigableSet<Seat> seats = new TreeSet<>(pods.keySet());
    seats.addAll(claims.keySet());
    listing.ifPresent(known ->
        known.nodes().forEach(node -> Seat.at(cluster, node.host()).ifPresent(seats::add)));
    for (Role role : Role.values()) {
      IntStream.range(0, role.of(spec).count())
          .forEach(ordinal -> seats.add(new Seat(cluster, role, ordinal)));
    }
    return seats.stream().map(this::stateOf).toList();
  }

  private SeatState stateOf(Seat seat) {
    return new SeatState(
        seat,
        seat.ordinal() < seat.role().of(spec).count(),
        Optional.ofNullable(pods.get(seat)),
        Optional.ofNullable(claims.get(seat)),
        listing.flatMap(known -> known.node(seat)));
  }
}
