package io.teraleaf.storage;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.index.IndexCoverage;
import io.teraleaf.storage.memory.WriteMemory;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.state.Reading;
import io.teraleaf.storage.table.TableVersion;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** What statements ask of a partition's indexes. */
final class IndexWork {
  private static final Duration SCHEMA_WAIT = Duration.ofSeconds(10);

  private final LocalReplica copy;
  private final PartitionState state;
  private final Consumer<TableSchema> redefine;

  /** The ids of the indexes that are being built, once for each statement. */
  private final Collection<Long> building = new ConcurrentLinkedQueue<>();

  /** {@code redefine} has the primary log a table's new version. */
  IndexWork(LocalReplica copy, Consumer<TableSchema> redefine) {
    this.copy = copy;
    this.redefine = redefine;
    state = copy.state;
  }

  /** Works towards the target that the partition knows, which may be newer than the caller's. */
  void build(
      TableSchema table, long indexId, boolean anew, double coreShare, BooleanSupplier cancelled) {
    Runnable checkAlive = copy.gate.checkOf(state, table.id(), cancelled);
    awaitVersion(table, checkAlive);
    Pace pace = new Pace(coreShare, checkAlive);
    building.add(indexId);
    try (Reading latest = state.read(table.id(), TableVersion.LATEST)) {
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

  /** A follower has a table's new version only once the primary has logged it. */
  private void awaitVersion(TableSchema table, Runnable checkAlive) {
    long start = System.nanoTime();
    for (TableSchema known = state.schemaOf(table.id());
        known != null && known.version() < table.version();
        known = state.schemaOf(table.id())) {
      checkAlive.run();
      if (copy.primary() != null) {
        redefine.accept(table);
      } else if (System.nanoTime() - start > SCHEMA_WAIT.toNanos()) {
        throw new SqlException(
            ErrorCode.NOT_PRIMARY, "This copy has yet to get the table's new definition");
      } else {
        WriteMemory.pause();
      }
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
