package io.teraleaf.operator.plan;

import io.teraleaf.operator.database.ListedNode;
import io.teraleaf.operator.model.Role;
import io.teraleaf.operator.model.Seat;
import java.util.Optional;

/**
 * A seat that the spec asks for, or that still has a pod, a claim or a node.
 *
 * @param wanted whether the spec's count includes it
 * @param node empty also if the database cannot be asked
 */
public record SeatState(
    Seat seat,
    boolean wanted,
    Optional<PodState> pod,
    Optional<ClaimState> claim,
    Optional<ListedNode> node) {
  public boolean is(PodState.Phase phase) {
    return pod.filter(state -> state.phase() == phase).isPresent();
  }

  boolean isLeaf() {
    return seat.role() == Role.LEAF;
  }

  /** Whether it has a pod that nobody has deleted. */
  boolean hasLivePod() {
    return pod.isPresent() && !is(PodState.Phase.TERMINATING);
  }

  boolean isOnline() {
    return node.filter(ListedNode::online).isPresent();
  }

  /** Kubernetes and the database learn of a change at different times, so both must agree. */
  boolean isUp() {
    return is(PodState.Phase.READY) && isOnline();
  }

  boolean hasDuty(ListedNode.Duty duty) {
    return node.filter(listed -> listed.duty() == duty).isPresent();
  }

  boolean isRetired() {
    return claim.filter(ClaimState::retired).isPresent();
  }

  /** A node that has begun to be removed goes even if the count is raised again. */
  boolean isLeaving() {
    return !wanted || isRetired();
  }

  /** Whether the end of its pod is also the end of its volume. */
  boolean isLosingVolume() {
    return claim.filter(ClaimState::deleting).isPresent();
  }
}
