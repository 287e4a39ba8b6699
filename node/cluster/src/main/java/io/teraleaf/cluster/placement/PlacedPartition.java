package io.teraleaf.cluster.placement;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Placement;
import java.util.List;
import java.util.stream.IntStream;

/** A partition as one version of the catalog has it. */
public record PlacedPartition(Database database, PartitionId id, Placement placement) {
  public static List<PlacedPartition> allOf(Database database) {
    return IntStream.range(0, database.partitionCount())
        .mapToObj(index ->
            new PlacedPartition(
                database, new PartitionId(database.id(), index), database.partitions().get(index)))
        .toList();
  }

  public static List<PlacedPartition> allOf(Catalog catalog) {
    return catalog.databases().values().stream().flatMap(each -> allOf(each).stream()).toList();
  }

  /** Whether a copy is yet to be added or removed. */
  public boolean isMoving() {
    return placement.copies().size() != placement.target().size()
        || !placement.copies().containsAll(placement.target());
  }

  /** As messages name it. */
  @Override
  public String toString() {
    return "partition %d of database '%s'".formatted(id.index(), database.name());
  }
}
