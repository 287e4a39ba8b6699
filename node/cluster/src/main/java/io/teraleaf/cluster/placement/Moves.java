package io.teraleaf.cluster.placement;

import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Placement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * The rules that take copies to their targets. A copy goes only once its replacement is in sync.
 */
final class Moves {
  /** The most copies that one leaf is given to send, and the most to receive, at a time. */
  static final int MAX_BUILDS = 4;

  private Moves() {}

  /** Adds copies, first to the partitions that have the fewest. */
  static Map<PartitionId, Placement> add(Survey survey) {
    Map<UUID, Integer> sending = new HashMap<>();
    Map<UUID, Integer> receiving = new HashMap<>();
    List<PlacedPartition> waiting = new ArrayList<>();
    for (PlacedPartition partition : survey.partitions()) {
      Placement placement = partition.placement();
      for (UUID leaf : placement.copies()) {
        // A copy that cannot be built must not keep the others waiting.
        if (!placement.inSync().contains(leaf)
            && survey.isOnline(leaf)
            && !survey.isDamaged(partition, leaf)
            && survey.isLed(partition)) {
          sending.merge(placement.primary(), 1, Integer::sum);
          receiving.merge(leaf, 1, Integer::sum);
        }
      }
      if (partition.isMoving() && survey.isServed(partition)) {
        waiting.add(partition);
      }
    }
    waiting.sort(Comparator.comparingInt(partition -> partition.placement().inSync().size()));
    Map<PartitionId, Placement> changes = new LinkedHashMap<>();
    for (PlacedPartition partition : waiting) {
      Placement placement = partition.placement();
      List<UUID> copies = new ArrayList<>(placement.copies());
      for (UUID leaf : placement.target()) {
        if (!copies.contains(leaf)
            && survey.isOnline(leaf)
            && sending.getOrDefault(placement.primary(), 0) < MAX_BUILDS
            && receiving.getOrDefault(leaf, 0) < MAX_BUILDS) {
          sending.merge(placement.primary(), 1, Integer::sum);
          receiving.merge(leaf, 1, Integer::sum);
          copies.add(leaf);
          changes.put(partition.id(), placement.withCopies(copies));
        }
      }
    }
    return changes;
  }

  static Map<PartitionId, Placement> drop(Survey survey) {
    Map<PartitionId, Placement> changes = new LinkedHashMap<>();
    for (PlacedPartition partition : survey.partitions()) {
      Placement placement = partition.placement();
      if (partition.isMoving() && !placement.isPlanned()) {
        List<UUID> kept =
            placement.copies().stream().filter(leaf -> isNeeded(survey, partition, leaf)).toList();
        if (kept.size() < placement.copies().size()) {
          changes.put(partition.id(), placement.withCopies(kept));
        }
      }
    }
    return changes;
  }

  private static boolean isNeeded(Survey survey, PlacedPartition partition, UUID leaf) {
    Placement placement = partition.placement();
    if (placement.target().contains(leaf) || placement.primary().equals(leaf)) {
      return true;
    }
    if (!placement.inSync().contains(leaf)) {
      return false;
    }
    boolean replaced =
        survey.hasSoundTarget(partition)
            && placement.target().size() >= partition.database().redundancy().minInSync();
    return !survey.isServed(partition) || (survey.isOnline(leaf) && !replaced);
  }
}
