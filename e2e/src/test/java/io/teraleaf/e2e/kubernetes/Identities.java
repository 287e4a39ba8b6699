package io.teraleaf.e2e.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.teraleaf.e2e.jdbc.Sql;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Tells a thing from its successor of the same name. */
final class Identities {
  private Identities() {}

  static Map<String, String> of(Map<String, ? extends HasMetadata> objects) {
    Map<String, String> identities = new TreeMap<>();
    objects.forEach((name, object) -> identities.put(name, object.getMetadata().getUid()));
    return identities;
  }

  /** These change with a new pod, and with a restart of its container. */
  static Map<String, String> ofProcesses(DatabaseCluster cluster) {
    Map<String, String> identities = new TreeMap<>();
    cluster
        .pods()
        .forEach((name, pod) ->
            identities.put(
                name, pod.getStatus().getContainerStatuses().getFirst().getContainerID()));
    return identities;
  }

  /** The database's own ids of its nodes, by pod. These change with a new volume. */
  static Map<String, String> ofNodes(DatabaseCluster cluster) throws Exception {
    Map<String, String> identities = new TreeMap<>();
    try (Connection connection = cluster.connect()) {
      for (String listing : List.of("aggregators", "leaves")) {
        for (List<String> row :
            Sql.rows(connection, "SELECT host, id FROM information_schema." + listing)) {
          String pod = row.getFirst().split("\\.", -1)[0];
          assertThat(identities.put(pod, row.getLast())).as("a second node for " + pod).isNull();
        }
      }
    }
    return identities;
  }
}
