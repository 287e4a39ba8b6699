package io.teraleaf.operator.model;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import java.util.Optional;

/** Reads what Kubernetes says of a pod. */
public final class PodStates {
  private PodStates() {}

  /** Whether its MySQL port does, which during a roll may not be as the spec says. */
  public static boolean offersTls(Pod pod) {
    return pod.getSpec().getContainers().stream()
        .flatMap(container -> container.getEnv().stream())
        .anyMatch(variable -> variable.getName().equals(NodeEnvironment.CLIENT_CERTIFICATE));
  }

  public static boolean isReady(Pod pod) {
    return !pod.isMarkedForDeletion()
        && condition(pod, "Ready").filter(ready -> ready.getStatus().equals("True")).isPresent();
  }

  public static Optional<PodCondition> condition(Pod pod, String type) {
    return Optional.ofNullable(pod.getStatus()).stream()
        .flatMap(status -> status.getConditions().stream())
        .filter(condition -> condition.getType().equals(type))
        .findFirst();
  }
}
