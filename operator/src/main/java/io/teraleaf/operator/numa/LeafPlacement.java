package io.teraleaf.operator.numa;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.teraleaf.crds.cluster.Placement;
import io.teraleaf.crds.cluster.Placement.NumaPolicy;
import io.teraleaf.crds.cluster.PlacementStatus;
import io.teraleaf.crds.cluster.PlacementStatus.Rejection;
import io.teraleaf.crds.cluster.PlacementStatus.ZoneSize;
import io.teraleaf.operator.model.PodShape;
import io.teraleaf.operator.model.Seat;
import io.teraleaf.operator.plan.PlacementAdvice;
import io.teraleaf.operator.report.Finding;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * How leaves are sized, and where the next pod of each may go.
 *
 * <p>The scheduler counts only a node's totals, and the kubelet rejects a pod that fits none of its
 * zones. So each new pod is kept off the nodes that have no zone for it. Since that depends on
 * where the others went, pods are made one at a time. One that fits nowhere is made all the same,
 * for an autoscaler to see, and is made again when it would be steered otherwise.
 */
public final class LeafPlacement implements PlacementAdvice {
  /** A pod that the scheduler cannot place holds the others up no longer. */
  private static final Duration SCHEDULER_PATIENCE = Duration.ofSeconds(30);

  private static final int PREFERRED_ATTEMPTS = 2;

  private final Scene scene;
  private final Rejections rejections;
  private final Optional<ZoneSize> zoneSize;

  public LeafPlacement(Scene scene) {
    this.scene = scene;
    rejections = Rejections.in(scene);
    zoneSize = ZoneSizing.of(scene);
  }

  public PodShape shape() {
    ResourceRequirements given = scene.spec().resources();
    return new PodShape(
        scene.policy() == NumaPolicy.NONE ? given : size().pinned(given),
        Selection.of(scene.spec()).cpuLabels().stream()
            .collect(Collectors.toMap(label -> label, _ -> "true")),
        // Unless it is told otherwise, HotSpot keeps to AVX2 on the first Skylake servers.
        scene.spec().placement().cpuClass() == Placement.CpuClass.SKYLAKE
            ? List.of("-XX:UseAVX=3")
            : List.of());
  }

  /**
   * The next pod of a seat.
   *
   * @param builder makes it in a shape, with the revision of {@link #shape}
   */
  public Pod pod(Seat seat, Function<PodShape, Pod> builder) {
    Steering steering = steer(seat);
    ResourceRequirements given = scene.spec().resources();
    // Not a whole zone's worth, which a node that has no zone free would not have.
    return steering.applyTo(
        builder.apply(
            steering.unpinned() ? shape().with(Size.covering(given).unpinned(given)) : shape()));
  }

  @Override
  public Optional<String> reasonToWait(Seat seat) {
    if (scene.policy(seat) == NumaPolicy.NONE) {
      return Optional.empty();
    }
    if (lacksSize()) {
      return lack(seat);
    }
    if (!Fit.knowsZones(scene) || fit(seat).nodes().isEmpty()) {
      return Optional.empty();
    }
    return scene.wantedLeaves().stream()
        .filter(other ->
            !other.equals(seat) && scene.pod(other).filter(this::awaitsScheduler).isPresent())
        .map(other -> "%s waits until %s has a node.".formatted(seat, other))
        .findFirst();
  }

  private Steering steer(Seat seat) {
    SortedMap<String, Rejection> avoided = rejections.avoided(seat, scene.formerNode(seat));
    if (scene.policy(seat) == NumaPolicy.NONE) {
      return new Steering(new TreeSet<>(avoided.keySet()), false);
    }
    if (scene.policy() == NumaPolicy.PREFERRED && (givesUp(seat) || lack(seat).isPresent())) {
      avoided.values().removeIf(Rejections::concernsPinning);
      return new Steering(new TreeSet<>(avoided.keySet()), true);
    }
    return new Steering(fit(seat).excluded(), false);
  }

  @Override
  public boolean isRejected(Seat seat) {
    return scene.pod(seat).filter(Rejections::isRejected).isPresent();
  }

