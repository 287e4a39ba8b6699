package io.teraleaf.operator.numa;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.teraleaf.crds.cluster.Leaves;
import io.teraleaf.crds.cluster.PlacementStatus;
import io.teraleaf.crds.cluster.Scheduling;
import io.teraleaf.operator.model.Names;
import io.teraleaf.operator.model.PodShape;
import io.teraleaf.operator.model.Role;
import io.teraleaf.operator.model.Seat;
import io.teraleaf.operator.report.Finding;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Nodes and the leaves of one cluster. Its scheduler knows only names and takes the first that a
 * pod allows, so whatever else holds is the placement's doing. Topologies never catch up.
 */
final class Site {
  static final String AVX512 =
      "feature.node.kubernetes.io/cpu-cpuid.AVX512F: 'true', feature.node.kubernetes.io/cpu-cpuid.AVX512BW: 'true'";
  private static final KubernetesSerialization YAML = new KubernetesSerialization();

  final SortedMap<String, Host> hosts = new TreeMap<>();
  final Map<Seat, Pod> pods = new TreeMap<>();
  final Map<Seat, LeafReport> reports = new HashMap<>();
  boolean mayListNodes = true;
  private Leaves spec;
  private PlacementStatus status = PlacementStatus.NONE;
  private Instant now = Instant.EPOCH;
  private int podsMade;

  Site(int count, String placement, String resources) {
    want(count, placement, resources, "");
  }

  private static <T> T parse(String yaml, Class<T> type) {
    return YAML.unmarshal("---\n" + yaml, type);
  }

  static Seat leaf(int ordinal) {
    return new Seat("db", Role.LEAF, ordinal);
  }

  /** What is not given has the CRD's default. */
  void want(int count, String placement, String resources, String scheduling) {
    spec =
        YAML.convertValue(
            Map.of(
                "count", count,
                "placement", over("cpuClass: Any", placement),
                "resources", over("", resources),
                "scheduling", over("nodeSelector: {}, tolerations: []", scheduling)),
            Leaves.class);
  }

  private static Map<Object, Object> over(String defaults, String given) {
    Map<Object, Object> fields = new HashMap<>();
    for (String yaml : List.of(defaults, given)) {
      Map<?, ?> parsed = parse("{" + yaml + "}", Map.class);
      fields.putAll(parsed);
    }
    return fields;
  }

  /**
   * A node whose zones have 100Gi each, and as many CPUs as given: allocatable, or that/available.
   */
  Site add(String name, String... zones) {
    return addWith(name, AVX512, "", "single-numa-node", zones);
  }

  Site addWith(String name, String labels, String spec, String policy, String... zones) {
    StringJoiner listed = new StringJoiner(", ");
    int cpus = 0;
    for (String zone : zones) {
      String[] figures = zone.split("/", -1);
      cpus += Integer.parseInt(figures[0]);
      listed.add(
          "{name: z, type: Node, costs: [], resources: [{name: cpu, capacity: 56, allocatable: %s, available: '%s'}, {name: memory, allocatable: 100Gi, available: 100Gi}]}"
              .formatted(figures[0], figures[figures.length - 1]));
    }
    Node node =
        parse(
            """
            metadata: {name: %s, labels: {%s}}
            spec: {%s}
            status: {allocatable: {cpu: %d, memory: %dGi}}
            """
                .formatted(name, labels, spec, cpus, 100 * zones.length),
            Node.class);
    Topology topology =
        parse(
            "attributes: [{name: topologyManagerPolicy, value: %s}]\nzones: [%s]"
                .formatted(policy, listed),
            Topology.class);
    hosts.put(name, Host.of(node, Optional.of(topology).filter(_ -> zones.length > 0)));
    return this;
  }

  LeafPlacement placement() {
    List<Seat> wanted = IntStream.range(0, spec.count()).mapToObj(Site::leaf).toList();
    Optional<List<Host>> read =
        mayListNodes ? Optional.of(List.copyOf(hosts.values())) : Optional.empty();
    return new LeafPlacement(
        new Scene(spec, status, Math.min(2, spec.count()), wanted, pods, reports, read, now));
  }

