package io.teraleaf.storage;

import static io.teraleaf.storage.TestNode.FOLDER;
import static io.teraleaf.storage.TestNode.SORTED;
import static io.teraleaf.storage.TestNode.UNSORTED;
import static io.teraleaf.storage.TestNode.assertFails;
import static io.teraleaf.storage.TestNode.range;
import static io.teraleaf.storage.TestNode.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.storage.table.ReadView;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class MemoryTest {
  private static final int BUDGET = 200_000;
  private static final StorageOptions LARGE =
      StorageOptions.DEFAULT.withTimes(Duration.ofMillis(100), Duration.ZERO).withoutBackground();

  private final TestNode node = new TestNode(LARGE, BUDGET, 1);

  @AfterEach
  void close() {
    node.close();
  }

  @Test
  void statementFarLargerThanTheBudgetSpillsAcrossManyPartitions() {
    List<Partition> partitions =
        range(1, 13).stream()
            .map(
                index -> FakeFollowers.alone(node.engine.create(FOLDER.resolveSibling("" + index))))
            .toList();
    partitions.forEach(partition -> partition.begin(1));
    for (long id = 0; id < 4000; id += 100) {
      Batch rows = rows(id, id + 100);
      partitions.forEach(partition -> partition.append(TestNode.step(1, 1), SORTED, rows));
      assertThat(node.engine.stats().memoryBytes()).isLessThanOrEqualTo(BUDGET);
    }
    for (Partition partition : partitions) {
      node.partition = partition;
      partition.commit(1);
      assertThat(node.read(SORTED)).isEqualTo(range(0, 4000));
      assertThat(node.stats(SORTED).segments()).isBetween(2L, 10L);
    }
  }

  @Test
  void oneBatchAndOneMergeMayExceedTheBudget() {
    node.insert(SORTED, 0, 30_000);
    node.partition.optimize(SORTED.id(), OptimizeMode.FULL);
    assertThat(node.read(SORTED)).isEqualTo(range(0, 30_000));
    assertThat(node.stats(SORTED).segments()).isGreaterThan(20);
  }

  @Test
  void rowLargerThanTheBudgetIsRefused() {
    long transaction = node.write(SORTED, 0, 1);
    Batch wide =
        Batch.of(
            LongVector.of(1), ColumnVector.of(Layout.BYTES, List.of(Value.of(new byte[BUDGET]))));
    assertFails(
        ErrorCode.MEMORY_LIMIT,
        "200000 bytes",
        () -> node.partition.append(TestNode.step(transaction, 2), SORTED, wide));
  }

  @Test
  void writerGivesUpWhenNothingCanBeFreed() {
    node.budget.reserve(BUDGET);
    assertFails(ErrorCode.MEMORY_LIMIT, () -> node.insert(SORTED, 0, 1));
    node.budget.release(BUDGET);
    node.insert(SORTED, 1, 2);
    assertThat(node.read(SORTED)).containsExactly(1L);
  }

  @Test
  void writersFlushBuffersThemselvesAndSpareTheOldestReader() {
    ReadView oldest = ReadView.at(node.insert(UNSORTED, 0, 100));
    node.partition.releaseBefore(oldest.timestamp());
    node.insert(UNSORTED, 100, 200);
    node.partition.optimize(UNSORTED.id(), OptimizeMode.FLUSH);
    ReadView later = ReadView.at(node.insert(UNSORTED, 200, 300));
    for (long id = 300; id < 30_000; id += 100) {
      node.insert(UNSORTED, id, id + 100);
      assertThat(node.engine.stats().memoryBytes()).isLessThan(2 * BUDGET);
    }
    assertThat(node.read(UNSORTED)).isEqualTo(range(0, 30_000));
    assertThat(node.read(UNSORTED, oldest)).isEqualTo(range(0, 100));
    assertFails(ErrorCode.SNAPSHOT_TOO_OLD, () -> node.read(UNSORTED, later));
  }
}
