package io.teraleaf.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.index.IndexCoverage;
import io.teraleaf.storage.index.KeyRange;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.table.MemoryRows;
import io.teraleaf.storage.table.SegmentRows;
import io.teraleaf.storage.table.TableSnapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The index on the tag is partial by the row's version, which here is also its key. */
class PartialIndexTest {
  private static final int ROWS = 6000;
  private static final long INDEX = 3;

  private TestNode node;
  private TableSchema table;

  private void start(KeyedTable.Layout layout, long seed) {
    start(layout, TestNode.SMALL, seed);
  }

  private void start(KeyedTable.Layout layout, StorageOptions options, long seed) {
    node = new TestNode(options.withRows(1000, 50), 64 << 20, seed);
    table = KeyedTable.of(layout).schema();
    retarget(new RangeCondition(0, 0), IndexSchema.Builder.DEFERRED);
    insert(0, ROWS);
    node.partition.optimize(table.id(), OptimizeMode.FLUSH);
  }

  @AfterEach
  void stop() {
    node.close();
  }

  @Test
  void changeTouchesOnlyTheSegmentsWhoseCoverageChanges() {
    start(KeyedTable.Layout.SORTED_BY_KEY, 1);
    assertThat(node.files(".index")).isEmpty();
    build(new RangeCondition(0, 3500));
    long bytes = coverage().bytes();
    List<String> touched = new ArrayList<>();
    node.disk.beforeEachCall((call, path) -> {
      if (path.toString().endsWith(".index")
          && (call == SimulatedDisk.Call.CREATE || call == SimulatedDisk.Call.DELETE)) {
        touched.add(call + " " + path.getFileName());
      }
    });

    build(new RangeCondition(0, 3600));
    assertThat(touched).containsExactly("CREATE 1-0000000004.3-2.index");
    touched.clear();
    build(new RangeCondition(1000, 3500));
    assertThat(touched)
        .containsExactly("DELETE 1-0000000001.3.index", "DELETE 1-0000000004.3-2.index");
    assertThat(coverage().bytes()).isLessThan(bytes * 3 / 4);
    assertThat(coverage().coveredRows()).isEqualTo(2500);
  }

  @ParameterizedTest
  @EnumSource(names = {"SORTED_BY_KEY", "ROWSTORE"})
  void seekReadsOnlyWhatTheIndexFindsOrLacks(KeyedTable.Layout layout) {
    start(layout, 1);
    RangeCondition target = new RangeCondition(0, 5500);
    build(target);
    long found = LongStream.range(0, 5500).filter(key -> key % KeyedTable.TAGS == 2).count();
    assertThat(seek(2, target)).hasSize((int) found).allMatch(Candidate::vouched);
    assertThat(seek(2, null)).hasSize((int) found + 500).noneMatch(Candidate::vouched);
  }

  @ParameterizedTest
  @EnumSource(names = {"SORTED_BY_KEY", "ROWSTORE"})
  void deferredTargetWaitsAndAnyOtherIsReachedInTheBackground(KeyedTable.Layout layout) {
    start(layout, 1);
    retarget(new RangeCondition(0, 100), IndexSchema.Builder.DEFERRED);
    node.partition.maintain();
    assertThat(coverage().pendingRows()).isEqualTo(100);
    retarget(new RangeCondition(0, 100), IndexSchema.Builder.BACKGROUND);
    node.partition.maintain();
    assertThat(coverage().pendingRows()).isZero();
  }

  @Test
  void segmentThatIsCommittedAfterTheBuildIsBroughtUpByItself() {
    start(KeyedTable.Layout.SORTED_BY_KEY, 1);
    long late = write(ROWS, ROWS + 1000);
    build(new RangeCondition(0, 2 * ROWS));
    node.partition.commit(late);
    assertThat(coverage().pendingRows()).isEqualTo(1000);
    node.partition.maintain();
    assertThat(coverage().pendingRows()).isZero();
  }

  @Test
  void buildFinishesThoughThatOfAnotherIndexOvertakesIt() {
    start(KeyedTable.Layout.SORTED_BY_KEY, 1);
    IndexSchema other =
        new IndexSchema(
            INDEX + 1,
            "other",
            IndexSchema.Kind.PLAIN,
            false,
            List.of(1),
            IndexSchema.State.READY,
            "");
    buildOvertakenBy(() -> {
      table = table.withIndexes(List.of(table.indexes().getFirst(), index(), other));
      node.partition.buildIndex(table, other, false, 1, () -> false);
    });
    assertThat(coverage().coveredRows()).isEqualTo(ROWS);
  }

  @Test
  void buildDoesNotUndoThatOfANewerTarget() {
    start(KeyedTable.Layout.SORTED_BY_KEY, 1);
    buildOvertakenBy(() -> build(new RangeCondition(0, 10)));
    assertThat(coverage().coveredRows()).isEqualTo(10);
  }

  @Test
  void buildForAnAbandonedTargetIsUndoneInTheBackground() {
    start(KeyedTable.Layout.SORTED_BY_KEY, StorageOptions.DEFAULT, 1);
    buildOvertakenBy(() -> {
      retarget(new RangeCondition(0, 10), IndexSchema.Builder.BACKGROUND);
      await().until(() -> coverage().coveredRows() == 10);
    });
    await().until(() -> coverage().coveredRows() == 10);
  }

