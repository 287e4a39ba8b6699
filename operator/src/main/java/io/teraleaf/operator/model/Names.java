package io.teraleaf.operator.model;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Map;
import java.util.TreeMap;

/** The names, labels and ports of what belongs to one cluster. */
public record Names(String cluster) {
  public static final int MYSQL_PORT = 3306;
  public static final int NODE_PORT = 3307;
  public static final int HTTP_PORT = 8080;

  /** The console's, in place of the HTTP port, if clients have TLS. */
  public static final int HTTPS_PORT = 8443;

  public static final String CONTAINER = "teraleaf";

  public static final String ZONE_LABEL = "topology.kubernetes.io/zone";
  public static final String INSTANCE = "app.kubernetes.io/instance";
  public static final String COMPONENT = "app.kubernetes.io/component";
  public static final String MANAGED_BY = "app.kubernetes.io/managed-by";
  public static final String OPERATOR = "teraleaf-operator";

  /** On pods, Services and the like: a hash of what the operator asked for. */
  public static final String REVISION = "teraleaf.io/revision";

  /** On pods: the image as it was asked for, since a webhook may rewrite the container's. */
  public static final String IMAGE = "teraleaf.io/image";

  /** On pods: a hash of what nodes must have in common to talk to each other. */
  public static final String TRUST = "teraleaf.io/trust";

  /** On pods, once they are scheduled: their zone, or {@link #NO_ZONE}. */
  public static final String ZONE = "teraleaf.io/zone";

  public static final String NO_ZONE = "-";

  /** On claims: the node is being removed for good, and the claim is deleted after that. */
  public static final String RETIRED = "teraleaf.io/retired";

  public static Names of(HasMetadata cluster) {
    return new Names(cluster.getMetadata().getName());
  }

  public String nodesService() {
    return cluster + "-nodes";
  }

  public String consoleService() {
    return cluster + "-console";
  }

  public String rootSecret() {
    return cluster + "-root";
  }

  public String nodeSecret() {
    return cluster + "-cluster";
  }

  public String authoritySecret() {
    return cluster + "-ca";
  }

  public String tlsSecret() {
    return cluster + "-tls";
  }

  public String configMap() {
    return cluster + "-cluster";
  }

  public Map<String, String> labels() {
    return new TreeMap<>(
        Map.of("app.kubernetes.io/name", "teraleaf", INSTANCE, cluster, MANAGED_BY, OPERATOR));
  }

  public Map<String, String> labels(Role role) {
    Map<String, String> labels = labels();
    labels.put(COMPONENT, role.label());
    return labels;
  }

  /** Whether the operator made the object for a cluster of this name. */
  public boolean marks(HasMetadata object) {
    return object.getMetadata().getLabels().entrySet().containsAll(labels().entrySet());
  }
}
