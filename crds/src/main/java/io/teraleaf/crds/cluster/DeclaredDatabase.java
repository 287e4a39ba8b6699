package io.teraleaf.crds.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** A database that is to exist. */
public record DeclaredDatabase(
    @JsonPropertyDescription("The database.") @Required @Size(min = 1, max = 64) String name,
    @JsonPropertyDescription(
            "The partitions that it is created with. Unset: as many as CREATE DATABASE gives.")
        @Min(1)
        @Max(1024)
        @Nullable Integer partitions) {}
