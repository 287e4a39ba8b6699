package io.teraleaf.storage.rowstore;

import static io.teraleaf.storage.rowstore.TestTables.LIMITS;
import static io.teraleaf.storage.rowstore.TestTables.checkpoint;
import static io.teraleaf.storage.rowstore.TestTables.collect;
import static io.teraleaf.storage.rowstore.TestTables.index;
import static io.teraleaf.storage.rowstore.TestTables.latest;
import static io.teraleaf.storage.rowstore.TestTables.match;
import static io.teraleaf.storage.rowstore.TestTables.pairs;
import static io.teraleaf.storage.rowstore.TestTables.rows;
import static io.teraleaf.storage.rowstore.TestTables.schema;
import static io.teraleaf.storage.rowstore.TestTables.setOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.storage.index.KeyRange;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.table.RowSet;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.TableStore;
import io.teraleaf.storage.table.TableVersion;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RowTableTest {
  private static final IndexSchema KEY = index(2, IndexSchema.Kind.PRIMARY, false, List.of(0));
  private static final IndexSchema BY_VALUE = index(3, IndexSchema.Kind.PLAIN, true, List.of(1));
  private static final TableSchema PAIRS =
      schema(List.of(SqlType.BIGINT, SqlType.BIGINT), _ -> false, KEY, BY_VALUE);

  private final MemoryBudget budget = MemoryBudget.root("rowstore tables", 1 << 30);
  private final SimulatedDisk disk = new SimulatedDisk(1);
  private final SegmentFolder folder = TestTables.folder(disk);
  private final RowTable table = new RowTable(PAIRS, folder, budget, LIMITS);

  /** Replay a failure with {@code -Dseed=N}; search further with {@code -Dseeds=COUNT}. */
  static LongStream seeds() {
    Long seed = Long.getLong("seed");
    return seed != null ? LongStream.of(seed) : LongStream.range(0, Long.getLong("seeds", 15));
  }

  @ParameterizedTest(name = "-Dseed={0}")
  @MethodSource("seeds")
  void agreesWithAModelThroughChangesCheckpointsAndRestarts(long seed) {
    new RowTableSimulation(seed).run(120);
  }

  @Test
  void endlessUpdatesTakeBoundedMemoryAndFiles() {
    Random random = new Random(1);
    table.addRows(pairs(0, 40_000, 0), 1);
    table.releaseBefore(1);
    long fresh = budget.usedBytes();
    for (long timestamp = 2; timestamp < 600; timestamp++) {
      update(
          timestamp, random.longs(500, 0, timestamp % 2 == 0 ? 40_000 : 600).distinct().toArray());
      table.releaseBefore(timestamp - 1);
      if (timestamp % 20 == 0) {
        checkpoint(table, folder, true);
      }
      assertThat(budget.usedBytes()).isLessThan(2 * fresh);
      assertThat(table.stats().deadRows()).isLessThan(20_000);
      assertThat(disk.files()).hasSizeLessThan(10);
    }
    assertThat(table.stats().rows()).isEqualTo(40_000);
  }

  @Test
  void anOpenVersionHoldsBackReclaimingUntilItIsClosed() {
    table.addRows(pairs(0, 100, 1), 1);
    TableVersion old = table.at(1);
    update(2, LongStream.range(0, 100).toArray());
    table.releaseBefore(2);
    assertThat(old.read(new long[] {match(old, KEY, 7).getFirst()}, 1).row(0))
        .containsExactly(Value.of(7), Value.of(1));
    assertThat(table.stats().deadRows()).isEqualTo(100);
    old.close();
    table.releaseBefore(2);
    assertThat(table.stats().deadRows()).isZero();
    assertFails(ErrorCode.SNAPSHOT_TOO_OLD, () -> table.at(1));
  }

  @Test
  void aSeekGivesOnlyItsRowsUnlessAScanIsBetter() {
    table.addRows(pairs(0, 50_000, 1), 1);
    update(2, 5, 6, 7);
    try (TableVersion version = table.at(2)) {
      KeyRange few =
          new KeyRange(
              List.of(),
              new KeyRange.Bound(Value.of(4), false),
              new KeyRange.Bound(Value.of(9), true));
      Function<Seek, Integer> count = seek -> rows(collect(version, seek, new RowSet()), 2).size();
      assertThat(count.apply(new Seek(Seek.SORT_KEY, List.of(0, 1), List.of(few, few))))
          .isEqualTo(5);
      assertThat(
              count.apply(
                  new Seek(KEY.id(), List.of(0), List.of(KeyRange.point(List.of(Value.of(6)))))))
          .isEqualTo(1);
      assertThat(
              count.apply(
                  new Seek(
                      BY_VALUE.id(), List.of(1), List.of(KeyRange.point(List.of(Value.of(2)))))))
          .isEqualTo(3);
      assertThat(
              count.apply(
                  new Seek(
                      BY_VALUE.id(), List.of(1), List.of(KeyRange.point(List.of(Value.of(1)))))))
          .isEqualTo(50_000);
    }
  }

  @Test
  void readersSeeWholeSnapshotsWhileRowsChangeAndAreReclaimed() throws Exception {
    int size = 3000;
    table.addRows(pairs(0, size, 0), 0);
    AtomicLong committed = new AtomicLong();
    AtomicInteger reads = new AtomicInteger();
    Callable<Boolean> reader =
        () -> {
          long[] keys = LongStream.range(0, size).toArray();
          while (reads.incrementAndGet() < 150) {
            TableVersion version;
            long timestamp;
            synchronized (committed) {
              timestamp = committed.get();
              version = table.at(TableVersion.LATEST);
            }
            try (version) {
              Map<Long, List<Value>> scanned = rows(collect(version, null, new RowSet()), 2);
              assertEquals(size, scanned.size());
              assertEquals(scanned.keySet(), Set.copyOf(match(version, KEY, keys)));
              assertEquals(
                  scanned.values().stream()
                      .filter(row -> row.get(1).equals(Value.of(timestamp)))
                      .count(),
                  match(version, BY_VALUE, timestamp).size());
            }
          }
          return true;
        };
    try (ExecutorService threads = Executors.newFixedThreadPool(2)) {
      List<Future<Boolean>> readers = List.of(threads.submit(reader), threads.submit(reader));
      Random random = new Random(1);
      while (!readers.stream().allMatch(Future::isDone)) {
        synchronized (committed) {
          update(committed.incrementAndGet(), random.longs(20, 0, size).distinct().toArray());
        }
        table.releaseBefore(committed.get());
      }
      for (Future<Boolean> finished : readers) {
        finished.get();
      }
    }
  }

  @Test
  void sparseRowsOfMostlyNullsTakeAtMostTwoFifths() {
    List<SqlType> types = Collections.nCopies(100, SqlType.INT);
    Random random = new Random(1);
    Batch batch =
        RowModel.batchOf(
            types,
            LongStream.range(0, 10_000)
                .mapToObj(id ->
                    IntStream.range(0, 100)
                        .mapToObj(column ->
                            column > 0 && random.nextInt(5) > 0 ? Value.NULL : Value.of(id))
                        .toList())
                .toList());
    long[] bytes = new long[2];
    for (int sparse = 0; sparse < 2; sparse++) {
      boolean isSparse = sparse == 1;
      RowTable wide = new RowTable(schema(types, _ -> isSparse, KEY), folder, budget, LIMITS);
      wide.addRows(batch, 1);
      bytes[sparse] = wide.stats().bufferedBytes() + wide.stats().indexBytes();
    }
    assertThat(bytes[0]).isBetween(10_000L * 400, 10_000L * 440);
    assertThat(bytes[1]).isLessThan(bytes[0] * 2 / 5);
  }

  @Test
  void aRowLargerThanAPageIsKeptAndReclaimed() {
    List<SqlType> types =
        List.of(SqlType.string(TypeKind.TEXT, SqlType.LONG_TEXT_BYTES, Collation.BINARY));
    RowTable blobs = new RowTable(schema(types, _ -> false), folder, budget, LIMITS);
    List<List<Value>> values =
        IntStream.of(1, 3 * Page.MAX_BYTES, 2, Page.MAX_BYTES / 2, 3, 4, 5, 6)
            .mapToObj(length -> List.of(Value.of("x".repeat(length))))
            .toList();
    blobs.addRows(RowModel.batchOf(types, values), 1);
    assertEquals(values, List.copyOf(latest(blobs).values()));
    blobs.delete(setOf(List.of(Serials.toAddress(1), Serials.toAddress(3))), 2);
    blobs.releaseBefore(2);
    assertThat(latest(blobs)).hasSize(6);
    assertThat(blobs.stats().bufferedBytes()).isLessThan(1000);
  }

  @Test
  void aFullBudgetRefusesNewRowsUntilOldOnesAreReclaimed() {
    MemoryBudget small = MemoryBudget.root("rowstore tables", 100_000);
    RowTable full = new RowTable(PAIRS, folder, small, LIMITS);
    RowTable other = new RowTable(PAIRS, folder, small, LIMITS);
    assertFails(ErrorCode.TABLE_FULL, () -> full.requireRoom(100_001));
    full.addRows(pairs(0, 10_000, 0), 1);
    assertThatThrownBy(() -> full.requireRoom(16))
        .hasMessageContainingAll("The table 't' is full", "100000");
    assertFails(ErrorCode.TABLE_FULL, () -> other.requireRoom(16));
    full.requireRoom(0);
    full.delete(setOf(latest(full).keySet()), 2);
    full.releaseBefore(2);
    full.requireRoom(50_000);
    assertThat(small.usedBytes()).isLessThan(1000);
  }

  @Test
  void memoryThatStatementsHoldIsNamedAndChargedLater() {
    RowTable sharing =
        new RowTable(PAIRS, folder, budget.child("rowstore tables", 1 << 20), LIMITS);
    try (MemoryBudget query = budget.child("a query", Long.MAX_VALUE)) {
      query.reserve(budget.limitBytes() - budget.usedBytes());
      sharing.addRows(pairs(0, 1000, 0), 1);
      assertThatThrownBy(() -> sharing.requireRoom(16)).hasMessageContaining("running statements");
    }
    sharing.requireRoom(16);
    assertThat(budget.usedBytes()).isGreaterThan(sharing.stats().bufferedBytes());
  }

  @Test
  void aCheckpointWritesOnlyTheRowsThatNoFileHolds() {
    table.addRun(
        folder.sortAndWrite(schema(PAIRS.types(), _ -> false), pairs(0, 100_000, 0), 1 << 20),
        new RowSet(),
        1);
    List<Path> loaded = disk.files();
    assertThat(checkpoint(table, folder, true)).hasSizeLessThan(100);
    update(2, 1, 2, 3);
    assertThat(checkpoint(table, folder, true)).hasSizeLessThan(300);
    assertThat(disk.files()).isEqualTo(loaded);
    table.addRows(pairs(100_000, 120_000, 0), 3);
    assertThat(checkpoint(table, folder, true)).hasSizeLessThan(100);
    assertThat(disk.files()).hasSize(2).containsAll(loaded);
    update(4, LongStream.range(0, 30_000).toArray());
    checkpoint(table, folder, false);
    assertThat(disk.files()).containsAll(loaded);
    checkpoint(table, folder, true);
    assertThat(disk.files()).doesNotContainAnyElementsOf(loaded);
  }

  @Test
  void aDropDuringACheckpointLeavesNoFile() {
    table.addRows(pairs(0, 50_000, 0), 1);
    checkpoint(table, folder, true);
    table.addRows(pairs(50_000, 100_000, 0), 2);
    TableStore.Image image = table.capture();
    table.drop();
    folder.sweep();
    ByteWriter out = new ByteWriter();
    image.write(out);
    image.finish(true);
    folder.sweep();
    assertThat(disk.files()).isEmpty();
    RowTable.read(PAIRS, new ByteReader(out.toByteArray()), folder, budget, LIMITS).drop();
    assertThat(budget.usedBytes()).isZero();
  }

  @Test
  void aMissingFileIsNamedAndLosesNothingOnceItIsBack() {
    table.addRows(pairs(0, 50_000, 0), 1);
    byte[] first = checkpoint(table, folder, true);
    RowSet deleted = setOf(List.of(Serials.toAddress(5)));
    table.delete(deleted, 2);
    table.addRows(pairs(5, 6, 2), 2);
    Path file = disk.files().getFirst();
    Path aside = file.resolveSibling("aside");
    disk.rename(file, aside);

    SegmentFolder lacking = TestTables.folder(disk);
    RowTable damaged = RowTable.read(PAIRS, new ByteReader(first), lacking, budget, LIMITS);
    damaged.delete(deleted, 2);
    damaged.addRows(pairs(5, 6, 2), 2);
    assertThatThrownBy(() -> damaged.at(2)).hasMessageContaining(file.toString());
    assertFails(ErrorCode.CORRUPT_FILE, () -> damaged.requireRoom(1));
    byte[] second = checkpoint(damaged, lacking, true);

    disk.rename(aside, file);
    assertEquals(
        latest(table),
        latest(
            RowTable.read(PAIRS, new ByteReader(second), TestTables.folder(disk), budget, LIMITS)));
  }

  /** Sets the value of some rows to the timestamp. */
  private void update(long timestamp, long... keys) {
    try (TableVersion version = table.at(TableVersion.LATEST)) {
      table.delete(setOf(match(version, KEY, keys)), timestamp);
    }
    table.addRows(
        Batch.of(LongVector.of(keys), pairs(0, keys.length, timestamp).column(1)), timestamp);
  }

  private static void assertFails(ErrorCode code, Runnable action) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(SqlException.class, e -> assertThat(e.code()).isEqualTo(code));
  }
}
