package io.teraleaf.cluster.catalog;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.stream.IntStream;

/** Chooses the leaves for a new database's partitions. */
public final class Dealing {
  private Dealing() {}

  /**
   * Deals partitions out to the leaves in turn, starting with those that hold the fewest.
   *
   * @param requested the number of partitions; by default one for each core of the leaves
   */
  public static List<UUID> choose(Catalog catalog, List<NodeEntry> online, OptionalInt requested) {
    int cores = online.stream().mapToInt(NodeEntry::cores).sum();
    int count = requested.orElse(Math.clamp(cores, 1, Database.MAX_PARTITIONS));
    if (count < 1 || count > Database.MAX_PARTITIONS) {
      throw new SqlException(
          count < 1 ? ErrorCode.WRONG_VALUE : ErrorCode.TOO_MANY_PARTITIONS,
          "A database has from 1 to %d partitions, not %d"
              .formatted(Database.MAX_PARTITIONS, count));
    }
    if (online.isEmpty()) {
      throw new SqlException(
          ErrorCode.NODE_UNAVAILABLE,
          "No leaf is online to hold the database; start one with --role leaf and --join");
    }
    List<UUID> emptiestFirst =
        online.stream()
            .map(NodeEntry::id)
            .sorted(Comparator.comparingInt(leaf -> catalog.partitionsOn(leaf).size()))
            .toList();
    return IntStream.range(0, count)
        .mapToObj(index -> emptiestFirst.get(index % emptiestFirst.size()))
        .toList();
  }
}
