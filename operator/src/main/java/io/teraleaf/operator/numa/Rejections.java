package io.teraleaf.operator.numa;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.teraleaf.crds.cluster.Placement;
import io.teraleaf.crds.cluster.PlacementStatus.Rejection;
import io.teraleaf.operator.model.Seat;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The attempts to start leaves that came to nothing. A rejected pod stays, for all to see, until
 * its delay is over. The next one is kept off every node that has rejected that leaf, but only for
 * a while: its volume may be on one of them, or there may be no other.
 */
record Rejections(List<Rejection> list, Instant now) {
  private static final Duration FIRST_DELAY = Duration.ofSeconds(5);
  private static final Duration MAX_DELAY = Duration.ofMinutes(5);
  private static final Duration TIME_TO_FIND_ANOTHER_NODE = Duration.ofSeconds(30);

  /** How long a leaf that only prefers to be pinned waits for the scheduler. */
  private static final Duration PREFERRED_PATIENCE = Duration.ofMinutes(1);

  private static final int MAX_KEPT = 256;
  private static final int MAX_MESSAGE_CHARS = 300;
  private static final String KUBELET_PREFIX = "Pod was rejected: ";
  private static final Set<String> PINNING_REASONS =
      Set.of("TopologyAffinityError", "SMTAlignmentError", "UnexpectedAdmissionError");

  /** Those of the status that still matter, and those that the pods show. */
  static Rejections in(Scene scene) {
    Rejections stored = new Rejections(scene.status().rejections(), scene.now());
    Set<String> waiting =
        scene.seats().stream()
            .filter(seat -> !scene.isRunning(seat))
            .map(Seat::name)
            .collect(Collectors.toSet());
    List<Rejection> list = new ArrayList<>(stored.list);
    list.removeIf(old -> !waiting.contains(old.pod()) && !stored.isFresh(old));
    for (Seat seat : scene.seats()) {
      scene
          .pod(seat)
          .filter(pod -> stored.ofPod(pod).isEmpty())
          .flatMap(pod -> stored.shownBy(pod, scene.policy(seat), scene))
          .ifPresent(seen -> {
            list.removeIf(
                old -> old.pod().equals(seen.pod()) && Objects.equals(old.node(), seen.node()));
            list.add(seen);
          });
    }
    return new Rejections(
        List.copyOf(list.subList(Math.max(0, list.size() - MAX_KEPT), list.size())), scene.now());
  }

  static boolean isRejected(Pod pod) {
    PodStatus status = pod.getStatus();
    return Scene.isInPhase(pod, "Failed")
        && (PINNING_REASONS.contains(String.valueOf(status.getReason()))
            || String.valueOf(status.getMessage()).startsWith(KUBELET_PREFIX));
  }

  static boolean concernsPinning(Rejection rejection) {
    return PINNING_REASONS.contains(rejection.reason());
  }

  private Optional<Rejection> shownBy(Pod pod, Placement.NumaPolicy policy, Scene scene) {
    if (isRejected(pod)) {
      return Optional.of(next(pod, pod.getStatus().getReason(), pod.getStatus().getMessage()));
    }
    return Scene.unschedulable(pod)
        .filter(_ -> policy == Placement.NumaPolicy.PREFERRED && !Steering.hasUnpinned(pod))
        .filter(_ -> scene.age(pod).compareTo(PREFERRED_PATIENCE) >= 0)
        .map(answer -> next(pod, answer.getReason(), answer.getMessage()));
  }

  private Rejection next(Pod pod, @Nullable String reason, @Nullable String message) {
    String name = pod.getMetadata().getName();
    String text = Objects.toString(message, "").replace(KUBELET_PREFIX, "");
    return new Rejection(
        name,
        pod.getMetadata().getUid(),
        pod.getSpec().getNodeName(),
        Objects.toString(reason, "Rejected"),
        text.substring(0, Math.min(text.length(), MAX_MESSAGE_CHARS)),
        latest(name).map(Rejection::attempt).orElse(0) + 1,
        now.truncatedTo(ChronoUnit.SECONDS).toString());
  }

  Optional<Rejection> ofPod(Pod pod) {
    return list.stream()
        .filter(each -> each.podUid().equals(pod.getMetadata().getUid()))
        .findFirst();
  }

  Optional<Rejection> latest(String pod) {
    return list.stream()
        .filter(each -> each.pod().equals(pod))
        .max(Comparator.comparingInt(Rejection::attempt));
  }

  private static Duration delay(Rejection rejection) {
    Duration doubled = FIRST_DELAY.multipliedBy(1L << Math.clamp(rejection.attempt() - 1, 0, 10));
    return doubled.compareTo(MAX_DELAY) < 0 ? doubled : MAX_DELAY;
  }

  static String describe(Rejection rejection) {
    return "The kubelet of %s rejected %s with %s: %s. That was attempt %d; the next comes %d s later, on another node if there is one."
        .formatted(
            rejection.node(),
            rejection.pod(),
            rejection.reason(),
            rejection.message(),
            rejection.attempt(),
            delay(rejection).toSeconds());
  }

  boolean isDue(Rejection rejection) {
    return rejection.node() == null || !now.isBefore(retryTime(rejection));
  }

  /** The nodes to keep a leaf off. That one rejected another leaf does not drive it from home. */
  SortedMap<String, Rejection> avoided(Seat seat, Optional<String> formerNode) {
    SortedMap<String, Rejection> avoided = new TreeMap<>();
    for (Rejection each : list) {
      String node = each.node();
      if (node != null
          && isFresh(each)
          && (each.pod().equals(seat.name()) || !formerNode.equals(Optional.of(node)))) {
        avoided.put(node, each);
      }
    }
    return avoided;
  }

  private boolean isFresh(Rejection rejection) {
    return now.isBefore(
        retryTime(latest(rejection.pod()).orElse(rejection)).plus(TIME_TO_FIND_ANOTHER_NODE));
  }

  private static Instant retryTime(Rejection rejection) {
    return Instant.parse(rejection.time()).plus(delay(rejection));
  }
}
