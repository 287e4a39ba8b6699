package io.teraleaf.operator.model;

import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.List;
import java.util.Map;

/** The parts of a pod that {@code spec.leaves.placement} can change. */
public record PodShape(
    ResourceRequirements resources, Map<String, String> nodeSelector, List<String> javaOptions) {
  public static PodShape plain(ResourceRequirements resources) {
    return new PodShape(resources, Map.of(), List.of());
  }

  public PodShape with(ResourceRequirements other) {
    return new PodShape(other, nodeSelector, javaOptions);
  }
}
