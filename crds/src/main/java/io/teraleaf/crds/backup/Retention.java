package io.teraleaf.crds.backup;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.ValidationRule;
import io.teraleaf.crds.run.RunSpec;
import org.jspecify.annotations.Nullable;

/** A backup stays if either rule keeps it. */
@ValidationRule(
    value = "has(self.keepLast) || has(self.keepFor)",
    message = "give keepLast, keepFor or both")
public record Retention(
    @JsonPropertyDescription("Keeps this many of the newest backups of each database.")
        @Min(1)
        @Max(10000)
        @Nullable Integer keepLast,
    @JsonPropertyDescription(
            "Keeps the backups that are younger than this, with s, m, h or d, whatever keepLast says.")
        @Pattern(RunSpec.LENGTH_PATTERN)
        @Nullable String keepFor) {}
