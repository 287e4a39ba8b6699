package io.teraleaf.operator.plan;

import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.teraleaf.operator.model.Names;
import io.teraleaf.operator.model.PodStates;
import io.teraleaf.operator.model.Revisions;
import io.teraleaf.operator.report.Finding;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the planner needs to know of a pod.
 *
 * @param since when it last became ready or ceased to be
 * @param awaitsZone it is scheduled, and has not been told where
 * @param trouble why it does not run, if waiting is unlikely to help
 */
public record PodState(
    Phase phase,
    String revision,
    String trust,
    Instant since,
    boolean awaitsZone,
    Optional<Finding> trouble) {
  static final String UNSCHEDULABLE = "PodUnschedulable";

  private static final Set<String> STARTING = Set.of("ContainerCreating", "PodInitializing");
  private static final int LOG_CHARS = 500;

  /** Where a pod is in its life. */
  public enum Phase {
    /** Its container has never run. */
    PENDING,
    /** Its container has ended, and the kubelet will start it again. */
    CRASHED,
    /** Its container runs, and is not ready. */
    RUNNING,
    READY,
    /** It was evicted or rejected, and will never run again. */
    FINISHED,
    TERMINATING
  }

  public static PodState of(Pod pod) {
    Map<String, String> annotations = pod.getMetadata().getAnnotations();
    Phase phase = phaseOf(pod);
    return new PodState(
        phase,
        Revisions.stampOn(pod),
        annotations.getOrDefault(Names.TRUST, ""),
        Instant.parse(
            PodStates.condition(pod, "Ready")
                .map(PodCondition::getLastTransitionTime)
                .orElse(pod.getMetadata().getCreationTimestamp())),
        pod.getSpec().getNodeName() != null && !annotations.containsKey(Names.ZONE),
        isFailing(pod, phase) ? troubleOf(pod) : Optional.empty());
  }

  /** A container that keeps crashing also runs now and then. */
  private static boolean isFailing(Pod pod, Phase phase) {
    return phase == Phase.PENDING
        || phase == Phase.CRASHED
        || (phase == Phase.RUNNING
            && container(pod)
                .map(ContainerStatus::getRestartCount)
                .filter(count -> count > 1)
                .isPresent());
  }

  private static Phase phaseOf(Pod pod) {
    if (pod.isMarkedForDeletion()) {
      return Phase.TERMINATING;
    }
    if (pod.getStatus() != null
        && ("Failed".equals(pod.getStatus().getPhase())
            || "Succeeded".equals(pod.getStatus().getPhase()))) {
      return Phase.FINISHED;
    }
    if (PodStates.isReady(pod)) {
      return Phase.READY;
    }
    if (container(pod).map(ContainerStatus::getState).map(ContainerState::getRunning).isPresent()) {
      return Phase.RUNNING;
    }
    return lastEnd(pod).isPresent() ? Phase.CRASHED : Phase.PENDING;
  }

  private static Optional<Finding> troubleOf(Pod pod) {
    String name = "Pod " + pod.getMetadata().getName();
    return PodStates.condition(pod, "PodScheduled")
        .filter(scheduled -> "Unschedulable".equals(scheduled.getReason()))
        .map(scheduled ->
            Finding.yes(UNSCHEDULABLE, name + " cannot be scheduled: " + scheduled.getMessage()))
        .or(() ->
            lastEnd(pod)
                .map(end ->
                    Finding.yes(
                        "PodCrashing",
                        "%s ended with %s (%d). %s"
                            .formatted(
                                name,
                                end.getReason(),
                                end.getExitCode(),
                                lastLine(end.getMessage()))
                            .strip())))
        .or(() ->
            container(pod)
                .map(ContainerStatus::getState)
                .map(ContainerState::getWaiting)
                .filter(waiting ->
                    waiting.getReason() != null && !STARTING.contains(waiting.getReason()))
                .map(waiting ->
                    Finding.yes(
                        "PodCannotStart",
                        "%s cannot start: %s. %s"
                            .formatted(name, waiting.getReason(), lastLine(waiting.getMessage()))
                            .strip())));
  }

  /** A node that cannot start says why in its last line. */
  private static String lastLine(@Nullable String log) {
    String line = log == null ? "" : log.strip().lines().reduce("", (_, last) -> last);
    return line.substring(0, Math.min(line.length(), LOG_CHARS));
  }

  private static Optional<ContainerStateTerminated> lastEnd(Pod pod) {
    return container(pod)
        .map(ContainerStatus::getState)
        .map(ContainerState::getTerminated)
        .or(() ->
            container(pod).map(ContainerStatus::getLastState).map(ContainerState::getTerminated));
  }

  private static Optional<ContainerStatus> container(Pod pod) {
    return Optional.ofNullable(pod.getStatus()).stream()
        .flatMap(status -> status.getContainerStatuses().stream())
        .filter(container -> container.getName().equals(Names.CONTAINER))
        .findFirst();
  }
}
