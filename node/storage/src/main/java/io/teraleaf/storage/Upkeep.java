package io.teraleaf.storage;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.storage.columnstore.ColumnVersion;
import io.teraleaf.storage.rowstore.RowTable;
import io.teraleaf.storage.state.Journal;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.table.TableStore;
import io.teraleaf.storage.table.TableVersion;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Starts a partition's background work when its writes call for it; nothing polls. Every copy takes
 * checkpoints and builds index pieces, and the primary alone flushes and merges.
 */
final class Upkeep {
  private final Resources resources;
  private final PartitionState state;
  private final Gate gate;
  private final Journal journal;
  private final Supplier<@Nullable PrimaryRole> primary;
  private final CheckpointTimer timer;
  private final BackgroundTask flushes;
  private final BackgroundTask smallMerges;
  private final BackgroundTask largeMerges;

  Upkeep(
      Path directory,
      Resources resources,
      PartitionState state,
      Gate gate,
      Journal journal,
      Supplier<@Nullable PrimaryRole> primary) {
    this.resources = resources;
    this.state = state;
    this.gate = gate;
    this.journal = journal;
    this.primary = primary;
    timer = new CheckpointTimer(() -> System.nanoTime());
    flushes = task("A flush or checkpoint in " + directory, resources.flushThread, this::flush);
    smallMerges = task("A merge in " + directory, resources.mergeThread, this::mergeSmallRuns);
    largeMerges = task("A merge in " + directory, resources.mergeThread, this::mergeLargeRuns);
  }

  /** Call after anything that may have changed the state. Cheap when nothing is due. */
  void requestIfDue() {
    if (state.takeUpkeepDue() || isCheckpointDue() || timer.isDue(journal.logBytes())) {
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
    flushAndCheckpoint();
    boolean merged;
    do {
      merged =
          indexSomeRows()
              || ifPrimary(role -> role.merger.mergeSmallRuns() || role.merger.mergeLargeRuns());
    } while (merged);
  }

  void checkpoint() {
    ifPrimary(role -> {
      role.flusher.flushForCheckpoint();
      return true;
    });
    timer.time(journal::checkpoint);
    resources.checkpointCount.increment();
  }

  private boolean isCheckpointDue() {
    return journal.logBytes() >= resources.options.logBytes() || journal.hasNewLogFile();
  }

  private void flushAndCheckpoint() {
    ifPrimary(role -> {
      role.flusher.runDue();
      return true;
    });
    if (isCheckpointDue()) {
      checkpoint();
    }
  }

  private boolean flush() {
    flushAndCheckpoint();
    checkpointByTime();
    smallMerges.request();
    return false;
  }

  /** The log is kept for a follower that is away, which would else need a whole image. */
  private void checkpointByTime() {
    if (timer.isDue(journal.logBytes())) {
      if (ifPrimary(role -> role.followers.isAnyBehind())) {
        timer.postpone();
      } else {
        checkpoint();
      }
    }
  }

  private boolean mergeSmallRuns() {
    boolean merged = indexSomeRows() || ifPrimary(role -> role.merger.mergeSmallRuns());
    if (!merged && hasLargeRunsToMerge()) {
      largeMerges.requestAfter(resources.untilQuiet());
    }
    return merged;
  }

  private boolean mergeLargeRuns() {
    boolean merged = ifPrimary(role -> role.merger.mergeLargeRuns());
    Duration wait = resources.untilQuiet();
    if (!merged && wait.isPositive() && hasLargeRunsToMerge()) {
      largeMerges.requestAfter(wait);
    }
    return merged;
  }

  private boolean hasLargeRunsToMerge() {
    return ifPrimary(role -> role.merger.hasLargeRunsToMerge());
  }

  /** False on a follower, and if the primary stops meanwhile. */
  private boolean ifPrimary(Function<PrimaryRole, Boolean> work) {
    PrimaryRole role = primary.get();
    try {
      return role != null && role.call(work);
    } catch (SqlException e) {
      if (e.code() != ErrorCode.NOT_PRIMARY && e.code() != ErrorCode.SHUTTING_DOWN) {
        throw e;
      }
      return false;
    }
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
