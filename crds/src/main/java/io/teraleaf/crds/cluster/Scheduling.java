package io.teraleaf.crds.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where the pods of a group run. */
public record Scheduling(
    @JsonPropertyDescription("As in a Pod.") @Default("{}") Map<String, String> nodeSelector,
    @JsonPropertyDescription("As in a Pod.") @Default("[]") List<Toleration> tolerations,
    @JsonPropertyDescription("As in a Pod.") @Nullable Affinity affinity,
    @JsonPropertyDescription(
            "As in a Pod; one without a labelSelector counts this group's pods. Unset, they spread over hosts and zones where they can.")
        @Nullable List<TopologySpreadConstraint> topologySpreadConstraints,
    @JsonPropertyDescription("As in a Pod.") @Nullable String priorityClassName) {}
