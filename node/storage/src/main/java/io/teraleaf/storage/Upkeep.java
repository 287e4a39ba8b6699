package io.teraleaf.storage;

import io.teraleaf.storage.columnstore.ColumnVersion;
import io.teraleaf.storage.rowstore.RowTable;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.table.TableStore;
import io.teraleaf.storage.table.TableVersion;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Starts a partition's background work when its writes call for it; nothing polls. */
final class Upkeep {
  private final Resources resources;
  private final PartitionState state;
  private final Gate gate;
  private final Flusher flusher;
  private final Merger merger;
  private final BackgroundTask flushes;
  private final BackgroundTask smallMerges;
  private final BackgroundTask largeMerges;

  Upkeep(
      Path directory,
      Resources resources,
      PartitionState state,
      Gate gate,
      Flusher flusher,
      Merger merger) {
    this.resources = resources;
    this.state = state;
    this.gate = gate;
    this.flusher = flusher;
    this.merger = merger;
    flushes = task("A flush or checkpoint in " + directory, resources.flushThread, this::flush);
    smallMerges = task("A merge in " + directory, resources.mergeThread, this::mergeSmallRuns);
    largeMerges = task("A merge in " + directory, resources.mergeThread, this::mergeLargeRuns);
  }

  /** Call after anything that may have changed the state. Cheap when nothing is due. */
  void requestIfDue() {
    if (state.takeUpkeepDue() || flusher.isCheckpointDue()) {
      request();
    }
  }

  void request() {
    if (resources.options.background()) {
      flushes.request();
      smallMerges.request();
    }
  }

  /** Does all that is due on this thread. */
  void runNow() {
    flusher.runDue();
    boolean merged;
    do {
      merged = indexSomeRows() || merger.mergeSmallRuns() || merger.mergeLargeRuns();
    } while (merged);
  }

  private boolean flush() {
    flusher.runDue();
    smallMerges.request();
    return false;
  }

  private boolean mergeSmallRuns() {
    boolean merged = indexSomeRows() || merger.mergeSmallRuns();
    if (!merged && merger.hasLargeRunsToMerge()) {
      largeMerges.requestAfter(resources.untilQuiet());
    }
    return merged;
  }

  private boolean mergeLargeRuns() {
    boolean merged = merger.mergeLargeRuns();
    Duration wait = resources.untilQuiet();
    if (!merged && wait.isPositive() && merger.hasLargeRunsToMerge()) {
      largeMerges.requestAfter(wait);
    }
    return merged;
  }

  /** Does a step of the index work that no statement is going to; whether there was any. */
  private boolean indexSomeRows() {
    for (TableStore table : state.inspectAll(table -> table)) {
      if (table instanceof RowTable rowstore && rowstore.indexSomeRows()) {
        return true;
      }
    }
    for (long tableId : state.inspectColumnstores(table -> table.schema().id())) {
      try (ColumnVersion version =
          state.inspectColumnstore(tableId, table -> table.at(TableVersion.LATEST)).orElse(null)) {
        if (version != null && version.indexOneSegment()) {
          return true;
        }
      }
    }
    return false;
  }

  private BackgroundTask task(String name, ScheduledExecutorService thread, BooleanSupplier step) {
    return new BackgroundTask(
        name,
        thread,
        () -> {
          AtomicBoolean more = new AtomicBoolean();
          gate.runIfOpen(() -> more.set(step.getAsBoolean()));
          return more.get();
        },
        resources.backgroundFailureCount::increment);
  }
}
