package io.teraleaf.cluster.catalog;

import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.schema.StoredObjects;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A database and its tables, in name order.
 *
 * @param collation the default for text columns of new tables
 * @param partitions by index
 * @param tables by {@link TableSchema#catalogName}, the temporary ones included
 */
public record Database(
    long id,
    String name,
    Collation collation,
    Redundancy redundancy,
    List<Placement> partitions,
    SortedMap<String, TableSchema> tables,
    StoredObjects objects) {
  public static final int MAX_PARTITIONS = 1024;

  public Database {
    partitions = List.copyOf(partitions);
    tables = Collections.unmodifiableSortedMap(new TreeMap<>(tables));
  }

  /** The tables that every connection sees. */
  public List<TableSchema> sharedTables() {
    return tables.values().stream().filter(table -> !table.isTemporary()).toList();
  }

  public int partitionCount() {
    return partitions.size();
  }

  /** The partitions of which a leaf has a copy. */
  public List<PartitionId> partitionsOn(UUID leaf) {
    return IntStream.range(0, partitions.size())
        .filter(index -> partitions.get(index).copies().contains(leaf))
        .mapToObj(index -> new PartitionId(id, index))
        .toList();
  }

  /** Those of them whose copy there has every acknowledged write. */
  public List<PartitionId> partitionsInSyncOn(UUID leaf) {
    return partitionsOn(leaf).stream()
        .filter(id -> partitions.get(id.index()).inSync().contains(leaf))
        .toList();
  }

  /** The partition of a row whose shard key has this hash. */
  public int partitionOf(long shardHash) {
    return RowHashes.bucket(shardHash, partitions.size());
  }

  Database withCollation(Collation changed) {
    return new Database(id, name, changed, redundancy, partitions, tables, objects);
  }

  public Database withRedundancy(Redundancy changed) {
    return new Database(id, name, collation, changed, partitions, tables, objects);
  }

  public Database withPlacement(int partition, Placement placement) {
    List<Placement> edited = new ArrayList<>(partitions);
    edited.set(partition, placement);
    return new Database(id, name, collation, redundancy, edited, tables, objects);
  }

  Database withTables(Consumer<Map<String, TableSchema>> edit) {
    SortedMap<String, TableSchema> edited = new TreeMap<>(tables);
    edit.accept(edited);
    return new Database(id, name, collation, redundancy, partitions, edited, objects);
  }

  Database withObjects(StoredObjects changed) {
    return new Database(id, name, collation, redundancy, partitions, tables, changed);
  }
}
