package io.teraleaf.operator.cluster;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.teraleaf.crds.cluster.ClusterStatus;
import io.teraleaf.crds.cluster.PlacementStatus;
import io.teraleaf.crds.cluster.RestoreStatus;
import io.teraleaf.crds.cluster.TeraleafCluster;
import io.teraleaf.operator.model.Names;
import io.teraleaf.operator.model.Role;
import io.teraleaf.operator.numa.LeafPlacement;
import io.teraleaf.operator.plan.Assessment;
import io.teraleaf.operator.plan.Observation;
import io.teraleaf.operator.plan.PodState;
import io.teraleaf.operator.plan.PodState.Phase;
import io.teraleaf.operator.report.Conditions;
import io.teraleaf.operator.report.Events;
import io.teraleaf.operator.report.Finding;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes a cluster's status when it has changed, with an event for each turn for better or worse.
 */
final class StatusWriter {
  private final KubernetesClient client;
  private final Events events;

  StatusWriter(KubernetesClient client, Events events) {
    this.client = client;
    this.events = events;
  }

  void write(
      TeraleafCluster cluster,
      Observation seen,
      Assessment assessment,
      String image,
      LeafPlacement placement,
      @Nullable RestoreStatus restore) {
    long generation = cluster.getMetadata().getGeneration();
    Conditions before = Conditions.of(cluster);
    Conditions after =
        before
            .with(ClusterStatus.READY, assessment.ready(), generation, seen.now())
            .with(ClusterStatus.PROGRESSING, assessment.progressing(), generation, seen.now())
            .with(ClusterStatus.DEGRADED, assessment.degraded(), generation, seen.now());
    Optional<Finding> alignment = placement.alignment().filter(_ -> !seen.spec().hibernate());
    after =
        alignment.isPresent()
            ? after.with(ClusterStatus.NUMA_ALIGNED, alignment.get(), generation, seen.now())
            : after.without(ClusterStatus.NUMA_ALIGNED);
    ClusterStatus status =
        new ClusterStatus(
            generation,
            after.list(),
            image,
            restore,
            count(seen, Role.AGGREGATOR, pod -> pod.phase() == Phase.READY),
            count(seen, Role.LEAF, pod -> pod.phase() == Phase.READY),
            count(seen, Role.LEAF, _ -> true),
            Names.of(cluster).labels(Role.LEAF).entrySet().stream()
                .map(label -> label.getKey() + "=" + label.getValue())
                .collect(Collectors.joining(",")),
            placement.status().equals(PlacementStatus.NONE) ? null : placement.status());
    if (status.equals(cluster.getStatus())) {
      return;
    }
    cluster.setStatus(status);
    client.resource(cluster).updateStatus();
    if (assessment.ready().holds() && !before.isTrue(ClusterStatus.READY)) {
      events.normal(cluster, ClusterStatus.READY, assessment.ready().message());
    }
    Finding degraded = assessment.degraded();
    if (degraded.holds() && !degraded.reason().equals(before.reason(ClusterStatus.DEGRADED))) {
      events.warning(cluster, degraded.reason(), degraded.message());
    }
  }

  private static int count(Observation seen, Role role, Predicate<PodState> test) {
    return (int)
        seen.pods().entrySet().stream()
            .filter(pod -> pod.getKey().role() == role && test.test(pod.getValue()))
            .count();
  }
}
