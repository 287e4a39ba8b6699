package io.teraleaf.cluster.placement;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.catalog.Redundancy;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks a database's numbers, and chooses the leaves for a new one. */
public final class Dealing {
  private static final int DEFAULT_REPLICAS = 2;

  private Dealing() {}

  /**
   * The redundancy of a new database. Leaves that are offline count, so that a database made during
   * a restart does not stay with fewer copies than the others.
   */
  public static Redundancy redundancy(
      Catalog catalog, OptionalInt replicas, OptionalInt minInSync) {
    int leaves = (int) catalog.leaves().stream().filter(Dealing::isStaying).count();
    int fewest = minInSync.orElse(1);
    int usual = Math.max(Math.clamp(leaves, 1, DEFAULT_REPLICAS), fewest);
    Redundancy redundancy =
        checked(replicas.orElse(Math.min(usual, Redundancy.MAX_REPLICAS)), fewest);
    // With no leaf at all, choosing says what to do.
    if (leaves > 0 && redundancy.replicas() > leaves) {
      throw tooFewLeaves(redundancy.replicas(), leaves);
    }
    return redundancy;
  }

  public static Redundancy checked(int replicas, int minInSync) {
    if (replicas < 1 || replicas > Redundancy.MAX_REPLICAS) {
      throw new SqlException(
          ErrorCode.WRONG_VALUE,
          "REPLICAS must be from 1 to %d, not %d".formatted(Redundancy.MAX_REPLICAS, replicas));
    }
    if (minInSync < 1 || minInSync > replicas) {
      throw new SqlException(
          ErrorCode.WRONG_VALUE,
          "MIN_IN_SYNC must be from 1 to REPLICAS, which is %d, not %d"
              .formatted(replicas, minInSync));
    }
    return new Redundancy(replicas, minInSync);
  }

  public static SqlException tooFewLeaves(int replicas, int leaves) {
    return new SqlException(
        ErrorCode.OPERATION_REFUSED,
        "REPLICAS %d needs as many leaves, but only %d can take copies"
            .formatted(replicas, leaves));
  }

  /**
   * Places a new database. If too few leaves are online, the planner adds the other copies later.
   *
   * @param requested the number of partitions; by default one for each core of the leaves
   */
  public static List<Placement> choose(
      Catalog catalog, OptionalInt requested, Redundancy redundancy) {
    List<NodeEntry> receivers = receivers(catalog);
    int cores = receivers.stream().mapToInt(NodeEntry::cores).sum();
    int count = requested.orElse(Math.clamp(cores, 1, Database.MAX_PARTITIONS));
    if (count < 1 || count > Database.MAX_PARTITIONS) {
      throw new SqlException(
          count < 1 ? ErrorCode.WRONG_VALUE : ErrorCode.TOO_MANY_PARTITIONS,
          "A database has from 1 to %d partitions, not %d"
              .formatted(Database.MAX_PARTITIONS, count));
    }
    if (receivers.size() < redundancy.minInSync()) {
      throw new SqlException(ErrorCode.NODE_UNAVAILABLE, shortage(catalog, redundancy));
    }
    Layout layout = Layout.ofNewDatabase(catalog, count);
    layout.fill(redundancy.replicas());
    layout.even(true);
    List<List<UUID>> copies = IntStream.range(0, count).mapToObj(layout::target).toList();
    List<UUID> primaries = primaries(catalog, copies);
    return IntStream.range(0, count)
        .mapToObj(index ->
            Placement.planned(
                Stream.concat(Stream.of(primaries.get(index)), copies.get(index).stream())
                    .distinct()
                    .toList()))
        .toList();
  }

  private static String shortage(Catalog catalog, Redundancy redundancy) {
    if (catalog.leaves().stream().noneMatch(NodeEntry::online)) {
      return "No leaf is online to hold the database; start one with --role leaf and --join";
    }
    return "The database needs %d of the leaves to be online and not draining, but %d are"
        .formatted(redundancy.minInSync(), receivers(catalog).size());
  }

  private static List<UUID> primaries(Catalog catalog, List<List<UUID>> copies) {
    Set<UUID> serving =
        catalog.leaves().stream()
            .filter(leaf -> leaf.duty() == NodeEntry.Duty.SERVING)
            .map(NodeEntry::id)
            .collect(Collectors.toSet());
    List<List<UUID>> candidates =
        copies.stream().map(leaves -> leaves.stream().filter(serving::contains).toList()).toList();
    Loads loads = Loads.ofPrimaries(catalog);
    List<UUID> primaries = new ArrayList<>();
    for (int index = 0; index < copies.size(); index++) {
      primaries.add(
          candidates.get(index).stream()
              .min(Comparator.comparing(loads::ofNext))
              .orElse(copies.get(index).getFirst()));
      loads.add(primaries.getLast(), 1);
    }
    while (true) {
      Optional<LeadChange> next = LeadChange.towardsEven(primaries, candidates::get, loads);
      if (next.isEmpty()) {
        return primaries;
      }
      UUID successor = next.get().successor();
      loads.move(primaries.set(next.get().partition(), successor), successor);
    }
  }

  /** The leaves that may be given a copy now. */
  public static List<NodeEntry> receivers(Catalog catalog) {
    return catalog.leaves().stream().filter(leaf -> leaf.online() && isStaying(leaf)).toList();
  }

  private static boolean isStaying(NodeEntry leaf) {
    return leaf.duty() == NodeEntry.Duty.SERVING || leaf.duty() == NodeEntry.Duty.HANDING_OVER;
  }
}
