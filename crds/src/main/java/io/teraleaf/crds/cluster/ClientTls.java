package io.teraleaf.crds.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;

/** TLS for MySQL clients and the console. */
public record ClientTls(
    @JsonPropertyDescription(
            "A Secret with tls.crt and tls.key. Aggregators pick up a new content by themselves.")
        @Required
        @Size(min = 1, max = 253)
        String secretName,
    @JsonPropertyDescription("Whether clients without TLS are refused.") @Default("false")
        boolean required) {}
