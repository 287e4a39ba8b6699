package io.teraleaf.crds.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import java.util.Map;

/** What is added to the pods of a group. */
public record PodMetadata(
    @JsonPropertyDescription("Labels.") @Default("{}") Map<String, String> labels,
    @JsonPropertyDescription("Annotations.") @Default("{}") Map<String, String> annotations) {}
