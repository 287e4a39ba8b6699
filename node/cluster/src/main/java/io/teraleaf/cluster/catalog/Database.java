package io.teraleaf.cluster.catalog;

import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * A database and its tables, in name order.
 *
 * @param collation the default for text columns of new tables
 * @param placement for each partition, the leaf that holds it
 */
public record Database(
    long id,
    String name,
    Collation collation,
    List<UUID> placement,
    SortedMap<String, TableSchema> tables) {
  public static final int MAX_PARTITIONS = 256;

  public Database {
    placement = List.copyOf(placement);
    tables = Collections.unmodifiableSortedMap(new TreeMap<>(tables));
  }

  public int partitionCount() {
    return placement.size();
  }

  /** The leaves that hold its partitions, each once. */
  public Set<UUID> leaves() {
    return new LinkedHashSet<>(placement);
  }

  public List<PartitionId> partitionsOn(UUID leaf) {
    List<PartitionId> partitions = new ArrayList<>();
    for (int index = 0; index < placement.size(); index++) {
      if (placement.get(index).equals(leaf)) {
        partitions.add(new PartitionId(id, index));
      }
    }
    return partitions;
  }

  /** The partition of a row whose shard key has this hash. */
  public int partitionOf(long shardHash) {
    return RowHashes.bucket(shardHash, placement.size());
  }

  /** Whether a partition has a copy of each reference table, as the first on each leaf does. */
  public boolean holdsCopies(int partition) {
    return placement.indexOf(placement.get(partition)) == partition;
  }

  Database withTables(Consumer<Map<String, TableSchema>> edit) {
    SortedMap<String, TableSchema> edited = new TreeMap<>(tables);
    edit.accept(edited);
    return new Database(id, name, collation, placement, edited);
  }
}
