package io.teraleaf.storage;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.storage.index.IndexCoverage;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.state.Reading;
import io.teraleaf.storage.table.TableVersion;
import java.util.Collection;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What statements ask of a partition's indexes. */
final class IndexWork {
  private final PartitionState state;

  /** The ids of the indexes that are being built, once for each statement. */
  private final Collection<Long> building = new ConcurrentLinkedQueue<>();

  IndexWork(PartitionState state) {
    this.state = state;
  }

  /** Works towards the target that the partition knows, which may be newer than the caller's. */
  void build(long tableId, long indexId, boolean anew, Pace pace) {
    building.add(indexId);
    try (Reading latest = state.read(tableId, TableVersion.LATEST)) {
      if (latest != null) {
        IndexSchema index = latest.table().index(indexId).orElse(null);
        if (index != null && anew) {
          latest.version().rebuildIndex(index, pace);
        } else if (index != null) {
          latest.version().buildIndex(index, pace);
        }
        pace.run();
      }
    } finally {
      building.remove(indexId);
    }
  }

  IndexCoverage coverage(long tableId, long indexId) {
    IndexCoverage activity = new IndexCoverage(0, 0, 0, 0, building.contains(indexId));
    try (Reading latest = state.read(tableId, TableVersion.LATEST)) {
      return latest == null
          ? activity
          : latest
              .table()
              .index(indexId)
              .map(latest.version()::coverage)
              .map(activity::plus)
              .orElse(activity);
    }
  }
}
