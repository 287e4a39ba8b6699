package io.teraleaf.storage;

import io.teraleaf.core.io.Disk;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.storage.index.RowCondition;
import io.teraleaf.storage.memory.WriteMemory;
import io.teraleaf.storage.table.TableLimits;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** What the partitions of one engine share. */
final class Resources implements AutoCloseable {
  /** A segment's rows take at most this fraction of the budget, so that several fit at once. */
  private static final int SEGMENTS_IN_BUDGET = 8;

  private static final int IDLE_THREAD_SECONDS = 10;

  final Disk disk;
  final HybridClock clock;
  final RowCondition.Compiler conditions;
  final StorageOptions options;
  final TableLimits limits;
  final WriteMemory memory;
  final MemoryBudget rowstoreMemory;
  final Semaphore segmentWriters;
  final Semaphore merges;
  final ScheduledExecutorService flushThread = threadOnDemand("teraleaf-flush");
  final ScheduledExecutorService mergeThread = threadOnDemand("teraleaf-merge");

  final LongAdder logSyncCount = new LongAdder();
  final LongAdder logSyncNanos = new LongAdder();
  final LongAdder flushCount = new LongAdder();
  final LongAdder mergeCount = new LongAdder();
  final LongAdder checkpointCount = new LongAdder();
  final LongAdder backgroundFailureCount = new LongAdder();

  private volatile long lastBulkWriteMicros;

  Resources(
      Disk disk,
      HybridClock clock,
      MemoryBudget budget,
      MemoryBudget rowstoreMemory,
      RowCondition.Compiler conditions,
      StorageOptions options) {
    this.conditions = conditions;
    this.disk = disk;
    this.clock = clock;
    this.options = options;
    long segmentBytes =
        Math.max(1, Math.min(options.segmentBytes(), budget.limitBytes() / SEGMENTS_IN_BUDGET));
    limits =
        new TableLimits(
            options.segmentRows(),
            segmentBytes,
            options.bufferRows(),
            Math.min(options.bufferBytes(), segmentBytes));
    memory = new WriteMemory(budget, options.waitLimit());
    this.rowstoreMemory = rowstoreMemory;
    int cores = Runtime.getRuntime().availableProcessors();
    segmentWriters = new Semaphore(2 * cores, true);
    // Each merge holds two segments' worth, and together they leave half of the budget to writers.
    merges = new Semaphore(Math.clamp(budget.limitBytes() / segmentBytes / 4, 2, cores + 1), true);
    noteBulkWrite();
  }

  void noteBulkWrite() {
    lastBulkWriteMicros = clock.wallMicros();
  }

  void countLogSync(long nanos) {
    logSyncCount.increment();
    logSyncNanos.add(nanos);
  }

  /** How much of the quiet period is left; zero once it is over. */
  Duration untilQuiet() {
    Duration passed = Duration.ofNanos(1000 * Math.abs(clock.wallMicros() - lastBulkWriteMicros));
    Duration left = options.quietPeriod().minus(passed);
    return left.isPositive() ? left : Duration.ZERO;
  }

  /** The partitions are closed by now, so waiting tasks have nothing to do. */
  @Override
  public void close() {
    flushThread.shutdownNow();
    mergeThread.shutdownNow();
  }

  private static ScheduledExecutorService threadOnDemand(String name) {
    ScheduledThreadPoolExecutor executor =
        new ScheduledThreadPoolExecutor(
            1,
            Thread.ofPlatform().name(name).daemon().factory(),
            new ThreadPoolExecutor.DiscardPolicy());
    executor.setKeepAliveTime(IDLE_THREAD_SECONDS, TimeUnit.SECONDS);
    executor.allowCoreThreadTimeOut(true);
    return executor;
  }
}
