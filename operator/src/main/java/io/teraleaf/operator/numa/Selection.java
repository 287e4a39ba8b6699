package io.teraleaf.operator.numa;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.Toleration;
import io.teraleaf.crds.cluster.Leaves;
import io.teraleaf.crds.cluster.Placement;
import io.teraleaf.crds.cluster.Scheduling;
import io.teraleaf.operator.model.Revisions;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which nodes the leaves may use, whatever their zones, by the scheduler's own rules. */
record Selection(Placement.CpuClass cpuClass, Scheduling scheduling) {
  private static final String FLAG = "feature.node.kubernetes.io/cpu-cpuid.";

  static Selection of(Leaves leaves) {
    return new Selection(leaves.placement().cpuClass(), leaves.scheduling());
  }

  /** Labels that must be {@code true}. Flags, unlike model numbers, also match later CPUs. */
  List<String> cpuLabels() {
    return switch (cpuClass) {
      case ANY -> List.of();
      case AVX2 -> List.of(FLAG + "AVX2");
      case SKYLAKE -> List.of(FLAG + "AVX512F", FLAG + "AVX512BW");
    };
  }

  /** By the node selector and the required affinity. */
  boolean selects(Host host) {
    return host.labels().entrySet().containsAll(scheduling.nodeSelector().entrySet())
        && requiredTerms()
            .map(terms -> terms.stream().anyMatch(term -> matches(term, host)))
            .orElse(true);
  }

  boolean hasCpuClass(Host host) {
    return cpuLabels().stream().allMatch(label -> "true".equals(host.labels().get(label)));
  }

  /** Why the scheduler passes over a node that is selected. */
  Optional<String> obstacle(Host host) {
    return cpuLabels().stream()
        .filter(label -> !"true".equals(host.labels().get(label)))
        .map(label -> "no label " + label)
        .findFirst()
        .or(() ->
            host.taints().stream()
                .filter(this::repels)
                .map(taint -> "the taint " + taint.getKey())
                .findFirst());
  }

  /** Changes when other nodes may be meant. */
  String hash() {
    return Revisions.of(
        List.of(cpuLabels(), scheduling.nodeSelector(), requiredTerms().orElse(List.of())));
  }

  private Optional<List<NodeSelectorTerm>> requiredTerms() {
    return Optional.ofNullable(scheduling.affinity())
        .map(Affinity::getNodeAffinity)
        .map(NodeAffinity::getRequiredDuringSchedulingIgnoredDuringExecution)
        .map(NodeSelector::getNodeSelectorTerms);
  }

  private boolean repels(Taint taint) {
    return !"PreferNoSchedule".equals(taint.getEffect())
        && scheduling.tolerations().stream().noneMatch(toleration -> tolerates(toleration, taint));
  }

  private static boolean tolerates(Toleration toleration, Taint taint) {
    return isUnsetOr(toleration.getEffect(), taint.getEffect())
        && isUnsetOr(toleration.getKey(), taint.getKey())
        && ("Exists".equals(toleration.getOperator())
            || Objects.toString(toleration.getValue(), "")
                .equals(Objects.toString(taint.getValue(), "")));
  }

  private static boolean isUnsetOr(@Nullable String pattern, String value) {
    return pattern == null || pattern.isEmpty() || pattern.equals(value);
  }

  static boolean isEmpty(NodeSelectorTerm term) {
    return term.getMatchExpressions().isEmpty() && term.getMatchFields().isEmpty();
  }

  private static boolean matches(NodeSelectorTerm term, Host host) {
    return !isEmpty(term)
        && term.getMatchExpressions().stream()
            .allMatch(rule -> matches(rule, host.labels().get(rule.getKey())))
        && term.getMatchFields().stream().allMatch(rule -> matches(rule, host.name()));
  }

  private static boolean matches(NodeSelectorRequirement rule, @Nullable String value) {
    boolean listed = value != null && rule.getValues().contains(value);
    return switch (String.valueOf(rule.getOperator())) {
      case "In" -> listed;
      case "NotIn" -> !listed;
      case "Exists" -> value != null;
      case "DoesNotExist" -> value == null;
      case "Gt" -> compare(value, rule.getValues()) > 0;
      case "Lt" -> compare(value, rule.getValues()) < 0;
      default -> false;
    };
  }

  /** What is not a number is neither greater nor less. */
  private static int compare(@Nullable String value, List<String> bound) {
    try {
      return value == null || bound.size() != 1
          ? 0
          : Long.compare(Long.parseLong(value), Long.parseLong(bound.getFirst()));
    } catch (NumberFormatException _) {
      return 0;
    }
  }
}