  @ParameterizedTest(name = "-Dseed={0}")
  @ValueSource(longs = {0, 1, 2, 3, 4, 5, 6, 7})
  void seeksMissNothingThroughHalfFinishedBuildsAndTornPieces(long seed) {
    Random random = new Random(seed);
    start(List.of(KeyedTable.Layout.values()).get((int) seed % 4), seed);
    RangeCondition earlier = null;
    for (int round = 0; round < 25; round++) {
      long from = random.nextBoolean() ? 0 : random.nextInt(ROWS);
      RangeCondition target =
          random.nextInt(6) == 0 ? null : new RangeCondition(from, from + random.nextInt(ROWS));
      retarget(target, IndexSchema.Builder.DEFERRED);
      AtomicInteger steps = new AtomicInteger(random.nextInt(12));
      try {
        node.partition.buildIndex(
            table, index(), random.nextBoolean(), 1, () -> steps.decrementAndGet() < 0);
        assertThat(coverage().pendingRows()).isZero();
      } catch (SqlException e) {
        assertThat(e.code()).isEqualTo(ErrorCode.INTERRUPTED);
      }
      if (random.nextInt(4) == 0) {
        node.losePower();
      }
      for (RangeCondition implied : Arrays.asList(null, target, earlier)) {
        check(random.nextInt(KeyedTable.TAGS), implied);
      }
      earlier = target;
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SORTED_BY_KEY", "ROWSTORE"})
  void seeksMissNothingWhileTheTargetMoves(KeyedTable.Layout layout) throws Exception {
    start(layout, 1);
    List<RangeCondition> targets =
        Arrays.asList(
            new RangeCondition(0, 2500),
            null,
            new RangeCondition(1500, 5500),
            new RangeCondition(0, 0));
    CompletableFuture<Void> mover =
        CompletableFuture.runAsync(() ->
            IntStream.range(0, 100).forEach(round -> build(targets.get(round % targets.size()))));
    for (int round = 0; !mover.isDone(); round++) {
      check(round % KeyedTable.TAGS, targets.get(round % targets.size()));
    }
    mover.get();
  }

  private record Candidate(long key, boolean vouched) {}

  private void check(long tag, RangeCondition implied) {
    LongPredicate wanted =
        key -> key % KeyedTable.TAGS == tag && (implied == null || implied.holds(key));
    List<Candidate> found = seek(tag, implied);
    assertThat(found.stream().mapToLong(Candidate::key).filter(wanted).sorted().toArray())
        .isEqualTo(LongStream.range(0, ROWS).filter(wanted).toArray());
    assertThat(found.stream().filter(Candidate::vouched)).allMatch(row -> wanted.test(row.key()));
  }

  private List<Candidate> seek(long tag, RangeCondition implied) {
    Seek seek =
        new Seek(
            INDEX,
            List.of(2),
            List.of(KeyRange.point(List.of(Value.of(tag)))),
            null,
            implied == null ? null : implied.stored());
    List<Candidate> found = new ArrayList<>();
    try (TableSnapshot snapshot = node.partition.snapshot(1, node.now(), seek)) {
      for (SegmentRows rows : snapshot.segments()) {
        Batch all = rows.segment().read(List.of(0), 0, rows.segment().rowCount());
        Arrays.stream(TestNode.shown(rows))
            .forEach(row -> found.add(new Candidate(KeyedTable.at(all, 0, row), rows.vouched())));
      }
      for (MemoryRows rows : snapshot.memoryRows()) {
        Batch keys = rows.read(List.of(0), 0, rows.slots());
        IntStream.range(0, keys.size())
            .forEach(
                row -> found.add(new Candidate(KeyedTable.at(keys, 0, row), rows.isVouched())));
      }
    }
    return found;
  }

  private void build(RangeCondition target) {
    retarget(target, IndexSchema.Builder.DEFERRED);
    node.partition.buildIndex(table, index(), false, 1, () -> false);
  }

  /** Builds the index for all rows, with other work before the first step. */
  private void buildOvertakenBy(Runnable work) {
    retarget(new RangeCondition(0, ROWS), IndexSchema.Builder.DEFERRED);
    AtomicInteger steps = new AtomicInteger();
    node.partition.buildIndex(
        table,
        index(),
        false,
        1,
        () -> {
          if (steps.getAndIncrement() == 0) {
            work.run();
          }
          return false;
        });
  }

  private void retarget(RangeCondition target, IndexSchema.Builder builder) {
    table =
        table.withIndexes(
            List.of(
                table.indexes().getFirst(),
                index().withTarget(target == null ? null : target.stored(), builder)));
    node.partition.redefine(table);
  }

  private IndexSchema index() {
    return table.index(INDEX).orElseThrow();
  }

  private IndexCoverage coverage() {
    return node.partition.coverageOf(table.id(), INDEX);
  }

  private void insert(long from, long to) {
    node.partition.commit(write(from, to));
  }

  private long write(long from, long to) {
    long id = node.nextTransaction();
    long[] keys = LongStream.range(from, to).toArray();
    node.partition.begin(id);
    node.partition.append(TestNode.step(id, 1), table, KeyedTable.rows(keys, keys));
    return id;
  }
}
