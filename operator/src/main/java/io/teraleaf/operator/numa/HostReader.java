package io.teraleaf.operator.numa;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Listable;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads the nodes and their topologies, a page at a time. */
public final class HostReader {
  private static final long PAGE_SIZE = 50;
  private static final ResourceDefinitionContext TOPOLOGIES =
      new ResourceDefinitionContext.Builder()
          .withGroup("topology.node.k8s.io")
          .withVersion("v1alpha2")
          .withKind("NodeResourceTopology")
          .withPlural("noderesourcetopologies")
          .withNamespaced(false)
          .build();

  private final KubernetesClient client;

  public HostReader(KubernetesClient client) {
    this.client = client;
  }

  /** The nodes with these labels, or empty if the operator may not list nodes. */
  public Optional<List<Host>> read(Map<String, String> labels) {
    Map<String, Topology> topologies = new HashMap<>();
    list(
        client.genericKubernetesResources(TOPOLOGIES),
        each -> topologies.put(each.getMetadata().getName(), parse(each)));
    List<Host> hosts = new ArrayList<>();
    boolean listed =
        list(
            client.nodes().withLabels(labels),
            node ->
                hosts.add(
                    Host.of(
                        node, Optional.ofNullable(topologies.get(node.getMetadata().getName())))));
    return listed ? Optional.of(hosts) : Optional.empty();
  }

  private Topology parse(GenericKubernetesResource topology) {
    return client.getKubernetesSerialization().convertValue(topology, Topology.class);
  }

  /** False if the kind is not installed or not allowed. Other failures must not pass for that. */
  private static <T extends HasMetadata> boolean list(
      Listable<? extends KubernetesResourceList<T>> source, Consumer<T> consumer) {
    String next = null;
    try {
      do {
        KubernetesResourceList<T> page =
            source.list(new ListOptionsBuilder().withLimit(PAGE_SIZE).withContinue(next).build());
        page.getItems().forEach(consumer);
        next = page.getMetadata().getContinue();
      } while (next != null && !next.isEmpty());
      return true;
    } catch (KubernetesClientException e) {
      if (e.getCode() == HttpURLConnection.HTTP_NOT_FOUND
          || e.getCode() == HttpURLConnection.HTTP_FORBIDDEN) {
        return false;
      }
      throw e;
    }
  }
}
