package io.teraleaf.crds.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** Mutual TLS between the nodes. */
@ValidationRule(
    value = "!has(self.secretName) || self.enabled",
    message = "secretName needs enabled: true")
public record Tls(
    @JsonPropertyDescription("Whether nodes encrypt what they send each other.") @Default("true")
        boolean enabled,
    @JsonPropertyDescription(
            "A Secret with tls.crt, tls.key and ca.crt. Unset, the operator issues and renews them.")
        @Size(min = 1, max = 253)
        @Nullable String secretName) {}
