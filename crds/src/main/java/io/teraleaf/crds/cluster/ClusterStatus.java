package io.teraleaf.crds.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.model.annotation.LabelSelector;
import io.fabric8.kubernetes.model.annotation.StatusReplicas;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the operator last saw of a cluster. */
public record ClusterStatus(
    @JsonPropertyDescription("The generation of the resource that this status describes.")
        long observedGeneration,
    @JsonPropertyDescription(
            "Ready, Progressing, Degraded and, with a NUMA policy, NumaAligned, each with a reason and a message.")
        @Default("[]")
        List<Condition> conditions,
    @JsonPropertyDescription(
            "The last image with which all pods were ready; at first the operator's default.")
        @Nullable String image,
    @JsonPropertyDescription("With spec.restore, how far that is.") @Nullable RestoreStatus restore,
    @JsonPropertyDescription("Aggregator pods that are ready.") int readyAggregators,
    @JsonPropertyDescription("Leaf pods that are ready.") int readyLeaves,
    @JsonPropertyDescription("Leaf pods, ready or not.") @StatusReplicas int leaves,
    @JsonPropertyDescription("The label selector of the leaf pods, for the scale subresource.")
        @LabelSelector
        @Nullable String selector,
    @JsonPropertyDescription("What the operator must remember to place pods.")
        @Nullable PlacementStatus placement) {
  public static final String READY = "Ready";
  public static final String PROGRESSING = "Progressing";
  public static final String DEGRADED = "Degraded";
  public static final String NUMA_ALIGNED = "NumaAligned";
}
