package io.teraleaf.crds.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.model.annotation.SpecReplicas;
import java.util.List;

/** The leaves of a cluster. */
public record Leaves(
    @JsonPropertyDescription(
            "More are given their share of the partitions. With fewer, the last ones are drained first.")
        @Default("2")
        @Min(1)
        @Max(256)
        @SpecReplicas
        int count,
    @JsonPropertyDescription(RESOURCES) @Default(DEFAULT_RESOURCES) ResourceRequirements resources,
    @JsonPropertyDescription(STORAGE) @Default("{}") Storage storage,
    @JsonPropertyDescription(SCHEDULING) @Default("{}") Scheduling scheduling,
    @JsonPropertyDescription(POD_METADATA) @Default("{}") PodMetadata podMetadata,
    @JsonPropertyDescription(ENV)
        @Default("[]")
        @Size(max = 64)
        @ValidationRule(value = ENV_RULE, message = ENV_MESSAGE)
        List<EnvVar> env,
    @JsonPropertyDescription(
            "The kind of CPU that leaves get, and whether they are pinned to NUMA zones.")
        @Default("{}")
        Placement placement)
    implements NodeGroup {}
