package io.teraleaf.crds.cluster;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import java.util.Map;

/** The Service through which clients reach the aggregators. */
public record ClientService(
    @JsonPropertyDescription("As in a Service. Without clientTls, keep it on a private network.")
        @Default("ClusterIP")
        ServiceType type,
    @JsonPropertyDescription("Annotations, such as those of a load balancer.") @Default("{}")
        Map<String, String> annotations) {

  /** As in a Service. */
  public enum ServiceType {
    @JsonProperty("ClusterIP")
    CLUSTER_IP,
    @JsonProperty("NodePort")
    NODE_PORT,
    @JsonProperty("LoadBalancer")
    LOAD_BALANCER
  }
}
