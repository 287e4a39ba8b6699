package io.teraleaf.operator.model;

import io.fabric8.kubernetes.api.model.Pod;
import io.teraleaf.crds.cluster.ClusterSpec;
import io.teraleaf.crds.cluster.ClusterStatus;
import io.teraleaf.crds.cluster.TeraleafCluster;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Chooses the image of a cluster that names none. The operator's default is taken only once, so a
 * new operator restarts no database, and to take a bad image out of the spec goes back to the last
 * good one.
 */
public record Images(TeraleafCluster cluster, Collection<Pod> pods, String operatorDefault) {
  /** What the pods are to run. */
  public String wanted() {
    return Objects.requireNonNullElseGet(cluster.getSpec().image(), this::proven);
  }

  /** The last image with which all pods were ready, or else the default; kept in the status. */
  public String proven() {
    List<String> ready = pods.stream().filter(PodStates::isReady).map(Images::imageOf).toList();
    ClusterSpec spec = cluster.getSpec();

    if (spec.image() != null
        && ready.size() >= spec.aggregators().count() + spec.leaves().count()
        && ready.stream().allMatch(spec.image()::equals)) {
      return spec.image();
    }
    return Optional.ofNullable(cluster.getStatus())
        .map(ClusterStatus::image)
        .or(() -> ready.stream().findFirst())
        .orElse(operatorDefault);
  }

  private static String imageOf(Pod pod) {
    return pod.getMetadata().getAnnotations().getOrDefault(Names.IMAGE, "");
  }
}
