package io.teraleaf.cluster.leaf;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.identity.NodeFolder;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.Partition;
import io.teraleaf.storage.StorageEngine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The partitions of a leaf, kept equal to what the last catalog places here. The folder of each is
 * named {@code DATABASE_ID-INDEX}.
 *
 * <p>A partition that cannot be opened fails the statements on its database and no others.
 */
final class PartitionStore {
  private static final System.Logger LOG = System.getLogger(PartitionStore.class.getName());

  private final NodeFolder folder;
  private final StorageEngine engine;
  private final Map<PartitionId, Partition> open = new ConcurrentHashMap<>();
  private final Map<PartitionId, SqlException> damaged = new ConcurrentHashMap<>();
  private volatile @Nullable Catalog catalog;

  PartitionStore(NodeFolder folder, StorageEngine engine) {
    this.folder = folder;
    this.engine = engine;
  }

  /**
   * Opens what the stored catalog names. It deletes nothing: a folder that this catalog lacks may
   * belong to a newer one.
   */
  synchronized void recover() {
    Optional<Catalog> stored = folder.loadLeafCatalog();
    if (stored.isPresent()) {
      openAll(stored.get());
      catalog = stored.get();
    } else if (folder.role() == Role.LEAF && !folders().isEmpty()) {
      throw SqlException.corruptFile(
          folder.partitions(), "it holds partitions, but this node has never joined a cluster");
    }
  }

  Optional<Catalog> catalog() {
    return Optional.ofNullable(catalog);
  }

  synchronized void create(List<PartitionId> partitions) {
    Parallel.forEach(
        partitions.stream().filter(id -> !open.containsKey(id)).toList(),
        id -> open.put(id, engine.create(pathOf(id))));
  }

  synchronized void apply(Catalog next) {
    Catalog current = catalog;
    if (current != null
        && !(next.clusterId().equals(current.clusterId()) && next.includes(current.revision()))) {
      throw new SqlException(
          ErrorCode.ACCESS_DENIED,
          "Catalog version %d does not descend from version %d, which this leaf holds"
              .formatted(next.version(), current.version()));
    }
    if (current == null || next.version() != current.version()) {
      folder.storeLeafCatalog(next);
    }
    openAll(next);
    catalog = next;
    deleteWhatIsGone(next);
    redefineTables(next);
  }

  /** Frees what dropped indexes took. Writes bring their own version, so this too may fail. */
  private void redefineTables(Catalog version) {
    for (Database database : version.databases().values()) {
      for (PartitionId id : database.partitionsOn(folder.nodeId())) {
        try {
          find(id).ifPresent(partition -> database.tables().values().forEach(partition::redefine));
        } catch (SqlException e) {
          LOG.log(System.Logger.Level.WARNING, "Cannot redefine a table: " + e.getMessage());
        }
      }
    }
  }

  private void openAll(Catalog version) {
    Parallel.forEach(
        version.partitionsOn(folder.nodeId()).stream()
            .filter(id -> !open.containsKey(id) && !damaged.containsKey(id))
            .toList(),
        id -> {
          try {
            open.put(id, engine.open(pathOf(id)));
          } catch (SqlException e) {
            LOG.log(System.Logger.Level.ERROR, "Cannot open a partition: " + e.getMessage());
            damaged.put(id, e);
          }
        });
  }

  /** Only frees space, so a failure is logged and left to the next catalog. */
  private void deleteWhatIsGone(Catalog version) {
    Set<PartitionId> placed = Set.copyOf(version.partitionsOn(folder.nodeId()));
    Set<Path> inUse =
        Stream.concat(placed.stream(), open.keySet().stream())
            .map(this::pathOf)
            .collect(Collectors.toSet());
    Set<Long> tables = new HashSet<>();
    for (Database database : version.databases().values()) {
      for (TableSchema table : database.tables().values()) {
        tables.add(table.id());
        table.indexes().forEach(index -> tables.add(index.id()));
      }
    }
    damaged.keySet().retainAll(placed);
    List<Runnable> deletions = new ArrayList<>();
    for (Path path : folders()) {
      if (!inUse.contains(path)) {
        deletions.add(() -> engine.delete(path));
      }
    }
    open.forEach((id, partition) -> {
      if (placed.contains(id)) {
        partition.tableIds().stream()
            .filter(table -> !tables.contains(table))
            .forEach(table -> deletions.add(() -> partition.dropTable(table)));
      } else {
        open.remove(id);
        deletions.add(partition::drop);
      }
    });
    for (RuntimeException failure : Parallel.attemptEach(deletions, Runnable::run)) {
      LOG.log(System.Logger.Level.WARNING, "Cannot delete dropped data: " + failure.getMessage());
    }
  }

  private List<Path> folders() {
    Disk disk = folder.disk();
    if (!disk.exists(folder.partitions())) {
      return List.of();
    }
    return disk.list(folder.partitions()).stream()
        .filter(path -> path.getFileName().toString().matches("\\d+-\\d+"))
        .toList();
  }

  private Path pathOf(PartitionId id) {
    return folder.partitions().resolve(id.databaseId() + "-" + id.index());
  }

  Partition get(PartitionId id) {
    Partition partition = open.get(id);
    if (partition != null) {
      return partition;
    }
    SqlException damage = damaged.get(id);
    throw damage != null
        ? new SqlException(damage.code(), damage.getMessage(), damage)
        : new SqlException(ErrorCode.UNKNOWN_DATABASE, "The database has been dropped");
  }

  Optional<Partition> find(PartitionId id) {
    return Optional.ofNullable(open.get(id));
  }

  Collection<Partition> all() {
    return open.values();
  }

  /** Fails if the table has been dropped or truncated. */
  Database databaseOf(TableSchema table) {
    return requireNonNull(catalog).databaseOf(table);
  }

  /**
   * The partitions here that hold rows of a table.
   *
   * @param shardHashes if given, only those that own one of these hashes of the shard key
   */
  List<PartitionId> holding(TableSchema table, long @Nullable [] shardHashes) {
    Database database = databaseOf(table);
    if (table.options().reference()) {
      int copy = database.primaries().indexOf(folder.nodeId());
      if (copy < 0) {
        throw new IllegalArgumentException("this leaf has no copy of " + table.name());
      }
      return List.of(new PartitionId(database.id(), copy));
    }
    if (shardHashes == null) {
      return database.partitionsOn(folder.nodeId());
    }
    boolean[] wanted = new boolean[database.partitionCount()];
    for (long hash : shardHashes) {
      wanted[database.partitionOf(hash)] = true;
    }
    List<PartitionId> owners = new ArrayList<>(2);
    for (int index = 0; index < wanted.length; index++) {
      if (wanted[index] && database.primaries().get(index).equals(folder.nodeId())) {
        owners.add(new PartitionId(database.id(), index));
      }
    }
    return owners;
  }

  List<PartitionId> idsOf(long databaseId) {
    return requireNonNull(catalog).databases().values().stream()
        .filter(database -> database.id() == databaseId)
        .findAny()
        .orElseThrow(
            () -> new SqlException(ErrorCode.UNKNOWN_DATABASE, "The database has been dropped"))
        .partitionsOn(folder.nodeId());
  }
}
