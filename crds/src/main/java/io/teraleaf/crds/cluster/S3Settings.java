package io.teraleaf.crds.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** The S3 service that aggregators use for backups and restores. */
@ValidationRule(
    value = "has(self.endpoint) || has(self.region)",
    message = "give an endpoint, a region or both")
public record S3Settings(
    @JsonPropertyDescription("An S3 server, as https://host[:port]. Unset: Amazon S3.")
        @Size(max = 300)
        @Pattern(
            "^https?://([A-Za-z0-9]([-.A-Za-z0-9]*[A-Za-z0-9])?|\\[[0-9A-Fa-f:]+\\])(:[0-9]{1,5})?/?$")
        @Nullable String endpoint,
    @JsonPropertyDescription("The region to sign for. With an endpoint, unset is us-east-1.")
        @Pattern("^[A-Za-z0-9_-]{1,63}$")
        @Nullable String region,
    @JsonPropertyDescription(
            "A Secret with the keys accessKey and secretKey. Aggregators read it when they start.")
        @Required
        @Size(min = 1, max = 253)
        String secretName) {
  public static final String ACCESS_KEY = "accessKey";
  public static final String SECRET_KEY = "secretKey";
}
