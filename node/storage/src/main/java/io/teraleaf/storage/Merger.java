package io.teraleaf.storage;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.merge.MergePolicy;
import io.teraleaf.storage.merge.RunMerger;
import io.teraleaf.storage.state.Change;
import io.teraleaf.storage.state.Journal;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.StoredRun;
import io.teraleaf.storage.table.TableVersions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;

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
  private final Journal journal;
  private final Gate gate;
  private final MergePolicy policy;
  private final ReentrantLock merging = new ReentrantLock();
  private final AtomicInteger optimizing = new AtomicInteger();

  Merger(
      Resources resources, SegmentFolder folder, PartitionState state, Journal journal, Gate gate) {
    this.resources = resources;
    this.folder = folder;
    this.state = state;
    this.journal = journal;
    this.gate = gate;
    policy = new MergePolicy(resources.limits);
  }

  /** Does one merge of small runs; whether it did. */
  boolean mergeSmallRuns() {
    return mergeInBackground(policy::pickSmall, () -> false);
  }

  boolean hasLargeRunsToMerge() {
    return state.inspectAll(Merger::runsOf).stream()
        .anyMatch(found -> !policy.pickLarge(found.table(), found.runs()).isEmpty());
  }

  /** Does one merge of full-size runs unless a bulk write comes in the way; whether it did. */
  boolean mergeLargeRuns() {
    return mergeInBackground(policy::pickLarge, () -> resources.untilQuiet().isPositive());
  }

  void optimize(long tableId, boolean full, BooleanSupplier cancelled) {
    Runnable checkAlive = checkOf(tableId, cancelled);
    optimizing.incrementAndGet();
    try {
      await(merging::tryLock, checkAlive);
      try {
        state
            .inspect(tableId, Merger::runsOf)
            .ifPresent(found ->
                policy
                    .pickAll(found.table(), found.runs(), full)
                    .forEach(group -> mergeAll(found.table(), group, checkAlive)));
      } finally {
        merging.unlock();
      }
    } finally {
      optimizing.decrementAndGet();
    }
  }

  private boolean mergeInBackground(
      BiFunction<TableSchema, List<StoredRun>, List<StoredRun>> pick, BooleanSupplier unwanted) {
    BooleanSupplier cancelled = () -> optimizing.get() > 0 || unwanted.getAsBoolean();
    if (cancelled.getAsBoolean() || !merging.tryLock()) {
      return false;
    }
    try {
      for (TableRuns found : state.inspectAll(Merger::runsOf)) {
        List<StoredRun> picked = pick.apply(found.table(), found.runs());
        if (!picked.isEmpty()) {
          merge(found.table(), picked, checkOf(found.table().id(), cancelled));
          return true;
        }
      }
      return false;
    } catch (SqlException e) {
      return switch (e.code()) {
        case TABLE_CHANGED -> true;
        case INTERRUPTED, SHUTTING_DOWN -> false;
        default -> throw e;
      };
    } finally {
      merging.unlock();
    }
  }

  /** Sorted runs take several passes if there are more than can be read at once. */
  private void mergeAll(TableSchema table, List<StoredRun> group, Runnable checkAlive) {
    List<StoredRun> left = new ArrayList<>(group);
    while (!table.sortKey().isEmpty() && left.size() > MergePolicy.MAX_RUNS) {
      int count = Math.min(MergePolicy.MAX_RUNS, left.size() - MergePolicy.MAX_RUNS + 1);
      List<StoredRun> pass = left.subList(0, count);
      Run merged = merge(table, pass, checkAlive);
      pass.clear();
      left.add(
          state.inspect(table.id(), TableVersions::mergeableRuns).orElse(List.of()).stream()
              .filter(stored -> stored.run().equals(merged))
              .findAny()
              .orElseThrow(PartitionState::tableChanged));
    }
    merge(table, left, checkAlive);
  }

  private Run merge(TableSchema table, List<StoredRun> inputs, Runnable checkAlive) {
    List<Run> runs = inputs.stream().map(StoredRun::run).toList();
    state.retain(table.id(), runs);
    try {
      Run merged = write(table, runs, checkAlive);
      List<Long> ids = inputs.stream().map(StoredRun::id).toList();
      journal.record(new Change.Replace(table.id(), ids, merged.splitFor(table)));
      resources.mergeCount.increment();
      return merged;
    } finally {
      runs.forEach(Run::release);
      folder.sweep();
    }
  }

  private Run write(TableSchema table, List<Run> runs, Runnable checkAlive) {
    await(resources.merges::tryAcquire, checkAlive);
    try {
      long bytes = RunMerger.memoryFor(runs, resources.limits);
      resources.memory.reserve(bytes, checkAlive);
      try {
        return RunMerger.merge(table, runs, folder, resources.limits, checkAlive);
      } finally {
        resources.memory.release(bytes);
      }
    } finally {
      resources.merges.release();
    }
  }

  private Runnable checkOf(long tableId, BooleanSupplier cancelled) {
    return () -> {
      gate.requireOpen();
      state.requireNotDropped(tableId);
      if (cancelled.getAsBoolean()) {
        throw SqlException.interrupted();
      }
    };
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

  private static TableRuns runsOf(TableVersions table) {
    return new TableRuns(table.schema(), table.mergeableRuns());
  }
}
