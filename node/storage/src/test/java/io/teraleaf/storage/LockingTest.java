package io.teraleaf.storage;

import static io.teraleaf.storage.TestNode.assertFails;
import static io.teraleaf.storage.TestNode.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.table.TableStats;
import io.teraleaf.storage.transaction.KeyMatches;
import io.teraleaf.storage.transaction.LockWait;
import io.teraleaf.storage.transaction.WriteStep;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class LockingTest {
  private static final long SEED_ROWS = 40;

  static LongStream seeds() {
    Long seed = Long.getLong("seed");
    return seed != null ? LongStream.of(seed) : LongStream.range(0, Long.getLong("seeds", 10));
  }

  @ParameterizedTest(name = "-Dseed={0}")
  @MethodSource("seeds")
  void everyCallEndsAsTheModelSays(long seed) {
    new LockingSimulation(seed).run(600);
  }

  @ParameterizedTest
  @EnumSource
  void waiterGetsTheSuccessorOfTheRowThatItWaitedFor(KeyedTable.Layout layout) throws Exception {
    KeyedTable table = KeyedTable.of(layout);
    try (TestNode node = filled(table)) {
      Partition partition = node.partition;
      long[] address = {table.seekKey(partition, node.now(), 7).getFirst().address()};
      long first = begin(node);
      partition.delete(step(first, 1), table.schema(), address);
      partition.append(step(first, 1), table.schema(), KeyedTable.row(7, 100));
      long second = begin(node);
      Future<?> waiter =
          inBackground(() -> partition.delete(step(second, 1), table.schema(), address));
      await().until(() -> partition.waits().equals(List.of(new LockWait(second, first))));
      partition.optimize(table.schema().id(), OptimizeMode.FULL);
      partition.commit(first);

      assertThatThrownBy(waiter::get).hasMessageContaining("has changed since it was read");
      long[] successor = {table.seekKey(partition, node.now(), 7).getFirst().address()};
      long third = begin(node);
      assertFails(
          ErrorCode.LOCK_NOWAIT,
          () -> partition.lock(step(third, 1), table.schema(), successor, LockPolicy.NOWAIT));
      assertThat(partition.lock(step(third, 2), table.schema(), successor, LockPolicy.SKIP_LOCKED))
          .containsExactly(false);
    }
  }

  @Test
  void waitEndsByAnInterruptAnUndoOrAShutdown() throws Exception {
    KeyedTable table = KeyedTable.of(KeyedTable.Layout.SORTED_BY_KEY);
    try (TestNode node = filled(table)) {
      Partition partition = node.partition;
      long holder = begin(node);
      partition.append(step(holder, 1), table.schema(), KeyedTable.row(500, 0));
      LongFunction<Future<?>> insert =
          id -> {
            Future<?> call =
                inBackground(
                    () -> partition.append(step(id, 1), table.schema(), KeyedTable.row(500, 1)));
            await().until(() -> partition.waits().size() == 1);
            return call;
          };

      long victim = begin(node);
      Future<?> interrupted = insert.apply(victim);
      partition.interrupt(victim, new SqlException(ErrorCode.DEADLOCK, "chosen"));
      assertThatThrownBy(interrupted::get).hasMessageContaining("chosen");

      Future<?> freed = insert.apply(begin(node));
      partition.undoFrom(holder, 1);
      freed.get();

      Future<?> last = insert.apply(begin(node));
      partition.close();
      // It gets the key if the holder happens to be aborted first.
      await().until(last::isDone);
      if (last.state() == Future.State.FAILED) {
        assertThat(last.exceptionNow()).hasMessageNotContaining("timeout");
      }
      node.restart(node.disk.afterPowerLoss());
      assertThat(table.seekKey(node.partition, node.now(), 500)).isEmpty();
    }
  }

  /** Nobody could list that wait any more, so a deadlock through it would not be found. */
  @Test
  void waitEndsWhenItsTableIsDropped() {
    KeyedTable table = KeyedTable.of(KeyedTable.Layout.SORTED_BY_KEY);
    try (TestNode node = filled(table)) {
      Partition partition = node.partition;
      partition.append(step(begin(node), 1), table.schema(), KeyedTable.row(500, 0));
      WriteStep second = step(begin(node), 1);
      Future<?> waiter =
          inBackground(() -> partition.append(second, table.schema(), KeyedTable.row(500, 1)));
      await().until(() -> partition.waits().size() == 1);
      partition.dropTable(table.schema().id());
      assertThatThrownBy(waiter::get).hasMessageContaining("Table definition has changed");
    }
  }

  @Test
  void flushThatOutlastsItsTableKeepsNoMemory() {
    KeyedTable table = KeyedTable.of(KeyedTable.Layout.SORTED_BY_KEY);
    try (TestNode node = filled(table)) {
      long id = begin(node);
      node.partition.append(step(id, 1), table.schema(), KeyedTable.row(500, 0));
      node.partition.commit(id);
      AtomicBoolean dropped = new AtomicBoolean();
      node.disk.beforeEachCall((_, path) -> {
        if (path.toString().endsWith(".segment") && !dropped.getAndSet(true)) {
          node.partition.dropTable(table.schema().id());
        }
      });
      node.partition.optimize(table.schema().id(), OptimizeMode.FLUSH);
      assertThat(dropped).isTrue();
      assertThat(node.budget.usedBytes()).isZero();
      assertThat(node.files(".segment")).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void endlessUpdatesLeaveTheTableBounded(KeyedTable.Layout layout) {
    KeyedTable table = KeyedTable.of(layout);
    try (TestNode node = filled(table)) {
      Random random = new Random(1);
      for (int update = 0; update < 3000; update++) {
        long key = random.nextLong(SEED_ROWS);
        long id = begin(node);
        KeyMatches old =
            node.partition.lockKeys(
                step(id, 1), table.schema(), table.primaryKey(), KeyedTable.keys(key));
        node.partition.delete(step(id, 1), table.schema(), old.addresses());
        node.partition.append(step(id, 1), table.schema(), KeyedTable.row(key, update));
        node.partition.releaseBefore(node.partition.commit(id) + 1);
        node.partition.maintain();
      }
      TableStats stats = node.stats(table.schema());
      assertThat(stats.rows()).isEqualTo(SEED_ROWS);
      assertThat(stats.deadRows()).isLessThan(1500);
      assertThat(node.files(".segment")).hasSizeLessThan(20);
    }
  }

  @Test
  void verifyingAKeyFindsADuplicateButNotAnOldVersion() {
    KeyedTable table = KeyedTable.of(KeyedTable.Layout.SORTED_BY_KEY);
    IndexSchema index =
        new IndexSchema(
            4,
            "version",
            IndexSchema.Kind.UNIQUE,
            true,
            List.of(1),
            IndexSchema.State.CHECKING,
            "");
    TableSchema indexed = table.schema().withIndexes(List.of(table.primaryKey(), index));
    try (TestNode node = filled(table)) {
      long id = begin(node);
      node.partition.append(step(id, 1), table.schema(), KeyedTable.row(500, 7));
      node.partition.commit(id);
      assertFails(
          ErrorCode.DUPLICATE_KEY,
          "Duplicate entry '7' for key 'version'",
          () -> node.partition.verifyUnique(indexed, index, () -> false));

      id = begin(node);
      node.partition.delete(
          step(id, 1),
          indexed,
          new long[] {table.seekKey(node.partition, node.now(), 7).getFirst().address()});
      node.partition.commit(id);
      node.partition.verifyUnique(indexed, index, () -> false);
    }
  }

  private static TestNode filled(KeyedTable table) {
    TestNode node = new TestNode(TestNode.SMALL);
    long id = begin(node);
    long[] keys = LongStream.range(0, SEED_ROWS).toArray();
    node.partition.append(step(id, 1), table.schema(), KeyedTable.rows(keys, keys));
    node.partition.commit(id);
    return node;
  }

  private static long begin(TestNode node) {
    long id = node.nextTransaction();
    node.partition.begin(id);
    return id;
  }

  private static Future<?> inBackground(Runnable work) {
    return CompletableFuture.runAsync(work, Thread::startVirtualThread);
  }
}
