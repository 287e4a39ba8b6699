package io.teraleaf.e2e.kubernetes;

import io.teraleaf.e2e.kubernetes.support.Waiting;
import java.io.IOException;
import java.util.stream.IntStream;

/** Nodes of two sockets that the scheduler takes for real. No kubelet starts their pods. */
final class ImaginedHosts implements AutoCloseable {
  private static final String LABEL = "e2e.teraleaf.io/imagined";
  private static final String TOPOLOGIES = "noderesourcetopologies.topology.node.k8s.io";
  private static final String TOPOLOGY =
      """
      ---
      apiVersion: topology.node.k8s.io/v1alpha2
      kind: NodeResourceTopology
      metadata: {name: %s}
      attributes:
        - {name: topologyManagerPolicy, value: single-numa-node}
        - {name: topologyManagerScope, value: container}
      zones:
      """;

  private final TestNamespace namespace;
  private final StringBuilder topologies = new StringBuilder();

  ImaginedHosts(TestNamespace namespace) {
    this.namespace = namespace;
  }

  /** Its 112 CPUs, less the first, lie in so many zones. With none, it publishes no topology. */
  void add(String name, int zones, boolean hasAvx512) {
    namespace
        .client()
        .resource(
            """
            apiVersion: v1
            kind: Node
            metadata:
              name: %1$s
              labels:
                %2$s: "true"
                kubernetes.io/hostname: %1$s
                kubernetes.io/os: linux
                teraleaf.io/leaves: "true"
                feature.node.kubernetes.io/cpu-cpuid.AVX512F: "%3$s"
                feature.node.kubernetes.io/cpu-cpuid.AVX512BW: "%3$s"
            spec:
              taints: [{key: teraleaf.io/leaves, effect: NoSchedule}]
            status:
              capacity: {cpu: "112", memory: 384Gi, pods: "110"}
              allocatable: {cpu: "111", memory: 380Gi, pods: "110"}
            """
                .formatted(name, LABEL, hasAvx512))
        .create();
    if (zones > 0) {
      topologies.append(TOPOLOGY.formatted(name));
    }
    for (int zone = 0; zone < zones; zone++) {
      int cpus = 112 / zones;
      topologies.append(
          """
            - name: node-%1$d
              type: Node
              resources:
                - {name: cpu, capacity: "%2$d", allocatable: "%3$d", available: "%3$d"}
                - {name: memory, capacity: %4$dGi, allocatable: %5$dGi, available: %5$dGi}
          """
              .formatted(zone, cpus, zone == 0 ? cpus - 1 : cpus, 384 / zones, 380 / zones));
    }
  }

  /** Until this, Kubernetes does not know their kind. */
  void publishTopologies() throws IOException, InterruptedException {
    namespace.apply(
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata:
          name: %s
          annotations: {api-approved.kubernetes.io: unapproved}
        spec:
          group: topology.node.k8s.io
          scope: Cluster
          names: {kind: NodeResourceTopology, plural: noderesourcetopologies}
          versions:
            - name: v1alpha2
              served: true
              storage: true
              schema:
                openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
        """
            .formatted(TOPOLOGIES));
    // These are listed first, and fill the first page that the operator reads.
    IntStream.range(0, 50).forEach(gone -> topologies.append(TOPOLOGY.formatted("absent-" + gone)));
    Waiting.until(
        "the topologies to be taken", () -> namespace.apply(topologies.toString()), _ -> true);
  }

  @Override
  public void close() {
    namespace.client().nodes().withLabel(LABEL).delete();
    namespace
        .client()
        .apiextensions()
        .v1()
        .customResourceDefinitions()
        .withName(TOPOLOGIES)
        .delete();
  }
}
