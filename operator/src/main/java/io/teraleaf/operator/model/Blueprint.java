package io.teraleaf.operator.model;

import io.fabric8.kubernetes.api.model.Pod;
import io.teraleaf.crds.cluster.TeraleafCluster;
import java.util.List;

/**
 * All that a cluster's pods are made from.
 *
 * @param passwordKey where the nodes' Secret has the present root password
 * @param trust see {@link Names#TRUST}
 */
public record Blueprint(
    TeraleafCluster cluster, String image, String passwordKey, String trust, PodShape leaves) {
  public Blueprint(TeraleafCluster cluster, String image, String passwordKey, String trust) {
    this(
        cluster, image, passwordKey, trust, PodShape.plain(cluster.getSpec().leaves().resources()));
  }

  public Blueprint with(PodShape shape) {
    return new Blueprint(cluster, image, passwordKey, trust, shape);
  }

  PodShape shape(Role role) {
    return role == Role.LEAF ? leaves : PodShape.plain(role.of(cluster.getSpec()).resources());
  }

  /** A pod whose revision differs is restarted. */
  public String revision(Role role) {
    Pod pod = new NodePod(this, new Seat(cluster.getMetadata().getName(), role, 0)).build(false);
    return Revisions.of(
        List.of(pod.getMetadata().getLabels(), pod.getMetadata().getAnnotations(), pod.getSpec()));
  }

  /**
   * The pod of a seat.
   *
   * @param founder whether it may found the cluster, which is no part of its revision
   */
  public Pod pod(Seat seat, boolean founder) {
    return pod(seat, founder, leaves);
  }

  /** As a leaf, it has this shape in place of the one that its revision stands for. */
  public Pod pod(Seat seat, boolean founder, PodShape shape) {
    Pod pod = new NodePod(with(shape), seat).build(founder);
    pod.getMetadata().getAnnotations().put(Names.REVISION, revision(seat.role()));
    return pod;
  }
}
