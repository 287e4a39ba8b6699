package io.teraleaf.storage;

import io.teraleaf.core.io.Disk;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.storage.index.RowCondition;
import io.teraleaf.storage.table.TableStats;
import io.teraleaf.storage.table.TableStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The storage of one node. Its partitions share a memory budget and two background threads, which
 * exist only while there is work.
 */
public final class StorageEngine implements AutoCloseable {
  private final Resources resources;
  private final Set<Path> foldersInUse = ConcurrentHashMap.newKeySet();
  private final Map<Path, LocalReplica> partitions = new ConcurrentHashMap<>();
  private final Gate gate = new Gate();

  /**
   * @param budget for rows in transactions, buffers and merges; the engine does not close it
   * @param rowstoreBudget for the committed rows and the indexes of rowstore tables
   */
  public StorageEngine(
      Disk disk,
      HybridClock clock,
      MemoryBudget budget,
      MemoryBudget rowstoreBudget,
      RowCondition.Compiler conditions,
      StorageOptions options) {
    resources = new Resources(disk, clock, budget, rowstoreBudget, conditions, options);
  }

  /** Makes an empty partition, or opens the one that is in the folder already, as a follower. */
  public Partition create(Path directory) {
    return gate.call(() -> start(directory, /* create= */ true));
  }

  /**
   * Recovers a partition as a follower, and moves the clock past its commits.
   *
   * @throws SqlException naming the file, if its checkpoint or log is missing or damaged
   */
  public Partition open(Path directory) {
    return gate.call(() -> start(directory, /* create= */ false));
  }

  /** Deletes a partition in any condition: open, closed, damaged, half deleted or absent. */
  public void delete(Path directory) {
    LocalReplica partition = partitions.get(directory);
    if (partition != null && partition.gate.isOpen()) {
      partition.drop();
    } else if (foldersInUse.add(directory)) {
      try {
        if (resources.disk.exists(directory)) {
          DroppedFolders.delete(resources.disk, directory);
        }
      } finally {
        foldersInUse.remove(directory);
      }
    }
  }

  /** Whether a partition is open in the folder, or is dropped there but still has readers. */
  public boolean isInUse(Path directory) {
    return foldersInUse.contains(directory);
  }

  public StorageStats stats() {
    List<LocalReplica> open =
        partitions.values().stream().filter(copy -> copy.gate.isOpen()).toList();
    return new StorageStats(
        open.size(),
        open.stream()
            .flatMap(copy -> copy.state.inspectAll(TableStore::stats).stream())
            .reduce(TableStats.EMPTY, TableStats::plus),
        open.stream().mapToLong(copy -> copy.journal.logBytes()).sum(),
        resources.memory.usedBytes(),
        resources.logSyncCount.sum(),
        resources.logSyncNanos.sum(),
        resources.flushCount.sum(),
        resources.mergeCount.sum(),
        resources.checkpointCount.sum(),
        resources.backgroundFailureCount.sum());
  }

  /** Closes every partition. */
  @Override
  public void close() {
    gate.close();
    partitions.values().forEach(LocalReplica::close);
    resources.close();
  }

  private Partition start(Path directory, boolean create) {
    if (!foldersInUse.add(directory)) {
      throw new IllegalStateException(directory + " is in use");
    }
    Runnable onGone =
        () -> {
          partitions.remove(directory);
          foldersInUse.remove(directory);
        };
    try {
      if (DroppedFolders.isMarked(resources.disk, directory)) {
        DroppedFolders.delete(resources.disk, directory);
      }
      LocalReplica copy = new LocalReplica(directory, resources, create, onGone);
      partitions.put(directory, copy);
      copy.start();
      return new LocalPartition(copy);
    } catch (RuntimeException e) {
      onGone.run();
      throw e;
    }
  }
}
