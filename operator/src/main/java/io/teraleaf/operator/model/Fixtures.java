package io.teraleaf.operator.model;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import io.teraleaf.crds.cluster.ClientService;
import io.teraleaf.crds.cluster.Storage;
import io.teraleaf.crds.cluster.TeraleafCluster;
import java.util.Collection;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The objects that a cluster has beside its pods and Secrets. */
public record Fixtures(TeraleafCluster cluster) {
  /** The aggregators' addresses. */
  static final String JOIN_KEY = "join";

  /** The same, but empty until the cluster has been founded. */
  static final String FOUNDER_JOIN_KEY = "founder-join";

  public Service clientService() {
    ClientService spec = cluster.getSpec().service();
    return new ServiceBuilder()
        .withMetadata(
            Ownership.owned(cluster, names().cluster())
                .withAnnotations(new TreeMap<>(spec.annotations()))
                .build())
        .withNewSpec()
        .withType(
            switch (spec.type()) {
              case CLUSTER_IP -> "ClusterIP";
              case NODE_PORT -> "NodePort";
              case LOAD_BALANCER -> "LoadBalancer";
            })
        .withSelector(names().labels(Role.AGGREGATOR))
        .withPorts(port("mysql", Names.MYSQL_PORT))
        .endSpec()
        .build();
  }

  /**
   * Apart from the clients' Service, which may be public, since the HTTP port also has the metrics.
   * A browser must stay with the aggregator that it has signed in to.
   */
  public Service consoleService() {
    return new ServiceBuilder()
        .withMetadata(Ownership.owned(cluster, names().consoleService()).build())
        .withNewSpec()
        .withType("ClusterIP")
        .withSessionAffinity("ClientIP")
        .withSelector(names().labels(Role.AGGREGATOR))
        .withPorts(
            cluster.getSpec().clientTls() == null
                ? port("http", Names.HTTP_PORT)
                : port("https", Names.HTTPS_PORT))
        .endSpec()
        .build();
  }

  /** Nodes become ready by reaching each other, so their names must resolve before that. */
  public Service nodesService() {
    return new ServiceBuilder()
        .withMetadata(Ownership.owned(cluster, names().nodesService()).build())
        .withNewSpec()
        .withClusterIP("None")
        .withPublishNotReadyAddresses(true)
        .withSelector(names().labels())
        .withPorts(port("node", Names.NODE_PORT))
        .endSpec()
        .build();
  }

  private static ServicePort port(String name, int number) {
    return new ServicePortBuilder()
        .withName(name)
        .withPort(number)
        .withProtocol("TCP")
        .withNewTargetPort(number)
        .build();
  }

  /**
   * It counts what must stay, not what may go: Kubernetes would take the latter from the owner's
   * scale, which counts only leaves.
   */
  public PodDisruptionBudget budget(Role role, int minAvailable) {
    return new PodDisruptionBudgetBuilder()
        .withMetadata(Ownership.owned(cluster, names().cluster() + "-" + role.label()).build())
        .withNewSpec()
        .withNewMinAvailable(minAvailable)
        .withUnhealthyPodEvictionPolicy("AlwaysAllow")
        .withNewSelector()
        .withMatchLabels(names().labels(role))
        .endSelector()
        .endSpec()
        .build();
  }

  /** The kubelet reads it at each start of a container, so a change of it restarts nothing. */
  public ConfigMap joinAddresses(Collection<Seat> aggregators, boolean founded) {
    String join =
        aggregators.stream()
            .map(seat -> seat.host() + ":" + Names.NODE_PORT)
            .collect(Collectors.joining(","));
    return new ConfigMapBuilder()
        .withMetadata(Ownership.owned(cluster, names().configMap()).build())
        .addToData(JOIN_KEY, join)
        .addToData(FOUNDER_JOIN_KEY, founded ? join : "")
        .build();
  }

  /** Whether this very resource has seen its cluster founded. */
  public boolean recordsFounding(ConfigMap stored) {
    return Ownership.owns(cluster, stored)
        && !stored.getData().getOrDefault(FOUNDER_JOIN_KEY, "").isEmpty();
  }

  public PersistentVolumeClaim claim(Seat seat) {
    Storage storage = seat.role().of(cluster.getSpec()).storage();
    return new PersistentVolumeClaimBuilder()
        .withMetadata(
            Ownership.durable(cluster, seat.name())
                .withLabels(names().labels(seat.role()))
                .addToAnnotations(Names.REVISION, Revisions.of(storage))
                .build())
        .withNewSpec()
        .withAccessModes("ReadWriteOnce")
        .withStorageClassName(storage.storageClassName())
        .withNewResources()
        .addToRequests("storage", new Quantity(storage.size()))
        .endResources()
        .endSpec()
        .build();
  }

  private Names names() {
    return Names.of(cluster);
  }
}