  /** Does what the placement says until it says no more. */
  Site settle() {
    for (int round = 0; round < 100; round++) {
      if (!step()) {
        return this;
      }
    }
    throw new AssertionError("Pods are made and deleted without end");
  }

  private boolean step() {
    LeafPlacement placement = placement();
    boolean changed = !status.equals(placement.status());
    status = placement.status();
    for (int ordinal = 0; ordinal < spec.count(); ordinal++) {
      Seat seat = leaf(ordinal);
      if (placement.reasonToReplace(seat).isPresent()) {
        pods.remove(seat);
        return true;
      }
      if (!pods.containsKey(seat) && placement.reasonToWait(seat).isEmpty()) {
        schedule(create(seat));
        return true;
      }
    }
    return changed;
  }

  Pod create(Seat seat) {
    pods.put(seat, placement().pod(seat, shape -> build(seat, shape)));
    return pods.get(seat);
  }

  private Pod build(Seat seat, PodShape shape) {
    return new PodBuilder()
        .withNewMetadata()
        .withName(seat.name())
        .withUid("uid" + ++podsMade)
        .withCreationTimestamp(now.toString())
        .endMetadata()
        .withNewSpec()
        .withAffinity(spec.scheduling().affinity())
        .addNewContainer()
        .withName(Names.CONTAINER)
        .withResources(shape.resources())
        .endContainer()
        .endSpec()
        .withNewStatus()
        .withPhase("Pending")
        .endStatus()
        .build();
  }

  private void schedule(Pod pod) {
    Selection own = Selection.of(spec);
    Selection steered =
        new Selection(
            own.cpuClass(),
            new Scheduling(
                own.scheduling().nodeSelector(),
                List.of(),
                pod.getSpec().getAffinity(),
                null,
                null));
    hosts.values().stream()
        .filter(host -> steered.selects(host) && own.obstacle(host).isEmpty())
        .findFirst()
        .ifPresentOrElse(host -> pod.getSpec().setNodeName(host.name()), () -> findNoNode(pod));
  }

  static void findNoNode(Pod pod) {
    pod.getStatus()
        .getConditions()
        .add(
            new PodConditionBuilder()
                .withType("PodScheduled")
                .withStatus("False")
                .withReason("Unschedulable")
                .withMessage("0/9 nodes are available")
                .build());
  }

  void reject(int ordinal, String reason) {
    pods.get(leaf(ordinal))
        .setStatus(
            new PodStatusBuilder()
                .withPhase("Failed")
                .withReason(reason)
                .withMessage("Pod was rejected: no room")
                .build());
  }

  void run(int ordinal, int cpus, String cpuNodes, String memoryNodes) {
    Pod pod = pods.get(leaf(ordinal));
    pod.getStatus().setPhase("Running");
    boolean aligned = cpuNodes.length() == 1 && cpuNodes.equals(memoryNodes);
    reports.put(
        leaf(ordinal),
        new LeafReport(true, pod.getSpec().getNodeName(), cpus, cpuNodes, memoryNodes, aligned));
  }

  Site pass(int seconds) {
    now = now.plusSeconds(seconds);
    return settle();
  }

  /** Of each leaf, with a dash for none. */
  List<String> nodes() {
    return pods.values().stream().map(pod -> Scene.nodeOf(pod).orElse("-")).toList();
  }

  /** Of each leaf, or {@code unpinned}. */
  List<String> sizes() {
    return pods.values().stream()
        .map(pod -> Size.pinnedBy(pod).map(Size::toString).orElse("unpinned"))
        .toList();
  }

  int podsMade() {
    return podsMade;
  }

  String condition() {
    Finding finding = placement().alignment().orElseThrow();
    return "%s %s: %s".formatted(finding.holds(), finding.reason(), finding.message());
  }
}
