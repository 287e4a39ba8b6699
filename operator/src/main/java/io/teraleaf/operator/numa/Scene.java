package io.teraleaf.operator.numa;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.teraleaf.crds.cluster.Leaves;
import io.teraleaf.crds.cluster.Placement;
import io.teraleaf.crds.cluster.PlacementStatus;
import io.teraleaf.operator.model.PodStates;
import io.teraleaf.operator.model.Role;
import io.teraleaf.operator.model.Seat;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All that placement is decided from.
 *
 * @param seats of both roles, with those that are on their way out
 * @param hosts the nodes, or empty if they were not read
 */
public record Scene(
    Leaves spec,
    PlacementStatus status,
    int copies,
    List<Seat> seats,
    Map<Seat, Pod> pods,
    Map<Seat, LeafReport> reports,
    Optional<List<Host>> hosts,
    Instant now) {
  Placement.NumaPolicy policy() {
    return spec.placement().numaPolicy();
  }

  /** Aggregators are never pinned on purpose, but a kubelet may reject them too. */
  Placement.NumaPolicy policy(Seat seat) {
    return seat.role() == Role.LEAF ? policy() : Placement.NumaPolicy.NONE;
  }

  List<Seat> wantedLeaves() {
    return seats.stream()
        .filter(seat -> seat.role() == Role.LEAF && seat.ordinal() < spec.count())
        .toList();
  }

  Optional<Pod> pod(Seat seat) {
    return Optional.ofNullable(pods.get(seat));
  }

  boolean isRunning(Seat seat) {
    return pod(seat).filter(pod -> isInPhase(pod, "Running")).isPresent();
  }

  /** The nodes that the leaves' selector and affinity allow, by name. */
  List<Host> selectedHosts() {
    return hosts.orElse(List.of()).stream()
        .filter(Selection.of(spec)::selects)
        .sorted(Comparator.comparing(Host::name))
        .toList();
  }

  /** Where a leaf runs or last ran, and where its volume may be. */
  Optional<String> formerNode(Seat seat) {
    return pod(seat)
        .filter(_ -> isRunning(seat))
        .flatMap(Scene::nodeOf)
        .or(() -> Optional.ofNullable(reports.get(seat)).map(LeafReport::node));
  }

  /** The other leaves that have a node and have not ended. */
  List<Pod> placedBeside(Seat seat) {
    return pods.entrySet().stream()
        .filter(each -> each.getKey().role() == Role.LEAF && !each.getKey().equals(seat))
        .map(Map.Entry::getValue)
        .filter(pod ->
            nodeOf(pod).isPresent() && !isInPhase(pod, "Failed") && !isInPhase(pod, "Succeeded"))
        .toList();
  }

  Duration age(Pod pod) {
    return Duration.between(Instant.parse(pod.getMetadata().getCreationTimestamp()), now);
  }

  static Optional<String> nodeOf(Pod pod) {
    return Optional.ofNullable(pod.getSpec().getNodeName());
  }

  static boolean isInPhase(Pod pod, String phase) {
    return pod.getStatus() != null && phase.equals(pod.getStatus().getPhase());
  }

  /** The scheduler's answer, if it has found no node. */
  static Optional<PodCondition> unschedulable(Pod pod) {
    return PodStates.condition(pod, "PodScheduled")
        .filter(
            condition -> nodeOf(pod).isEmpty() && "Unschedulable".equals(condition.getReason()));
  }
}
