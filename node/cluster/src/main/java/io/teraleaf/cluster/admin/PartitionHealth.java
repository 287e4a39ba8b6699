package io.teraleaf.cluster.admin;

import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.catalog.Redundancy;
import io.teraleaf.cluster.placement.PlacedPartition;
import io.teraleaf.cluster.placement.Survey;

/** How a partition fares, the worst first. */
public enum PartitionHealth {
  CREATING,
  /** No primary serves it. */
  UNAVAILABLE,
  /** Fewer than MIN_IN_SYNC copies are in sync. */
  READ_ONLY,
  /** Fewer than REPLICAS copies are in sync. */
  UNDER_REPLICATED,
  /** A copy is being added or removed. */
  MOVING,
  HEALTHY;

  public static PartitionHealth of(Survey survey, PlacedPartition partition) {
    Placement placement = partition.placement();
    if (placement.isPlanned()) {
      return CREATING;
    }
    // In a handover the primary has resigned, but statements only wait for a moment.
    if (!survey.isSound(partition, placement.primary())
        || survey
            .node(placement.primary())
            .filter(leaf -> leaf.life() == placement.primaryLife())
            .isEmpty()) {
      return UNAVAILABLE;
    }
    int sound = survey.soundCopies(partition).size();
    Redundancy redundancy = partition.database().redundancy();
    if (sound < redundancy.replicas()) {
      return sound < redundancy.minInSync() ? READ_ONLY : UNDER_REPLICATED;
    }
    return partition.isMoving() || placement.copies().size() > redundancy.replicas()
        ? MOVING
        : HEALTHY;
  }
}
