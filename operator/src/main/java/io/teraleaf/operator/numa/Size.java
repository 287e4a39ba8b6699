package io.teraleaf.operator.numa;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.teraleaf.operator.model.Names;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Whole CPUs and memory, as the kubelet's static policies hand them out. */
public record Size(int cpus, long memoryBytes) {
  static final String CPU = "cpu";
  static final String MEMORY = "memory";
  static final long MEBIBYTE = 1L << 20;

  /** For resources that name no memory. */
  private static final long DEFAULT_MEMORY_BYTES = 1L << 30;

  /** The limits, or else the requests, rounded up. */
  static Size covering(ResourceRequirements resources) {
    return new Size(
        Math.clamp(largest(resources, CPU).orElse(1L), 1, Integer.MAX_VALUE),
        largest(resources, MEMORY).orElse(DEFAULT_MEMORY_BYTES));
  }

  /** What a pod takes of a zone, if the kubelet pins it. */
  static Optional<Size> pinnedBy(Pod pod) {
    return pod.getSpec().getContainers().stream()
        .filter(container -> container.getName().equals(Names.CONTAINER))
        .map(Container::getResources)
        .filter(resources ->
            covering(resources).is(resources.getRequests())
                && covering(resources).is(resources.getLimits()))
        .map(Size::covering)
        .findFirst();
  }

  private boolean is(Map<String, Quantity> amounts) {
    return is(amounts.get(CPU), cpus) && is(amounts.get(MEMORY), memoryBytes);
  }

  private static boolean is(@Nullable Quantity quantity, long amount) {
    return quantity != null
        && quantity.getNumericalAmount().compareTo(BigDecimal.valueOf(amount)) == 0;
  }

  private static Optional<Long> largest(ResourceRequirements resources, String name) {
    return Optional.ofNullable(
            resources.getLimits().getOrDefault(name, resources.getRequests().get(name)))
        .map(quantity ->
            quantity.getNumericalAmount().setScale(0, RoundingMode.CEILING).longValue());
  }

  /** Guaranteed with whole CPUs, which is what the kubelet pins. Other resources are kept. */
  ResourceRequirements pinned(ResourceRequirements others) {
    Map<String, Quantity> amounts =
        Map.of(CPU, new Quantity(Integer.toString(cpus)), MEMORY, new Quantity(memory()));
    return new ResourceRequirementsBuilder(others)
        .addToRequests(new TreeMap<>(amounts))
        .addToLimits(new TreeMap<>(amounts))
        .build();
  }

  /** Just short of Guaranteed, so that the kubelet tries to align nothing and rejects nothing. */
  ResourceRequirements unpinned(ResourceRequirements others) {
    return new ResourceRequirementsBuilder(pinned(others))
        .addToRequests(CPU, new Quantity((1000L * cpus - 1) + "m"))
        .build();
  }

  boolean holds(Size other) {
    return cpus >= other.cpus && memoryBytes >= other.memoryBytes;
  }

  Size minus(Size other) {
    return new Size(cpus - other.cpus, memoryBytes - other.memoryBytes);
  }

  Size least(Size other) {
    return new Size(Math.min(cpus, other.cpus), Math.min(memoryBytes, other.memoryBytes));
  }

  /** As a Kubernetes quantity. */
  String memory() {
    if (memoryBytes % MEBIBYTE != 0) {
      return Long.toString(memoryBytes);
    }
    long mebibytes = memoryBytes / MEBIBYTE;
    return mebibytes % 1024 == 0 ? mebibytes / 1024 + "Gi" : mebibytes + "Mi";
  }

  @Override
  public String toString() {
    return "%d %s and %s".formatted(cpus, cpus == 1 ? "CPU" : "CPUs", memory());
  }
}
