package io.teraleaf.crds.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import org.jspecify.annotations.Nullable;

/** The volume claim of each pod of a group. */
public record Storage(
    @JsonPropertyDescription(
            "A whole number with Mi, Gi, Ti, M, G or T. Claims grow to it and never shrink.")
        @Default("1Gi")
        @Pattern("^[1-9][0-9]{0,5}[MGT]i?$")
        String size,
    @JsonPropertyDescription("The class of new claims. Unset, it is the default class.")
        @Nullable String storageClassName) {}
