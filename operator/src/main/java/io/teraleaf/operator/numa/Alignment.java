package io.teraleaf.operator.numa;

import io.fabric8.kubernetes.api.model.Pod;
import io.teraleaf.operator.model.Seat;
import io.teraleaf.operator.report.Finding;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Makes the {@code NumaAligned} condition. It holds only on the word of every leaf.
 *
 * @param rejection what became of a leaf's last attempt to start
 * @param lack which node lacks what, if none can pin a leaf
 */
record Alignment(
    Scene scene,
    Function<Seat, Optional<String>> rejection,
    Function<Seat, Optional<String>> lack) {
  private static final String REJECTED = "Rejected";
  private static final String NO_ZONE = "NoZoneFits";
  private static final String UNSCHEDULABLE = "Unschedulable";
  private static final String UNPINNED = "RunningUnpinned";
  private static final String MISALIGNED = "Misaligned";
  private static final String AWAITED = "AwaitingReports";
  private static final String SHARED = "SharedCpus";
  private static final String PINNED = "Pinned";
  private static final List<String> GRAVEST_FIRST =
      List.of(REJECTED, NO_ZONE, UNSCHEDULABLE, MISALIGNED, UNPINNED, AWAITED, SHARED, PINNED);

  static boolean isBeyondWaiting(Finding finding) {
    return finding.reason().equals(NO_ZONE) || finding.reason().equals(MISALIGNED);
  }

  Finding finding() {
    List<Finding> each = scene.wantedLeaves().stream().map(this::of).toList();
    Finding gravest =
        Collections.min(
            each, Comparator.comparingInt(finding -> GRAVEST_FIRST.indexOf(finding.reason())));
    long alike = each.stream().filter(finding -> finding.reason().equals(gravest.reason())).count();
    String share =
        alike == 1 || gravest.reason().equals(PINNED)
            ? ""
            : "%d of %d leaves, such as: ".formatted(alike, each.size());
    return new Finding(
        gravest.holds(),
        gravest.reason(),
        share + gravest.message() + (gravest.holds() ? sharedHost() : ""));
  }

  private Finding of(Seat seat) {
    Optional<Pod> pod = scene.pod(seat);
    LeafReport report = scene.reports().get(seat);
    if (scene.isRunning(seat) && report != null && report.online()) {
      return reported(seat, pod.orElseThrow(), report);
    }
    boolean hasNode = pod.flatMap(Scene::nodeOf).isPresent();
    return rejection
        .apply(seat)
        .map(message -> Finding.no(REJECTED, message))
        .or(() ->
            hasNode
                ? Optional.empty()
                : lack.apply(seat).map(message -> Finding.no(NO_ZONE, message)))
        .or(() ->
            pod.flatMap(Scene::unschedulable)
                .map(answer ->
                    Finding.no(
                        UNSCHEDULABLE, "%s has no node: %s".formatted(seat, answer.getMessage()))))
        .orElseGet(() -> Finding.no(AWAITED, seat + " has not reported its processors."));
  }

  private Finding reported(Seat seat, Pod pod, LeafReport report) {
    Optional<Size> asked = Size.pinnedBy(pod);
    if (asked.isEmpty()) {
      String unpinned = "%s runs unpinned on %s".formatted(seat, report.node());
      String why = lack.apply(seat).map(message -> " " + message).orElse("");
      return report.aligned()
          ? Finding.yes(SHARED, unpinned + ", which has only one NUMA node." + why)
          : Finding.no(UNPINNED, unpinned + " until its next start." + why);
    }
    if (report.cpuNodes().isEmpty()) {
      return Finding.no(
          MISALIGNED,
          "%s cannot read its processors from /proc and /sys on %s."
              .formatted(seat, report.node()));
    }
    int cpus = asked.get().cpus();
    if (report.cpus() != cpus) {
      String shared =
          "%s asked for %d of the CPUs and shares %d: %s lacks cpuManagerPolicy: static."
              .formatted(seat, cpus, report.cpus(), report.node());
      return new Finding(report.aligned(), report.aligned() ? SHARED : MISALIGNED, shared);
    }
    if (report.aligned()) {
      return Finding.yes(PINNED, "Each leaf has CPUs of its own and its memory in one NUMA node.");
    }
    String setting =
        !report.hasCpusInOneNode()
            ? "topologyManagerPolicy: " + Topology.SINGLE_NUMA_NODE
            : "memoryManagerPolicy: Static with topologyManagerPolicy: "
                + Topology.SINGLE_NUMA_NODE;
    return Finding.no(
        MISALIGNED,
        "%s has CPUs in NUMA nodes %s and memory in %s: %s lacks %s."
            .formatted(seat, report.cpuNodes(), report.memoryNodes(), report.node(), setting));
  }

  private String sharedHost() {
    Set<String> nodes =
        scene.wantedLeaves().stream()
            .flatMap(seat -> scene.formerNode(seat).stream())
            .collect(Collectors.toSet());
    return nodes.size() < scene.copies()
        ? " There are fewer hosts than copies, so copies share a host."
        : "";
  }
}
