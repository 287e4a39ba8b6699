package io.teraleaf.e2e.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.BindingBuilder;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.teraleaf.e2e.kubernetes.local.LocalNode;
import io.teraleaf.e2e.kubernetes.support.Waiting;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** NUMA placement with the real scheduler and the real kubelet. */
@OnKubernetes
class KubernetesNumaIT {
  private static final String ALIGNED = "NumaAligned";

  @BeforeEach
  void needsTheThrowawayKubernetes(Kubernetes kubernetes) {
    assumeTrue(
        kubernetes.api().localNode().isPresent(),
        "It adds nodes, and relies on the kubelet's settings.");
  }

  @Test
  @Order(1)
  void theExamplesSixteenLeavesLandTwoToAHost(Kubernetes kubernetes) throws Exception {
    try (TestNamespace namespace = kubernetes.newNamespace("sockets");
        ImaginedHosts hosts = new ImaginedHosts(namespace);
        DatabaseCluster cluster = kubernetes.cluster(namespace, "numa")) {
      List<String> fitting = IntStream.range(0, 8).mapToObj(host -> "host-" + host).toList();
      fitting.forEach(host -> hosts.add(host, 2, true));
      // By their totals, each of these would hold two leaves as well.
      hosts.add("quartered", 4, true);
      hosts.add("silent", 0, true);
      hosts.add("older", 2, false);

      // The one real node has no room for the example's aggregators.
      String example = Files.readString(Checkout.root().resolve("crds/examples/numa.yaml"));
      namespace.apply(example.replaceFirst("(?s)  aggregators:.*(?=  leaves:\n)", ""));
      assertThat(message(cluster.awaitCondition(ALIGNED, "False", "NoZoneFits")))
          .contains("host-0, host-1, host-2 and 7 more have no NodeResourceTopology");

      hosts.publishTopologies();
      cluster.awaitCondition(ALIGNED, "False", "AwaitingReports");
      List<Pod> leaves =
          Waiting.until(
              "16 leaves with nodes",
              () ->
                  cluster.pods().values().stream()
                      .filter(pod -> fitting.contains(String.valueOf(pod.getSpec().getNodeName())))
                      .toList(),
              placed -> placed.size() == 16);
      assertThat(
              leaves.stream()
                  .collect(
                      Collectors.groupingBy(
                          pod -> pod.getSpec().getNodeName(), Collectors.counting()))
                  .values())
          .containsOnly(2L);
      assertThat(leaves)
          .allSatisfy(leaf -> {
            assertThat(leaf.getStatus().getQosClass()).isEqualTo("Guaranteed");
            assertThat(leaf.getSpec().getContainers().getFirst().getResources().getLimits())
                .isEqualTo(Map.of("cpu", new Quantity("55"), "memory", new Quantity("171Gi")));
          });

      cluster.edit("leaves: {count: 17}");
      assertThat(message(cluster.awaitCondition(ALIGNED, "False", "NoZoneFits")))
          .contains(
              "numa-leaf-16",
              "host-0, host-1, host-2 and 5 more have no zone with that much free",
              "older has no label feature.node.kubernetes.io/cpu-cpuid.AVX512F",
              "quartered has zones of at most 28 CPUs",
              "silent has no NodeResourceTopology");

      // No kubelet would confirm that the leaves have stopped.
      namespace.kubectl("delete", "teraleafcluster", cluster.name());
      Waiting.until(
          "the leaves to go",
          () ->
              namespace
                  .client()
                  .pods()
                  .withLabel("app.kubernetes.io/component", "leaf")
                  .withGracePeriod(0)
                  .delete(),
          List::isEmpty);
    }
  }

  @Test
  @Order(2)
  void theKubeletPinsOneLeafAndRejectsAnother(Kubernetes kubernetes) throws Exception {
    try (TestNamespace namespace = kubernetes.newNamespace("pinned");
        DatabaseCluster cluster = kubernetes.cluster(namespace, "pinned")) {
      // The kubelet keeps one CPU for all that is not pinned.
      int cpus =
          namespace
                  .client()
                  .nodes()
                  .withName(LocalNode.NAME)
                  .require()
                  .getStatus()
                  .getCapacity()
                  .get("cpu")
                  .getNumericalAmount()
                  .intValue()
              - 1;
      assumeTrue(
          cpus > 0 && !Files.exists(Path.of("/sys/devices/system/node/node1")),
          "It needs two CPUs, and one NUMA node.");
      cluster.apply(
          """
          leaves:
            count: 1
            placement: {numaPolicy: Required}
            resources: {requests: {cpu: %dm, memory: 1Gi}}
          """
              .formatted(1000 * cpus - 500));
      cluster.awaitCondition(ALIGNED, "True", "Pinned");
      String status = namespace.kubectl("exec", cluster.leaf(0), "--", "cat", "/proc/1/status");
      String count = Integer.toString(cpus);
      assertThat(
              cluster.rows(
                  "SELECT host_name, cpus, scan_threads, cpu_list, numa_aligned FROM information_schema.LEAVES"))
          .containsExactly(
              List.of(
                  LocalNode.NAME,
                  count,
                  count,
                  Programs.find(Pattern.compile("Cpus_allowed_list:\\s+(\\S+)"), status),
                  "1"));
      cluster.execute("CREATE DATABASE d");
      assertThat(cluster.column("SELECT partitions FROM information_schema.DATABASE_REDUNDANCY"))
          .isEqualTo(cluster.column("SELECT physical_cores FROM information_schema.LEAVES"));

      // With one zone the scheduler's totals are right, so the test makes its mistake for it.
      cluster.edit("leaves: {count: 2}");
      cluster.awaitCondition(ALIGNED, "False", "Unschedulable");
      String rejected = cluster.pods().get(cluster.leaf(1)).getMetadata().getUid();
      namespace
          .client()
          .bindings()
          .resource(
              new BindingBuilder()
                  .withNewMetadata()
                  .withName(cluster.leaf(1))
                  .endMetadata()
                  .withNewTarget()
                  .withKind("Node")
                  .withName(LocalNode.NAME)
                  .endTarget()
                  .build())
          .create();
      assertThat(message(cluster.awaitCondition(ALIGNED, "False", "Rejected")))
          .contains("The kubelet of node-1 rejected pinned-leaf-1 with TopologyAffinityError");
      Pod next =
          Waiting.until(
              "the next attempt",
              () -> namespace.client().pods().withName(cluster.leaf(1)).require(),
              pod -> !pod.getMetadata().getUid().equals(rejected));
      assertThat(
              next.getSpec()
                  .getAffinity()
                  .getNodeAffinity()
                  .getRequiredDuringSchedulingIgnoredDuringExecution()
                  .getNodeSelectorTerms()
                  .getFirst()
                  .getMatchFields())
          .containsExactly(
              new NodeSelectorRequirement("metadata.name", "NotIn", List.of(LocalNode.NAME)));

      cluster.edit("leaves: {count: 1}");
      cluster.awaitCondition(ALIGNED, "True", "Pinned");
      cluster.awaitSettled();
    }
  }

  private static String message(JsonNode condition) {
    return condition.path("message").asText();
  }
}
