package io.teraleaf.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.teraleaf.crds.cluster.TeraleafCluster;
import io.teraleaf.operator.model.Names;
import io.teraleaf.operator.model.Ownership;
import io.teraleaf.operator.model.Revisions;
import io.teraleaf.operator.model.Seat;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A cluster's objects in the API server. They are read from there and not from a cache, since a pod
 * that is deleted on old news may be one too many.
 */
final class Belongings {
  private final KubernetesClient client;
  private final TeraleafCluster cluster;
  private final Names names;
  private final String namespace;
  private final Map<Seat, Pod> pods;
  private final Map<Seat, PersistentVolumeClaim> claims;

  Belongings(KubernetesClient client, TeraleafCluster cluster) {
    this.client = client;
    this.cluster = cluster;
    names = Names.of(cluster);
    namespace = cluster.getMetadata().getNamespace();
    pods = list(Pod.class);
    claims = list(PersistentVolumeClaim.class);
  }

  private <T extends HasMetadata> Map<Seat, T> list(Class<T> type) {
    Map<Seat, T> found = new TreeMap<>();
    for (T object :
        client
            .resources(type)
            .inNamespace(namespace)
            .withLabels(names.labels())
            .list()
            .getItems()) {
      Seat.named(names.cluster(), object.getMetadata().getName())
          .ifPresent(seat -> found.put(seat, object));
    }
    return found;
  }

  TeraleafCluster cluster() {
    return cluster;
  }

  Map<Seat, Pod> pods() {
    return pods;
  }

  Map<Seat, PersistentVolumeClaim> claims() {
    return claims;
  }

  <T extends HasMetadata> Optional<T> get(Class<T> type, String name) {
    return Optional.ofNullable(client.resources(type).inNamespace(namespace).withName(name).get());
  }

  <T extends HasMetadata> T requireOwn(T stored) {
    if (!names.marks(stored)) {
      throw nameTaken(stored);
    }
    return stored;
  }

  private Obstacle nameTaken(HasMetadata object) {
    return new Obstacle(
        "NameTaken",
        "%s %s exists, and lacks this cluster's labels %s"
            .formatted(object.getKind(), object.getMetadata().getName(), names.labels()));
  }

  /** Writes the object unless it was last written just so. */
  void apply(HasMetadata desired) {
    String revision = Revisions.of(desired);
    if (get(desired.getClass(), desired.getMetadata().getName())
        .map(this::requireOwn)
        .filter(
            stored -> Revisions.stampOn(stored).equals(revision) && Ownership.owns(cluster, stored))
        .isEmpty()) {
      desired.getMetadata().getAnnotations().put(Names.REVISION, revision);
      write(desired);
    }
  }

  void write(HasMetadata desired) {
    client.resource(desired).fieldManager(Names.OPERATOR).forceConflicts().serverSideApply();
  }

  void create(HasMetadata desired) {
    try {
      client.resource(desired).create();
    } catch (KubernetesClientException e) {
      if (e.getCode() == HttpURLConnection.HTTP_CONFLICT) {
        get(desired.getClass(), desired.getMetadata().getName()).ifPresent(this::requireOwn);
      }
      throw e;
    }
  }

  /** Fails with a conflict if the object has changed since it was read. */
  void merge(HasMetadata stored, Map<String, ?> metadata, Map<String, ?> rest) {
    Map<String, Object> locked = new HashMap<>(metadata);
    locked.put("resourceVersion", stored.getMetadata().getResourceVersion());
    Map<String, Object> patch = new HashMap<>(rest);
    patch.put("metadata", locked);
    client
        .resource(stored)
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            client.getKubernetesSerialization().asJson(patch));
  }

  /** Makes the object go with the resource, or outlive it. */
  void setOwned(HasMetadata stored, boolean owned) {
    if (Ownership.owns(cluster, stored) == owned
        || stored.isMarkedForDeletion()
        || Ownership.isLeftOver(cluster, stored)) {
      return;
    }
    List<OwnerReference> owners = new ArrayList<>(stored.getMetadata().getOwnerReferences());
    owners.removeIf(owner -> owner.getUid().equals(cluster.getMetadata().getUid()));
    if (owned) {
      owners.add(Ownership.reference(cluster));
    }
    merge(stored, Map.of("ownerReferences", owners), Map.of());
  }
}