  @Override
  public Optional<String> reasonToReplace(Seat seat) {
    Pod pod = scene.pods().get(seat);
    if (pod == null || pod.isMarkedForDeletion()) {
      return Optional.empty();
    }
    Optional<Rejection> rejection = rejections.ofPod(pod);
    if (rejection.isPresent()) {
      // Only once the status has it, or the next pod would know nothing of it.
      return rejection
          .filter(each -> scene.status().rejections().contains(each) && rejections.isDue(each))
          .map(each ->
              each.node() == null
                  ? "to run it unpinned"
                  : "which " + each.node() + " has rejected");
    }
    return Scene.unschedulable(pod)
        .filter(_ -> !steer(seat).isOn(pod) && reasonToWait(seat).isEmpty())
        .map(_ -> "as the nodes that it may use have changed");
  }

  @Override
  public boolean outdates(Seat seat) {
    return scene.policy(seat) == NumaPolicy.REQUIRED
        && scene.pod(seat).filter(Steering::hasUnpinned).isPresent();
  }

  @Override
  public Optional<String> reasonToKeep(Seat seat) {
    return switch (scene.policy(seat)) {
      case REQUIRED -> lack(seat);
      // It may run unpinned, but never without its CPU class.
      case PREFERRED -> lack(seat).filter(_ -> noNodeHasCpuClass());
      case NONE -> Optional.empty();
    };
  }

  private boolean noNodeHasCpuClass() {
    List<Host> hosts = scene.selectedHosts();
    return !hosts.isEmpty() && hosts.stream().noneMatch(Selection.of(scene.spec())::hasCpuClass);
  }

  /** What makes the cluster degraded: a rejection, or a requirement that is not met. */
  public Optional<Finding> problem() {
    return scene.seats().stream()
        .flatMap(seat -> rejection(seat).stream())
        .map(message -> Finding.yes("PodRejected", message))
        .findFirst()
        .or(() ->
            alignment()
                .filter(found ->
                    scene.policy() == NumaPolicy.REQUIRED && Alignment.isBeyondWaiting(found))
                .map(found -> Finding.yes(found.reason(), found.message())));
  }

  public PlacementStatus status() {
    return new PlacementStatus(zoneSize.orElse(null), rejections.list());
  }

  /** The {@code NumaAligned} condition, which only leaves with a policy have. */
  public Optional<Finding> alignment() {
    return scene.policy() == NumaPolicy.NONE
        ? Optional.empty()
        : Optional.of(new Alignment(scene, this::rejection, this::lack).finding());
  }

  /** The kubelet's answer to the seat's last attempt, if it has not run since. */
  private Optional<String> rejection(Seat seat) {
    return rejections
        .latest(seat.name())
        .filter(last -> last.node() != null && !scene.isRunning(seat))
        .map(Rejections::describe);
  }

  /** Which node lacks what, if none is known to have a zone for the leaf. */
  private Optional<String> lack(Seat seat) {
    if (scene.hosts().isEmpty()) {
      return Optional.of("wholeZone needs the right to list nodes and their NodeResourceTopology.")
          .filter(_ -> lacksSize());
    }
    Fit fit = fit(seat);
    if (lacksSize()) {
      return Optional.of("No node has a zone to size the leaves by. " + fit.explanation());
    }
    return fit.nodes().isEmpty()
        ? Optional.of("No node can pin the %s of %s. %s".formatted(size(), seat, fit.explanation()))
        : Optional.empty();
  }

  private boolean lacksSize() {
    return scene.policy() == NumaPolicy.REQUIRED
        && scene.spec().placement().wholeZone()
        && zoneSize.isEmpty();
  }

  private boolean givesUp(Seat seat) {
    return rejections
        .latest(seat.name())
        .filter(last -> last.node() == null || last.attempt() >= PREFERRED_ATTEMPTS)
        .isPresent();
  }

  private boolean awaitsScheduler(Pod pod) {
    return Scene.nodeOf(pod).isEmpty() && scene.age(pod).compareTo(SCHEDULER_PATIENCE) < 0;
  }

  private Size size() {
    return zoneSize
        .map(ZoneSizing::toSize)
        .orElseGet(() -> Size.covering(scene.spec().resources()));
  }

  private Fit fit(Seat seat) {
    return Fit.of(scene, rejections, seat, size());
  }
}
