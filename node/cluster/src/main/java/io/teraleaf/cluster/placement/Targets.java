package io.teraleaf.cluster.placement;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Placement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** The rules that say where copies should end up. {@link Moves} takes them there. */
public final class Targets {
  private static final int MAX_ROUNDS = 16;

  private Targets() {}

  /**
   * Gives each partition as many copies as its database asks for, and none on a leaf that is
   * draining, leaving or lost, as far as there is room. No other copy moves.
   *
   * @param delay how long a leaf may be offline before it counts as lost
   */
  static Map<PartitionId, Placement> repair(Survey survey, Duration delay) {
    Map<PartitionId, Placement> changes = new LinkedHashMap<>();
    Set<Long> faulty =
        survey.partitions().stream()
            .filter(partition -> needsRepair(survey, partition, delay))
            .map(partition -> partition.id().databaseId())
            .collect(Collectors.toSet());
    if (faulty.isEmpty()) {
      return changes;
    }
    Loads copies = Loads.ofCopies(survey.catalog());
    for (Database database : survey.catalog().databases().values()) {
      if (faulty.contains(database.id())) {
        Layout layout = Layout.of(survey.catalog(), database, copies);
        PlacedPartition.allOf(database).forEach(each -> vacate(survey, each, delay, layout));
        layout.fill(database.redundancy().replicas());
        layout.even(false);
        changes.putAll(layout.changesTo(database));
      }
    }
    return changes;
  }

  private static boolean needsRepair(Survey survey, PlacedPartition partition, Duration delay) {
    List<UUID> target = partition.placement().target();
    return target.size() != partition.database().redundancy().replicas()
        || target.stream().anyMatch(leaf -> isUnwanted(survey, partition, leaf, delay));
  }

  private static boolean isUnwanted(
      Survey survey, PlacedPartition partition, UUID leaf, Duration delay) {
    return switch (survey.dutyOf(leaf)) {
      case DRAINING, LEAVING -> true;
      // Without a primary there is nothing to copy from, and all hope lies in the leaf's return.
      case SERVING, HANDING_OVER ->
          !survey.isOnline(leaf)
              && survey.view().offlineFor().getOrDefault(leaf, Duration.ZERO).compareTo(delay) >= 0
              && (survey.isLed(partition) || partition.placement().isPlanned());
    };
  }

  private static void vacate(
      Survey survey, PlacedPartition partition, Duration delay, Layout layout) {
    int index = partition.id().index();
    int replicas = partition.database().redundancy().replicas();
    for (UUID leaf : layout.target(index)) {
      if (survey.dutyOf(leaf) == NodeEntry.Duty.LEAVING
          && layout.target(index).size() + layout.room(index) > 1) {
        layout.remove(index, leaf);
      }
    }
    layout.trim(
        index,
        replicas,
        leaf ->
            (survey.isSound(partition, leaf) ? 0 : 2)
                + (isUnwanted(survey, partition, leaf, delay) ? 1 : 0));
    // Where there is room for only some, a copy that still works is the one to keep.
    for (UUID leaf :
        layout.target(index).stream().sorted(Comparator.comparing(survey::isOnline)).toList()) {
      if (isUnwanted(survey, partition, leaf, delay)
          && layout.target(index).size() + layout.room(index) > replicas) {
        layout.remove(index, leaf);
      }
    }
  }

  /** The targets that keep the copies of some databases apart and even. Empty if they are so. */
  public static Map<PartitionId, Placement> rebalance(Catalog catalog, List<Database> databases) {
    Loads copies = Loads.ofCopies(catalog);
    List<Layout> layouts =
        databases.stream().map(each -> Layout.of(catalog, each, copies)).toList();
    layouts.forEach(Layout::separate);
    // Moves in one database shift the totals, which settle the ties of the others.
    boolean moved = true;
    for (int round = 0; moved && round < MAX_ROUNDS; round++) {
      moved = false;
      for (Layout layout : layouts) {
        moved |= layout.even(true);
      }
    }
    Map<PartitionId, Placement> changes = new LinkedHashMap<>();
    for (int index = 0; index < databases.size(); index++) {
      changes.putAll(layouts.get(index).changesTo(databases.get(index)));
    }
    return changes;
  }

  /** Calls off the moves away from a leaf whose new copies are not in sync yet. */
  public static Map<PartitionId, Placement> keepOn(Catalog catalog, UUID leaf) {
    Map<PartitionId, Placement> changes = new LinkedHashMap<>();
    for (PlacedPartition partition : PlacedPartition.allOf(catalog)) {
      Placement placement = partition.placement();
      if (placement.copies().contains(leaf) && !placement.target().contains(leaf)) {
        List<UUID> target = new ArrayList<>(placement.target());
        // The newest choice is last.
        target.reversed().stream()
            .filter(other -> !placement.inSync().contains(other))
            .findFirst()
            .ifPresent(other -> {
              target.set(target.indexOf(other), leaf);
              changes.put(partition.id(), placement.withTarget(target));
            });
      }
    }
    return changes;
  }
}
