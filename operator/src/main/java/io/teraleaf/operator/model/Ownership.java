package io.teraleaf.operator.model;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.teraleaf.crds.cluster.ClusterSpec;
import io.teraleaf.crds.cluster.TeraleafCluster;

/** The metadata that ties an object to its cluster. */
public final class Ownership {
  private Ownership() {}

  /** For an object that goes with the resource. */
  public static ObjectMetaBuilder owned(TeraleafCluster cluster, String name) {
    return metadata(cluster, name).withOwnerReferences(reference(cluster));
  }

  /** For a claim or a Secret, which goes with the resource only if its policy says so. */
  public static ObjectMetaBuilder durable(TeraleafCluster cluster, String name) {
    return deletesData(cluster) ? owned(cluster, name) : metadata(cluster, name);
  }

  public static boolean deletesData(TeraleafCluster cluster) {
    return cluster.getSpec().deletionPolicy() == ClusterSpec.DeletionPolicy.DELETE;
  }

  private static ObjectMetaBuilder metadata(TeraleafCluster cluster, String name) {
    return new ObjectMetaBuilder()
        .withName(name)
        .withNamespace(cluster.getMetadata().getNamespace())
        .withLabels(Names.of(cluster).labels());
  }

  public static OwnerReference reference(TeraleafCluster cluster) {
    return new OwnerReferenceBuilder()
        .withApiVersion(cluster.getApiVersion())
        .withKind(cluster.getKind())
        .withName(cluster.getMetadata().getName())
        .withUid(cluster.getMetadata().getUid())
        .withController(true)
        .withBlockOwnerDeletion(true)
        .build();
  }

  public static boolean owns(TeraleafCluster cluster, HasMetadata object) {
    return object.hasOwnerReferenceFor(cluster);
  }

  /** Whether a deleted resource of the same name owns the object, which is then about to go. */
  public static boolean isLeftOver(TeraleafCluster cluster, HasMetadata object) {
    return object.getMetadata().getOwnerReferences().stream()
        .anyMatch(owner ->
            owner.getKind().equals(cluster.getKind())
                && owner.getName().equals(cluster.getMetadata().getName())
                && !owner.getUid().equals(cluster.getMetadata().getUid()));
  }
}
