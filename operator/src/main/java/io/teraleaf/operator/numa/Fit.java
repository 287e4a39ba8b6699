package io.teraleaf.operator.numa;

import io.fabric8.kubernetes.api.model.Pod;
import io.teraleaf.crds.cluster.Placement;
import io.teraleaf.crds.cluster.PlacementStatus.Rejection;
import io.teraleaf.operator.model.Seat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Where one leaf could be pinned now.
 *
 * @param nodes those that would take it, as far as can be known
 * @param lacks what each of the other selected nodes lacks
 * @param excluded those of the others that the scheduler would not pass over by itself
 */
record Fit(List<String> nodes, SortedMap<String, String> lacks, SortedSet<String> excluded) {
  private static final int MAX_NAMED_NODES = 3;

  static Fit of(Scene scene, Rejections rejections, Seat seat, Size size) {
    Selection selection = Selection.of(scene.spec());
    List<Host> hosts = scene.selectedHosts();
    Optional<String> formerNode = scene.formerNode(seat);
    Map<String, List<Pod>> neighbours =
        scene.placedBeside(seat).stream()
            .collect(Collectors.groupingBy(pod -> pod.getSpec().getNodeName()));
    // Where no node publishes its zones, the kubelet is the judge.
    boolean judged =
        knowsZones(scene)
            || (scene.spec().placement().wholeZone()
                && scene.policy() == Placement.NumaPolicy.REQUIRED);
    Map<String, Rejection> avoided = rejections.avoided(seat, formerNode);

    Fit fit = new Fit(new ArrayList<>(), new TreeMap<>(), new TreeSet<>(avoided.keySet()));
    for (Host host : hosts) {
      boolean home = formerNode.equals(Optional.of(host.name())) && heldZone(scene, seat);
      Optional<String> lack =
          !judged || (home && host.topology().isEmpty())
              ? Optional.empty()
              : host.lackForPinning()
                  .or(() ->
                      lackOfRoom(
                          scene,
                          host,
                          size,
                          neighbours.getOrDefault(host.name(), List.of()),
                          home));
      lack.ifPresent(_ -> fit.excluded.add(host.name()));
      selection
          .obstacle(host)
          .or(() -> lack)
          .or(() ->
              Optional.ofNullable(avoided.get(host.name()))
                  .map(each -> "rejected a pod with " + each.reason()))
          .ifPresentOrElse(
              reason -> fit.lacks.put(host.name(), reason), () -> fit.nodes.add(host.name()));
    }
    // The database can keep copies apart only if its leaves are on enough hosts.
    if (formerNode.isEmpty()
        && neighbours.size() < scene.copies()
        && !neighbours.keySet().containsAll(fit.nodes)) {
      fit.excluded.addAll(neighbours.keySet());
      fit.nodes.removeAll(neighbours.keySet());
    }
    return fit;
  }

  static boolean knowsZones(Scene scene) {
    return scene.selectedHosts().stream().anyMatch(host -> host.topology().isPresent());
  }

  private static boolean heldZone(Scene scene, Seat seat) {
    return scene.isRunning(seat)
        ? scene.pod(seat).flatMap(Size::pinnedBy).isPresent()
        : Optional.ofNullable(scene.reports().get(seat))
            .filter(LeafReport::hasCpusInOneNode)
            .isPresent();
  }

  /**
   * A topology may be a minute old. So it may miss the leaves that have just come, and at a leaf's
   * home it may still count that leaf's last pod.
   */
  private static Optional<String> lackOfRoom(
      Scene scene, Host host, Size size, List<Pod> neighbours, boolean home) {
    if (!hasRoom(host.emptyZones(), List.of(), size)) {
      Size largest = Collections.max(host.emptyZones(), Comparator.comparingInt(Size::cpus));
      return Optional.of("zones of at most " + largest);
    }
    List<Pod> starting =
        neighbours.stream().filter(pod -> !Scene.isInPhase(pod, "Running")).toList();
    boolean room =
        hasRoom(host.emptyZones(), neighbours, size)
            && (home || hasRoom(host.freeZones(), starting, size))
            && (home
                || !scene.spec().placement().wholeZone()
                || neighbours.stream().filter(pod -> Size.pinnedBy(pod).isPresent()).count()
                    < host.leafZones());
    return room ? Optional.empty() : Optional.of("no zone with that much free");
  }

  /** Deals the pods as the kubelet does, each to the first zone that holds it. */
  private static boolean hasRoom(List<Size> zones, List<Pod> pods, Size size) {
    List<Size> left = new ArrayList<>(zones);
    for (Size taken : pods.stream().flatMap(pod -> Size.pinnedBy(pod).stream()).toList()) {
      IntStream.range(0, left.size())
          .filter(zone -> left.get(zone).holds(taken))
          .findFirst()
          .ifPresent(zone -> left.set(zone, left.get(zone).minus(taken)));
    }
    return left.stream().anyMatch(zone -> zone.holds(size));
  }

  /** Which node lacks what, with the nodes that lack the same together. */
  String explanation() {
    Map<String, List<String>> byLack = new LinkedHashMap<>();
    lacks.forEach((node, lack) -> byLack.computeIfAbsent(lack, _ -> new ArrayList<>()).add(node));
    if (byLack.isEmpty()) {
      return "No node matches spec.leaves.scheduling.";
    }
    return byLack.entrySet().stream()
        .map(each ->
            "%s %s %s."
                .formatted(
                    some(each.getValue()),
                    each.getValue().size() == 1 ? "has" : "have",
                    each.getKey()))
        .collect(Collectors.joining(" "));
  }

  static String some(List<String> names) {
    return names.size() <= MAX_NAMED_NODES
        ? String.join(", ", names)
        : "%s and %d more"
            .formatted(
                String.join(", ", names.subList(0, MAX_NAMED_NODES)),
                names.size() - MAX_NAMED_NODES);
  }
}
