package io.teraleaf.crds.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** Settings of the engine. One that is unset has the node's own default. */
public record Settings(
    @JsonPropertyDescription(
            "The share of a container's memory that is Java heap. Budgets follow from the heap, and the rest caches segments.")
        @Default("50")
        @Min(10)
        @Max(85)
        int heapPercent,
    @JsonPropertyDescription("More options for the JVM, separated by spaces.") @Size(max = 4096)
        @Nullable String javaOptions,
    @JsonPropertyDescription(
            "How long an offline leaf keeps its copies before they are made elsewhere, with s, m or h. Unset: 5m.")
        @Pattern("^[1-9][0-9]{0,4}[smh]$")
        @Nullable String redundancyDelay,
    @JsonPropertyDescription(
            "A leaf's threads that scan, and its partitions of a new database. Unset: its cores.")
        @Min(1)
        @Max(1024)
        @Nullable Integer scanThreads,
    @JsonPropertyDescription("The most rows of a segment. Unset: 1048576.") @Min(1024) @Max(1048576)
        @Nullable Integer segmentRows,
    @JsonPropertyDescription("Rows at which a table's row buffer is flushed. Unset: 65536.")
        @Min(1024)
        @Max(1048576)
        @Nullable Integer bufferRows,
    @JsonPropertyDescription(
            "The share of a leaf's query memory that rowstore tables may take. Unset: 60.")
        @Min(1)
        @Max(90)
        @Nullable Integer rowstorePercent,
    @JsonPropertyDescription("The limit of a node's warm-up. 0s: none. Unset: 5s.")
        @Pattern("^[0-9]{1,2}s$")
        @Nullable String warmUp) {}
