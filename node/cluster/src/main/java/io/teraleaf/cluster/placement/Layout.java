package io.teraleaf.cluster.placement;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.catalog.Redundancy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out which leaves should hold each partition of one database. Keeping a partition's copies
 * apart comes first, then even loads, then copying little.
 */
final class Layout {
  /** A shared host outweighs any number of shared zones. */
  private static final int SAME_HOST = Redundancy.MAX_REPLICAS;

  private static final int SAME_ZONE = 1;

  /**
   * One partition.
   *
   * @param present the leaves that have a copy now
   */
  private record Choice(List<UUID> chosen, List<UUID> present, @Nullable UUID primary) {}

  private final Map<UUID, NodeEntry> nodes = new HashMap<>();
  private final List<UUID> receivers;
  private final Loads loads;
  private final List<Choice> choices = new ArrayList<>();
  private final Map<UUID, SortedSet<Integer>> partitionsByLeaf = new HashMap<>();

  /** How many partitions two leaves share. The fewer, the more leaves bear the loss of one. */
  private final Map<UUID, Map<UUID, Integer>> pairs = new HashMap<>();

  private Layout(Catalog catalog, Loads loads) {
    this.loads = loads;
    catalog.leaves().forEach(leaf -> nodes.put(leaf.id(), leaf));
    receivers = Dealing.receivers(catalog).stream().map(NodeEntry::id).toList();
  }

  static Layout ofNewDatabase(Catalog catalog, int partitions) {
    Layout layout = new Layout(catalog, Loads.ofCopies(catalog));
    for (int index = 0; index < partitions; index++) {
      layout.choices.add(new Choice(new ArrayList<>(), List.of(), null));
    }
    return layout;
  }

  /** Starts from the present targets, and keeps {@code copies} up to date. */
  static Layout of(Catalog catalog, Database database, Loads copies) {
    Layout layout = new Layout(catalog, copies.within(database));
    for (Placement placement : database.partitions()) {
      layout.choices.add(new Choice(new ArrayList<>(), placement.copies(), placement.primary()));
      placement.target().forEach(leaf -> layout.link(layout.choices.size() - 1, leaf));
    }
    return layout;
  }

  List<UUID> target(int partition) {
    return List.copyOf(choices.get(partition).chosen());
  }

  /** The placements whose targets have changed. */
  Map<PartitionId, Placement> changesTo(Database database) {
    Map<PartitionId, Placement> changes = new LinkedHashMap<>();
    for (PlacedPartition partition : PlacedPartition.allOf(database)) {
      List<UUID> target = target(partition.id().index());
      if (!Set.copyOf(target).equals(Set.copyOf(partition.placement().target()))) {
        changes.put(partition.id(), partition.placement().withTarget(target));
      }
    }
    return changes;
  }

  /** How many more leaves could take a copy. */
  long room(int partition) {
    return freeFor(choices.get(partition)).count();
  }

  void remove(int partition, UUID leaf) {
    Choice choice = choices.get(partition);
    choice.chosen().remove(leaf);
    partitionsOn(leaf).remove(partition);
    countPairs(choice, leaf, -1);
    loads.add(leaf, -1);
  }

  /** Removes the copies beyond a number, first those that rank highest as {@code unfit}. */
  void trim(int partition, int replicas, ToIntFunction<UUID> unfit) {
    Choice choice = choices.get(partition);
    while (choice.chosen().size() > replicas) {
      remove(
          partition,
          Collections.max(
              choice.chosen(),
              Comparator.comparingInt(unfit)
                  .thenComparingInt(leaf -> crowding(choice, leaf, leaf))
                  .thenComparing(leaf -> !leaf.equals(choice.primary()))
                  .thenComparing(loads::ofLast)));
    }
  }

  /** Gives each partition this many copies, or as many as there is room for. */
  void fill(int replicas) {
    for (int partition = 0; partition < choices.size(); partition++) {
      Choice choice = choices.get(partition);
      while (choice.chosen().size() < replicas && room(partition) > 0) {
        add(partition, bestReceiver(choice, null).orElseThrow());
      }
    }
  }

  /** Moves copies away from the others of their partition, as far as the leaves allow. */
  void separate() {
    for (int partition = 0; partition < choices.size(); partition++) {
      while (separateOne(partition)) {
        // Each move lessens the crowding, so this ends.
      }
    }
  }

  private boolean separateOne(int partition) {
    Choice choice = choices.get(partition);
    for (UUID from :
        choice.chosen().stream().sorted(Comparator.comparing(loads::ofLast).reversed()).toList()) {
      int crowding = crowding(choice, from, from);
      Optional<UUID> to = crowding == 0 ? Optional.empty() : bestReceiver(choice, from);
      if (to.isPresent() && crowding(choice, to.get(), from) < crowding) {
        remove(partition, from);
        add(partition, to.get());
        return true;
      }
    }
    return false;
  }

