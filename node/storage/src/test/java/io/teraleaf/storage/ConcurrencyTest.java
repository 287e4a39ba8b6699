package io.teraleaf.storage;

import static io.teraleaf.storage.TestNode.BUFFER_ROWS;
import static io.teraleaf.storage.TestNode.SEGMENT_ROWS;
import static io.teraleaf.storage.TestNode.SMALL;
import static io.teraleaf.storage.TestNode.SORTED;
import static io.teraleaf.storage.TestNode.UNSORTED;
import static io.teraleaf.storage.TestNode.ids;
import static io.teraleaf.storage.TestNode.range;
import static io.teraleaf.storage.TestNode.rows;
import static io.teraleaf.storage.TestNode.sorted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.teraleaf.core.io.LocalDisk;
import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.io.SimulatedDisk.Call;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.storage.state.Outcome;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.table.TableSnapshot;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConcurrencyTest {
  /** Holds up the first matching disk call until it is closed. */
  private static final class Stall implements AutoCloseable {
    private final AtomicBoolean reached = new AtomicBoolean();
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();

    Stall(SimulatedDisk disk, Call stalled, String suffix) {
      disk.beforeEachCall((call, path) -> {
        if (call == stalled && path.toString().endsWith(suffix) && !reached.getAndSet(true)) {
          released.join();
        }
      });
    }

    void awaitReached() {
      await().pollInterval(Duration.ofMillis(2)).untilTrue(reached);
    }

    @Override
    public void close() {
      released.complete(true);
    }
  }

  private record Task(Thread thread, FutureTask<Boolean> result) {
    static Task start(Runnable work) {
      FutureTask<Boolean> result = new FutureTask<>(work, true);
      return new Task(Thread.ofVirtual().start(result), result);
    }

    Task awaitBlocked() {
      await()
          .pollInterval(Duration.ofMillis(2))
          .until(() ->
              Set.of(Thread.State.WAITING, Thread.State.TIMED_WAITING).contains(thread.getState()));
      return this;
    }

    void join() {
      assertThat(result).succeedsWithin(Duration.ofSeconds(60));
    }
  }

  @Test
  void commitsThatWaitTogetherShareOneSync() {
    try (TestNode node = new TestNode(SMALL)) {
      node.insert(SORTED, 0, 1);
      long syncs = node.engine.stats().logSyncs();
      List<Task> writers = new ArrayList<>();
      try (Stall stall = new Stall(node.disk, Call.SYNC, ".log")) {
        range(1, 11)
            .forEach(id ->
                writers.add(Task.start(() -> node.insert(SORTED, id, id + 1)).awaitBlocked()));
        stall.awaitReached();
      }
      writers.forEach(Task::join);
      assertThat(node.engine.stats().logSyncs() - syncs).isEqualTo(2);
      node.losePower();
      assertThat(node.read(SORTED)).isEqualTo(range(0, 11));
    }
  }

  @Test
  void aCommitThatIsBeingSyncedHoldsUpReadersAndIsPending() {
    try (TestNode node = new TestNode(SMALL)) {
      long transaction = node.write(SORTED, 0, 2);
      List<Task> tasks = new ArrayList<>();
      try (Stall stall = new Stall(node.disk, Call.SYNC, ".log")) {
        tasks.add(Task.start(() -> node.partition.commitAsHome(transaction, 0)));
        stall.awaitReached();
        tasks.add(
            Task.start(() -> assertThat(node.read(SORTED)).isEqualTo(range(0, 2))).awaitBlocked());
        assertThat(node.partition.outcome(transaction, 0)).isEqualTo(new Outcome.Pending());
      }
      tasks.forEach(Task::join);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void segmentBeingWrittenHoldsUpNoOtherAppender(boolean aborts) {
    try (TestNode node = new TestNode(SMALL)) {
      long transaction = node.write(SORTED, 0, 1);
      Task slow;
      try (Stall stall = new Stall(node.disk, Call.SYNC, ".segment")) {
        slow =
            Task.start(
                () -> node.partition.append(TestNode.step(transaction, 1), SORTED, rows(1, 32)));
        stall.awaitReached();
        node.partition.append(TestNode.step(transaction, 1), SORTED, rows(32, 100));
        if (aborts) {
          node.partition.abort(transaction);
        }
      }
      slow.join();
      if (!aborts) {
        node.partition.commit(transaction);
      }
      assertThat(node.read(SORTED)).isEqualTo(range(0, aborts ? 0 : 100));
      assertThat(node.files(".segment")).hasSize(aborts ? 0 : 3);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void flushAndMergeNeitherBlockNorLoseWrites(boolean merges) {
    try (TestNode node = new TestNode(SMALL)) {
      node.insert(SORTED, 0, merges ? 64 : 5);
      long next = node.stats(SORTED).rows();
      Task optimize;
      try (Stall stall = new Stall(node.disk, Call.SYNC, ".segment")) {
        optimize = Task.start(() -> node.partition.optimize(SORTED.id(), OptimizeMode.FULL));
        stall.awaitReached();
        node.insert(SORTED, next, next + 2);
        node.insert(SORTED, next + 2, 150);
        assertThat(node.read(SORTED)).isEqualTo(range(0, 150));
      }
      optimize.join();
      node.losePower();
      assertThat(node.read(SORTED)).isEqualTo(range(0, 150));
    }
  }

  @Test
  void tableDroppedDuringItsMergeLeavesNoFiles() {
    try (TestNode node = new TestNode(SMALL)) {
      node.insert(SORTED, 0, 320);
      Task merge;
      try (Stall stall = new Stall(node.disk, Call.SYNC, ".segment")) {
        merge = Task.start(node.partition::maintain);
        stall.awaitReached();
        node.partition.dropTable(SORTED.id());
      }
      merge.join();
      assertThat(node.files(".segment")).isEmpty();
    }
  }

  @Test
  void backgroundMergesLargeRunsOnceTheNodeIsQuiet() {
    StorageOptions options =
        StorageOptions.DEFAULT
            .withRows(SEGMENT_ROWS, BUFFER_ROWS)
            .withTimes(Duration.ofSeconds(20), Duration.ofMillis(20));
    try (TestNode node = new TestNode(options)) {
      node.insert(SORTED, 0, 10 * SEGMENT_ROWS);
      node.passTime(Duration.ofSeconds(1));
      await().until(() -> node.stats(SORTED).runs() == 1);
    }
  }

  @Test
  void readersSeeWholeTransactionsOnRealFilesWhileAllUpkeepRuns(@TempDir Path folder) {
    StorageOptions options =
        StorageOptions.DEFAULT
            .withRows(200, 50)
            .withBytes(1 << 20, 1 << 20, 5000)
            .withTimes(Duration.ofSeconds(20), Duration.ZERO);
    HybridClock clock = new HybridClock(InstantSource.system());
    MemoryBudget budget = MemoryBudget.root("storage", 100_000);
    AtomicLong nextId = new AtomicLong();
    AtomicLong acknowledged = new AtomicLong();
    try (StorageEngine engine =
        new StorageEngine(new LocalDisk(), clock, budget, budget, RangeCondition::of, options)) {
      Partition partition = FakeFollowers.alone(engine.create(folder));
      Runnable writer =
          () -> {
            for (int round = 0; round < 60; round++) {
              int count = round % 20 == 0 ? 450 : 1 + round % 7;
              long from = nextId.getAndAdd(count);
              partition.begin(from + 1);
              partition.append(TestNode.step(from + 1, 1), SORTED, rows(from, from + count));
              partition.append(TestNode.step(from + 1, 2), UNSORTED, rows(from, from + count));
              partition.commit(from + 1);
              acknowledged.addAndGet(count);
            }
          };
      List<Task> writers = Stream.generate(() -> Task.start(writer)).limit(6).toList();
      do {
        long atLeast = acknowledged.get();
        ReadView view = ReadView.at(clock.next());
        partition.releaseBefore(view.timestamp());
        assertThat(read(partition, SORTED, view))
            .isEqualTo(read(partition, UNSORTED, view))
            .hasSizeGreaterThanOrEqualTo((int) atLeast);
      } while (writers.stream().anyMatch(task -> task.thread().isAlive()));
      writers.forEach(Task::join);
      await()
          .until(() ->
              engine.stats().flushes() > 0
                  && engine.stats().merges() > 0
                  && engine.stats().checkpoints() > 0);
      assertThat(engine.stats().backgroundFailures()).isZero();
    }
    try (StorageEngine engine =
        new StorageEngine(new LocalDisk(), clock, budget, budget, RangeCondition::of, options)) {
      assertThat(read(FakeFollowers.alone(engine.open(folder)), SORTED, ReadView.at(clock.next())))
          .isEqualTo(range(0, nextId.get()));
    }
    assertThat(budget.usedBytes()).isZero();
  }

  private static List<Long> read(Partition partition, TableSchema table, ReadView view) {
    try (TableSnapshot snapshot = partition.snapshot(table.id(), view, null)) {
      return sorted(ids(table, snapshot));
    }
  }
}
