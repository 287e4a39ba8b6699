package io.teraleaf.storage;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.columnstore.ColumnTable;
import io.teraleaf.storage.columnstore.ColumnVersion;
import io.teraleaf.storage.columnstore.Cut;
import io.teraleaf.storage.columnstore.StoredRun;
import io.teraleaf.storage.merge.MergePolicy;
import io.teraleaf.storage.merge.RunMerger;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.table.Forwarding;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SegmentFile;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.TableVersion;
import io.teraleaf.storage.transaction.Commits;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;

/** Runs a partition's merges, one at a time. Those in the background give way to OPTIMIZE. */
final class Merger {
  private static final long CHECK_MILLIS = 20;

  /** The runs of a table at one moment. Only the holder of the lock replaces any. */
  private record TableRuns(TableSchema table, List<StoredRun> runs) {}

  private interface Attempt {
    boolean tryFor(long timeout, TimeUnit unit) throws InterruptedException;
  }

  private final Resources resources;
  private final SegmentFolder folder;
  private final PartitionState state;
  private final Commits commits;
  private final Gate gate;
  private final MergePolicy policy;
  private final ReentrantLock merging = new ReentrantLock();
  private final AtomicInteger optimizing = new AtomicInteger();

  Merger(
      Resources resources, SegmentFolder folder, PartitionState state, Commits commits, Gate gate) {
    this.resources = resources;
    this.folder = folder;
    this.state = state;
    this.commits = commits;
    this.gate = gate;
    policy = new MergePolicy(resources.limits);
  }

  /** Does one merge of small runs, or rids one segment of its deleted rows; whether it did. */
  boolean mergeSmallRuns() {
    return mergeInBackground(this::pickSmall, () -> false);
  }

  private List<Run> pickSmall(long tableId) {
    return state.inspectColumnstore(tableId, this::smallRunsOf).orElse(List.of());
  }

  private List<Run> smallRunsOf(ColumnTable table) {
    List<StoredRun> small = policy.pickSmall(table.schema(), table.mergeableRuns());
    return small.isEmpty()
        ? table.segmentsToPurge(false).stream().limit(1).map(Merger::alone).toList()
        : runsOf(small);
  }

  boolean isDue(long tableId) {
    return !pickSmall(tableId).isEmpty() || !pickLarge(tableId).isEmpty();
  }

  boolean hasLargeRunsToMerge() {
    return state.inspectColumnstores(table -> table.schema().id()).stream()
        .anyMatch(tableId -> !pickLarge(tableId).isEmpty());
  }

  /** Does one merge of full-size runs unless a bulk write comes in the way; whether it did. */
  boolean mergeLargeRuns() {
    return mergeInBackground(this::pickLarge, () -> resources.untilQuiet().isPositive());
  }

  private List<Run> pickLarge(long tableId) {
    record Held(TableSchema table, List<StoredRun> runs, ColumnVersion segments) {}
    Held held =
        state
            .inspectColumnstore(
                tableId,
                table ->
                    new Held(table.schema(), table.mergeableRuns(), table.at(TableVersion.LATEST)))
            .orElse(null);
    if (held == null) {
      return List.of();
    }
    try (ColumnVersion _ = held.segments()) {
      return runsOf(policy.pickLarge(held.table(), held.runs()));
    }
  }

  void optimize(long tableId, boolean full, double coreShare, BooleanSupplier cancelled) {
    Runnable checkAlive = gate.checkOf(state, tableId, cancelled);
    optimizing.incrementAndGet();
    try {
      await(merging::tryLock, checkAlive);
      try {
        state
            .inspectColumnstore(
                tableId, table -> new TableRuns(table.schema(), table.mergeableRuns()))
            .ifPresent(found ->
                policy
                    .pickAll(found.table(), found.runs(), full)
                    .forEach(
                        group -> mergeAll(found.table(), runsOf(group), coreShare, checkAlive)));
        for (SegmentFile file :
            state
                .inspectColumnstore(tableId, table -> table.segmentsToPurge(full))
                .orElse(List.of())) {
          merge(tableId, List.of(alone(file)), coreShare, checkAlive);
        }
      } finally {
        merging.unlock();
      }
    } finally {
      optimizing.decrementAndGet();
    }
  }

