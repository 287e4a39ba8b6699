package io.teraleaf.storage;

import static io.teraleaf.storage.TestNode.SEGMENT_ROWS;
import static io.teraleaf.storage.TestNode.SMALL;
import static io.teraleaf.storage.TestNode.SORTED;
import static io.teraleaf.storage.TestNode.UNSORTED;
import static io.teraleaf.storage.TestNode.assertFails;
import static io.teraleaf.storage.TestNode.isSorted;
import static io.teraleaf.storage.TestNode.range;
import static io.teraleaf.storage.TestNode.table;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.storage.merge.MergePolicy;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.table.Chores;
import io.teraleaf.storage.table.TableSnapshot;
import io.teraleaf.storage.table.TableUsage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpkeepTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void mergesKeepFewRunsAndRewriteARowOnlyAFewTimes(boolean hasSortKey) {
    TableSchema table = hasSortKey ? SORTED : UNSORTED;
    int flushes = 256;
    try (TestNode node = new TestNode(SMALL.withRows(1 << 16, 1))) {
      Set<Path> seen = new HashSet<>();
      long rowsWritten = 0;
      for (int id = 0; id < flushes; id++) {
        node.insert(table, id, id + 1);
        node.partition.maintain();
        assertThat(node.stats(table).runs()).isLessThanOrEqualTo(13);
        try (TableSnapshot snapshot = node.partition.snapshot(table.id(), node.now(), null)) {
          for (Segment segment : TestNode.segments(snapshot)) {
            rowsWritten += seen.add(segment.path()) ? segment.rowCount() : 0;
          }
        }
      }
      assertThat(rowsWritten).isLessThanOrEqualTo(6L * flushes);
      assertThat(hasSortKey ? node.read(table) : node.read(table, node.now()))
          .isEqualTo(range(0, flushes));
    }
  }

  @Test
  void tableWithoutSortKeyKeepsItsOrderAndItsFullSegments() {
    try (TestNode node = new TestNode(SMALL)) {
      node.insert(UNSORTED, 0, 3);
      node.insert(UNSORTED, 3, 323);
      List<Path> full = node.files(".segment");
      node.insert(UNSORTED, 323, 335);
      node.insert(UNSORTED, 335, 337);
      node.partition.maintain();
      node.partition.optimize(UNSORTED.id(), OptimizeMode.FULL);
      node.partition.releaseBefore(node.clock.next());
      assertThat(node.files(".segment")).containsAll(full).hasSize(12);
      assertThat(node.read(UNSORTED, node.now())).isEqualTo(range(0, 337));
    }
  }

  @Test
  void usageTellsOfFlushesAndMergesThatArePendingRunningAndDone() {
    try (TestNode node = new TestNode(SMALL.withRows(1 << 16, 2))) {
      Supplier<TableUsage> usage = () -> node.partition.tableUsage(SORTED.id());
      for (int id = 0; id < 8; id += 2) {
        node.insert(SORTED, id, id + 1);
        node.insert(SORTED, id + 1, id + 2);
        assertThat(usage.get().flushes()).isEqualTo(new Chores(0, 1, id / 2));
        node.partition.optimize(SORTED.id(), OptimizeMode.FLUSH);
      }
      assertThat(usage.get().flushes()).isEqualTo(new Chores(0, 0, 4));
      Set<Chores> seen = new LinkedHashSet<>();
      node.partition.optimize(
          SORTED.id(),
          OptimizeMode.MERGE,
          1,
          () -> {
            seen.add(usage.get().merges());
            return false;
          });
      assertThat(seen).startsWith(new Chores(0, 1, 0), new Chores(1, 0, 0));
      assertThat(usage.get().merges()).isEqualTo(new Chores(0, 0, 1));
    }
  }

  @Test
  void eachOptimizeModeGoesOneStepFurther() {
    try (TestNode node = new TestNode(SMALL)) {
      node.insert(SORTED, 0, 75);
      node.insert(SORTED, 75, 77);
      node.partition.optimize(SORTED.id(), OptimizeMode.FLUSH);
      assertThat(node.stats(SORTED).bufferedRows()).isZero();
      assertThat(node.stats(SORTED).runs()).isEqualTo(4);
      node.partition.optimize(SORTED.id(), OptimizeMode.MERGE);
      assertThat(node.stats(SORTED).runs()).isEqualTo(3);
      node.partition.optimize(SORTED.id(), OptimizeMode.FULL);
      assertThat(node.stats(SORTED).runs()).isOne();
    }
  }

  @Test
  void fullOptimizeTakesPassesOverMoreRunsThanItReadsAtOnce() {
    int rows = 2 * (MergePolicy.MAX_RUNS + 30);
    try (TestNode node = new TestNode(SMALL.withRows(2, 1))) {
      node.insert(SORTED, 0, rows);
      node.partition.optimize(SORTED.id(), OptimizeMode.FULL);
      assertThat(node.engine.stats().merges()).isEqualTo(2);
      assertThat(node.stats(SORTED).runs()).isOne();
      assertThat(node.read(SORTED)).isEqualTo(range(0, rows));
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
  void fullOptimizeOrdersRowsOfEveryTypeAsASortDoes(long seed) {
    Random random = new Random(seed);
    List<SqlType> types = new ArrayList<>(RandomColumns.TYPES);
    Collections.shuffle(types, random);
    TableSchema table =
        new TableSchema(
            9,
            "shop",
            "mixed",
            types.stream().map(type -> ColumnSchema.of("c", type)).toList(),
            List.of(),
            List.of(
                new SortColumn(0, random.nextBoolean()), new SortColumn(1, random.nextBoolean())),
            "");
    try (TestNode node = new TestNode(SMALL.withRows(300, 100))) {
      Map<List<Value>, Integer> balance = new HashMap<>();
      for (long transaction = 1; transaction <= 8; transaction++) {
        Batch rows =
            RandomColumns.batch(random, types, random.nextInt(1, transaction % 2 == 0 ? 50 : 400));
        RandomColumns.rows(rows).forEach(row -> balance.merge(row, 1, Integer::sum));
        node.partition.begin(transaction);
        node.partition.append(TestNode.step(transaction, 1), table, rows);
        node.partition.commit(transaction);
      }
      node.losePower();
      node.partition.optimize(table.id(), OptimizeMode.FULL);
      try (TableSnapshot snapshot = node.partition.snapshot(table.id(), node.now(), null)) {
        List<Batch> batches =
            TestNode.segments(snapshot).stream()
                .map(segment -> segment.read(0, segment.rowCount()))
                .toList();
        assertThat(isSorted(table, batches)).isTrue();
        batches.forEach(batch ->
            RandomColumns.rows(batch).forEach(row -> balance.merge(row, -1, Integer::sum)));
        assertThat(balance.values()).containsOnly(0);
      }
    }
  }

  @Test
  void cancelledOptimizeLeavesNothingBehind() {
    try (TestNode node = new TestNode(SMALL)) {
      node.insert(SORTED, 0, 128);
      List<Path> before = node.files(".segment");
      assertFails(
          ErrorCode.INTERRUPTED,
          () ->
              node.partition.optimize(
                  SORTED.id(), OptimizeMode.FULL, 1, () -> node.files(".segment").size() > 5));
      assertThat(node.files(".segment")).isEqualTo(before);
      assertThat(node.read(SORTED)).isEqualTo(range(0, 128));
    }
  }

  @Test
  void fullSizeRunsAreMergedOnlyAfterAQuietPeriod() {
    try (TestNode node =
        new TestNode(SMALL.withTimes(Duration.ofSeconds(20), Duration.ofMinutes(1)))) {
      node.passTime(Duration.ofHours(1));
      node.insert(SORTED, 0, 10 * SEGMENT_ROWS);
      node.partition.maintain();
      assertThat(node.stats(SORTED).runs()).isEqualTo(10);
      node.passTime(Duration.ofMinutes(1));
      node.partition.maintain();
      assertThat(node.stats(SORTED).runs()).isOne();
    }
  }

  @Test
  void logStaysBoundedWhenManySmallTablesShareIt() {
    int logBytes = 4000;
    List<TableSchema> tables = range(1, 21).stream().map(id -> table(id, List.of())).toList();
    try (TestNode node =
        new TestNode(SMALL.withRows(1000, 1000).withBytes(1 << 20, 1 << 20, logBytes))) {
      for (int id = 0; id < 20; id++) {
        for (TableSchema table : tables) {
          node.insert(table, id, id + 1);
          node.partition.maintain();
          assertThat(node.files(".log").stream().mapToLong(node.disk::size).sum())
              .isLessThan(logBytes + 100);
        }
      }
      assertThat(node.disk.size(node.files("checkpoint").getFirst())).isLessThan(logBytes);
      node.losePower();
      tables.forEach(table -> assertThat(node.read(table)).isEqualTo(range(0, 20)));
    }
  }
}
