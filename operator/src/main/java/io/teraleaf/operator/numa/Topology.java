package io.teraleaf.operator.numa;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The parts of a {@code topology.node.k8s.io/v1alpha2} NodeResourceTopology that matter here.
 *
 * @param topologyPolicies the older way to give the topology manager's policy
 */
@JsonIgnoreProperties(ignoreUnknown = true)
public record Topology(
    @JsonSetter(nulls = Nulls.AS_EMPTY) List<Attribute> attributes,
    @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> topologyPolicies,
    @JsonSetter(nulls = Nulls.AS_EMPTY) List<Zone> zones) {
  static final String SINGLE_NUMA_NODE = "single-numa-node";

  /** A setting of the kubelet. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Attribute(String name, String value) {}

  /** A NUMA node, if its type is {@code Node}. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Zone(String type, @JsonSetter(nulls = Nulls.AS_EMPTY) List<Resource> resources) {
    /** Only the memory manager's Static policy gives memory to zones, so it may be missing. */
    Size size(Function<Resource, Quantity> column, long unlistedMemoryBytes) {
      return new Size(
          amount(Size.CPU, column).orElse(0L).intValue(),
          amount(Size.MEMORY, column).orElse(unlistedMemoryBytes));
    }

    private Optional<Long> amount(String name, Function<Resource, Quantity> column) {
      return resources.stream()
          .filter(resource -> name.equals(resource.name()))
          .filter(resource -> resource.allocatable().getNumericalAmount().signum() > 0)
          .map(resource -> column.apply(resource).getNumericalAmount().longValue())
          .findFirst();
    }
  }

  /** What pinned pods may have of something in a zone, and what they have left. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Resource(String name, Quantity allocatable, Quantity available) {}

  List<Zone> numaZones() {
    return zones.stream().filter(zone -> "Node".equals(zone.type())).toList();
  }

  boolean keepsPodsInOneZone() {
    return numaZones().size() == 1
        || attributes.contains(new Attribute("topologyManagerPolicy", SINGLE_NUMA_NODE))
        || topologyPolicies.stream().anyMatch(policy -> policy.startsWith("SingleNUMANode"));
  }
}