  private boolean mergeInBackground(LongFunction<List<Run>> pick, BooleanSupplier unwanted) {
    BooleanSupplier cancelled = () -> optimizing.get() > 0 || unwanted.getAsBoolean();
    if (cancelled.getAsBoolean() || !merging.tryLock()) {
      return false;
    }
    try {
      for (long tableId : state.inspectColumnstores(table -> table.schema().id())) {
        List<Run> picked = pick.apply(tableId);
        if (!picked.isEmpty()) {
          merge(tableId, picked, 1, gate.checkOf(state, tableId, cancelled));
          return true;
        }
      }
      return false;
    } catch (SqlException e) {
      return switch (e.code()) {
        case TABLE_CHANGED -> true;
        case INTERRUPTED, SHUTTING_DOWN, NOT_PRIMARY -> false;
        default -> throw e;
      };
    } finally {
      merging.unlock();
    }
  }

  /** Sorted runs take several passes if there are more than can be read at once. */
  private void mergeAll(TableSchema table, List<Run> group, double coreShare, Runnable checkAlive) {
    List<Run> left = new ArrayList<>(group);
    while (!table.sortKey().isEmpty() && left.size() > MergePolicy.MAX_RUNS) {
      int count = Math.min(MergePolicy.MAX_RUNS, left.size() - MergePolicy.MAX_RUNS + 1);
      List<Run> pass = left.subList(0, count);
      Run merged = merge(table.id(), List.copyOf(pass), coreShare, checkAlive);
      pass.clear();
      left.add(merged);
    }
    merge(table.id(), left, coreShare, checkAlive);
  }

  private Run merge(long tableId, List<Run> runs, double coreShare, Runnable checkAlive) {
    return state
        .inspectColumnstore(tableId, ColumnTable::merges)
        .orElseThrow(PartitionState::tableChanged)
        .count(() -> replace(tableId, runs, coreShare, checkAlive));
  }

  private Run replace(long tableId, List<Run> runs, double coreShare, Runnable checkAlive) {
    List<SegmentFile> files = runs.stream().flatMap(run -> run.files().stream()).toList();
    try (Cut cut =
        state
            .inspectColumnstore(tableId, table -> table.cut(files))
            .orElseThrow(PartitionState::tableChanged)) {
      Forwarding.Builder forwarding = new Forwarding.Builder();
      Run merged = write(cut, runs, forwarding, coreShare, checkAlive);
      commits.replace(cut, merged, forwarding.build(merged));
      resources.mergeCount.increment();
      return merged;
    } finally {
      folder.sweep();
    }
  }

  private Run write(
      Cut cut,
      List<Run> runs,
      Forwarding.Builder forwarding,
      double coreShare,
      Runnable checkAlive) {
    await(resources.merges::tryAcquire, checkAlive);
    try {
      long bytes = RunMerger.memoryFor(runs, resources.limits);
      resources.memory.reserve(bytes, checkAlive);
      try {
        return RunMerger.merge(
            cut, runs, forwarding, folder, resources.limits, new Pace(coreShare, checkAlive));
      } finally {
        resources.memory.release(bytes);
      }
    } finally {
      resources.merges.release();
    }
  }

  private static void await(Attempt attempt, Runnable checkAlive) {
    try {
      do {
        checkAlive.run();
      } while (!attempt.tryFor(CHECK_MILLIS, TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    }
  }

  private static List<Run> runsOf(List<StoredRun> stored) {
    return stored.stream().map(StoredRun::run).toList();
  }

  private static Run alone(SegmentFile file) {
    return new Run(List.of(file));
  }
}
