package io.teraleaf.crds.maintenance;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.teraleaf.crds.run.RunSpec;
import org.jspecify.annotations.Nullable;

/** Where a run puts the boundary. */
public record Advance(
    @JsonPropertyDescription(
            "A DATE, DATETIME or TIMESTAMP column. The indexes get the rows in which it is before the boundary.")
        @Required
        @Size(min = 1, max = 64)
        String column,
    @JsonPropertyDescription(
            "How long before the run's start the boundary lies, with s, m, h or d.")
        @Default("0s")
        @Pattern(RunSpec.SPAN_PATTERN)
        String lag,
    @JsonPropertyDescription(
            "Rows from longer than this before the boundary leave the indexes. They stay in the table.")
        @Pattern(RunSpec.LENGTH_PATTERN)
        @Nullable String retain,
    @JsonPropertyDescription(
            "The time zone in which the values of a DATE or DATETIME column are meant.")
        @Default("UTC")
        @Size(min = 1, max = 64)
        String timeZone) {}