  /**
   * Evens out the loads without crowding any partition more, and tells whether any copy moved.
   *
   * @param mayCopy whether it may cause more copying than the targets so far
   */
  boolean even(boolean mayCopy) {
    for (boolean moved = false; ; moved = true) {
      List<UUID> chain =
          loads.eveningChain(
              receivers, (from, to) -> movable(from, to, mayCopy).findAny().isPresent());
      if (chain.isEmpty()) {
        return moved;
      }
      for (int step = chain.size() - 1; step > 0; step--) {
        if (!pass(chain.get(step - 1), chain.get(step), mayCopy)) {
          // One step has ruled out another, which takes hosts that span zones. Even enough.
          return moved;
        }
      }
    }
  }

  private boolean pass(UUID from, UUID to, boolean mayCopy) {
    Optional<Integer> cheapest =
        movable(from, to, mayCopy)
            .min(
                Comparator.comparing(
                    choices::get,
                    Comparator.<Choice>comparingInt(choice -> copying(choice, from, to))
                        .thenComparing(choice -> from.equals(choice.primary()))
                        .thenComparingInt(
                            choice -> pairing(choice, to, from) - pairing(choice, from, from))));
    cheapest.ifPresent(partition -> {
      remove(partition, from);
      add(partition, to);
    });
    return cheapest.isPresent();
  }

  private Stream<Integer> movable(UUID from, UUID to, boolean mayCopy) {
    return partitionsOn(from).stream()
        .filter(partition -> {
          Choice choice = choices.get(partition);
          return !choice.chosen().contains(to)
              && (mayCopy || copying(choice, from, to) <= 0)
              && crowding(choice, to, from) <= crowding(choice, from, from);
        });
  }

  /** How many more copies must be built after a move: 1, 0 or -1. */
  private static int copying(Choice choice, UUID from, UUID to) {
    return Boolean.compare(choice.present().contains(from), choice.present().contains(to));
  }

  private Optional<UUID> bestReceiver(Choice choice, @Nullable UUID replaced) {
    return freeFor(choice)
        .min(
            Comparator.<UUID>comparingInt(leaf -> crowding(choice, leaf, replaced))
                .thenComparing(leaf -> !choice.present().contains(leaf))
                .thenComparingDouble(leaf -> loads.ofNext(leaf).inDatabase())
                .thenComparingInt(leaf -> pairing(choice, leaf, replaced))
                .thenComparing(loads::ofNext));
  }

  private Stream<UUID> freeFor(Choice choice) {
    return receivers.stream().filter(leaf -> !choice.chosen().contains(leaf));
  }

  /** How much a leaf has in common with the chosen ones other than {@code ignored}. */
  private int crowding(Choice choice, UUID leaf, @Nullable UUID ignored) {
    NodeEntry own = nodes.get(leaf);
    int crowding = 0;
    for (UUID id : choice.chosen()) {
      NodeEntry other = id.equals(ignored) ? null : nodes.get(id);
      if (own != null && other != null) {
        crowding += isShared(own.host(), other.host()) ? SAME_HOST : 0;
        crowding += isShared(own.zone(), other.zone()) ? SAME_ZONE : 0;
      }
    }
    return crowding;
  }

  private static boolean isShared(String place, String other) {
    return !place.isEmpty() && place.equals(other);
  }

  private int pairing(Choice choice, UUID leaf, @Nullable UUID ignored) {
    Map<UUID, Integer> shared = pairsOf(leaf);
    int pairing = 0;
    for (UUID other : choice.chosen()) {
      pairing += other.equals(ignored) ? 0 : shared.getOrDefault(other, 0);
    }
    return pairing;
  }

  private void add(int partition, UUID leaf) {
    link(partition, leaf);
    loads.add(leaf, 1);
  }

  private void link(int partition, UUID leaf) {
    Choice choice = choices.get(partition);
    countPairs(choice, leaf, 1);
    choice.chosen().add(leaf);
    partitionsOn(leaf).add(partition);
  }

  private void countPairs(Choice choice, UUID leaf, int change) {
    for (UUID other : choice.chosen()) {
      pairsOf(leaf).merge(other, change, Integer::sum);
      pairsOf(other).merge(leaf, change, Integer::sum);
    }
  }

  private Map<UUID, Integer> pairsOf(UUID leaf) {
    return pairs.computeIfAbsent(leaf, _ -> new HashMap<>());
  }

  private SortedSet<Integer> partitionsOn(UUID leaf) {
    return partitionsByLeaf.computeIfAbsent(leaf, _ -> new TreeSet<>());
  }
}
