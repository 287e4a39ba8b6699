package io.teraleaf.cluster.placement;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.Placement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.function.Function;

/**
 * How many copies, or how many primaries, each leaf has for its cores. A statement scans one
 * database, so evenness within that comes first and evenness over all only settles ties.
 */
final class Loads {
  /**
   * What one more or one fewer changes in the sum over leaves of count squared by cores. That sum
   * is least when the counts are in proportion to the cores.
   */
  record Weight(double inDatabase, double inCluster) implements Comparable<Weight> {
    @Override
    public int compareTo(Weight other) {
      int order = Double.compare(inDatabase, other.inDatabase);
      return order != 0 ? order : Double.compare(inCluster, other.inCluster);
    }

    boolean isBelow(Weight other) {
      return compareTo(other) < 0;
    }
  }

  private final Function<Placement, List<UUID>> holders;
  private final Map<UUID, Integer> cores;
  private final Map<UUID, Integer> inCluster;
  private final Map<UUID, Integer> inDatabase = new HashMap<>();

  private Loads(
      Function<Placement, List<UUID>> holders,
      Map<UUID, Integer> cores,
      Map<UUID, Integer> inCluster) {
    this.holders = holders;
    this.cores = cores;
    this.inCluster = inCluster;
  }

  /** Counts copies where they are headed. */
  static Loads ofCopies(Catalog catalog) {
    return of(catalog, Placement::target);
  }

  /** Counts primaries where they are headed. */
  static Loads ofPrimaries(Catalog catalog) {
    return of(
        catalog,
        placement ->
            List.of(Objects.requireNonNullElse(placement.successor(), placement.primary())));
  }

  private static Loads of(Catalog catalog, Function<Placement, List<UUID>> holders) {
    Loads loads = new Loads(holders, new HashMap<>(), new HashMap<>());
    catalog.leaves().forEach(leaf -> loads.cores.put(leaf.id(), Math.max(1, leaf.cores())));
    catalog.databases().values().forEach(database -> loads.count(database, loads.inCluster));
    return loads;
  }

  /** The loads as they bear on a database. Changes also reach the totals of this object. */
  Loads within(Database database) {
    Loads loads = new Loads(holders, cores, inCluster);
    count(database, loads.inDatabase);
    return loads;
  }

  private void count(Database database, Map<UUID, Integer> counts) {
    for (Placement placement : database.partitions()) {
      holders.apply(placement).forEach(leaf -> counts.merge(leaf, 1, Integer::sum));
    }
  }

  void add(UUID leaf, int count) {
    inDatabase.merge(leaf, count, Integer::sum);
    inCluster.merge(leaf, count, Integer::sum);
  }

  void move(UUID from, UUID to) {
    add(from, -1);
    add(to, 1);
  }

  Weight ofNext(UUID leaf) {
    return weight(leaf, 0.5);
  }

  Weight ofLast(UUID leaf) {
    return weight(leaf, -0.5);
  }

  private Weight weight(UUID leaf, double offset) {
    int share = cores.getOrDefault(leaf, 1);
    return new Weight(
        (inDatabase.getOrDefault(leaf, 0) + offset) / share,
        (inCluster.getOrDefault(leaf, 0) + offset) / share);
  }

  /**
   * Leaves of which each can pass one to the next, such that the loads become more even. It leads
   * from the heaviest leaf that has such a chain to the lightest that this can reach, by the fewest
   * steps. Empty if the loads are as even as {@code canPass} allows.
   */
  List<UUID> eveningChain(Collection<UUID> leaves, BiPredicate<UUID, UUID> canPass) {
    List<UUID> lightestFirst = leaves.stream().sorted(Comparator.comparing(this::ofNext)).toList();
    List<UUID> heaviestFirst =
        leaves.stream().sorted(Comparator.comparing(this::ofLast).reversed()).toList();
    // What a heavier leaf has reached in vain is of no use to a lighter one, so this is shared.
    Map<UUID, UUID> reachedFrom = new HashMap<>();
    for (UUID source : heaviestFirst) {
      if (!ofNext(lightestFirst.getFirst()).isBelow(ofLast(source))) {
        break;
      }
      if (reachedFrom.putIfAbsent(source, source) == null) {
        UUID end = lightestReached(source, lightestFirst, canPass, reachedFrom);
        if (ofNext(end).isBelow(ofLast(source))) {
          List<UUID> chain = new ArrayList<>(List.of(end));
          while (!chain.getFirst().equals(source)) {
            chain.addFirst(requireNonNull(reachedFrom.get(chain.getFirst())));
          }
          return chain;
        }
      }
    }
    return List.of();
  }

  private UUID lightestReached(
      UUID source,
      List<UUID> lightestFirst,
      BiPredicate<UUID, UUID> canPass,
      Map<UUID, UUID> reachedFrom) {
    Weight least = ofNext(lightestFirst.getFirst());
    UUID best = source;
    Deque<UUID> pending = new ArrayDeque<>(List.of(source));
    while (!pending.isEmpty()) {
      UUID from = pending.remove();
      for (UUID to : lightestFirst) {
        if (!reachedFrom.containsKey(to) && canPass.test(from, to)) {
          reachedFrom.put(to, from);
          pending.add(to);
          best = ofNext(to).isBelow(ofNext(best)) ? to : best;
          if (!least.isBelow(ofNext(best))) {
            return best;
          }
        }
      }
    }
    return best;
  }
}
