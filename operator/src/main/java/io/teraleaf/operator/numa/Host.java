package io.teraleaf.operator.numa;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Taint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A Kubernetes node.
 *
 * @param taints with the one that stands for being cordoned
 * @param allocatable its CPUs, rounded down, and its memory
 */
public record Host(
    String name,
    Map<String, String> labels,
    List<Taint> taints,
    Size allocatable,
    Optional<Topology> topology) {
  private static final Taint CORDONED =
      new Taint("NoSchedule", "node.kubernetes.io/unschedulable", null, null);

  /** What a leaf that fills a zone leaves of it, for the node's DaemonSets. */
  private static final int SPARE_MEMORY_PERCENT = 10;

  public static Host of(Node node, Optional<Topology> topology) {
    List<Taint> taints = new ArrayList<>();
    if (node.getSpec() != null) {
      taints.addAll(node.getSpec().getTaints());
      if (Boolean.TRUE.equals(node.getSpec().getUnschedulable())) {
        taints.add(CORDONED);
      }
    }
    return new Host(
        node.getMetadata().getName(),
        node.getMetadata().getLabels(),
        taints,
        new Size((int) allocatable(node, Size.CPU), allocatable(node, Size.MEMORY)),
        topology.filter(known -> !known.numaZones().isEmpty()));
  }

  private static long allocatable(Node node, String resource) {
    return Optional.ofNullable(node.getStatus())
        .map(status -> status.getAllocatable().get(resource))
        .map(quantity -> quantity.getNumericalAmount().longValue())
        .orElse(0L);
  }

  /** Each zone with no pod in it; none if the topology is unknown. */
  List<Size> emptyZones() {
    return zones(Topology.Resource::allocatable);
  }

  /** What was left of each zone when the topology was last published. */
  List<Size> freeZones() {
    return zones(Topology.Resource::available);
  }

  private List<Size> zones(Function<Topology.Resource, Quantity> column) {
    List<Topology.Zone> zones = topology.map(Topology::numaZones).orElse(List.of());
    return zones.stream()
        .map(zone -> zone.size(column, allocatable.memoryBytes() / zones.size()))
        .toList();
  }

  /** What keeps its kubelet from pinning any pod. */
  Optional<String> lackForPinning() {
    if (topology.isEmpty()) {
      return Optional.of("no NodeResourceTopology");
    }
    if (emptyZones().stream().allMatch(zone -> zone.cpus() == 0)) {
      return Optional.of("no CPUs to pin, which takes cpuManagerPolicy: static");
    }
    return topology.get().keepsPodsInOneZone()
        ? Optional.empty()
        : Optional.of("no topologyManagerPolicy: " + Topology.SINGLE_NUMA_NODE);
  }

  /** Zones of memory alone, as of CXL, hold no leaf. */
  int leafZones() {
    return (int) emptyZones().stream().filter(zone -> zone.cpus() > 0).count();
  }

  /** The largest leaf of which each zone holds one, with a CPU of the node to spare. */
  Size wholeZone() {
    Size share =
        new Size(
            Math.max(1, (allocatable.cpus() - 1) / leafZones()),
            allocatable.memoryBytes() / leafZones());
    Size zone = emptyZones().stream().filter(each -> each.cpus() > 0).reduce(share, Size::least);
    long mebibytes = zone.memoryBytes() / Size.MEBIBYTE * (100 - SPARE_MEMORY_PERCENT) / 100;
    return new Size(zone.cpus(), mebibytes * Size.MEBIBYTE);
  }
}
