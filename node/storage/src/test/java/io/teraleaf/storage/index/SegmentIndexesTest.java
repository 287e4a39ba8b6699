package io.teraleaf.storage.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.storage.RangeCondition;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SegmentFile;
import io.teraleaf.storage.table.SegmentFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class SegmentIndexesTest {
  private static final Path DIRECTORY = Path.of("/partition");
  private static final IndexSchema HASHED = RandomKeys.index(7, true, List.of(0));
  private static final IndexSchema ORDERED = RandomKeys.index(8, false, List.of(1));
  private static final TableSchema TABLE =
      RandomKeys.table(List.of(SqlType.BIGINT, SqlType.BIGINT), List.of())
          .withIndexes(List.of(HASHED, ORDERED));

  private SimulatedDisk disk = new SimulatedDisk(1);
  private SegmentFolder folder = newFolder();

  private SegmentFolder newFolder() {
    disk.createDirectories(DIRECTORY);
    return new SegmentFolder(disk, DIRECTORY, RangeCondition::of, new Semaphore(1));
  }

  /** Both columns count down from {@code first} to 1. */
  private SegmentFile write(TableSchema table, int first) {
    LongVector values = LongVector.of(LongStream.range(0, first).map(row -> first - row).toArray());
    SegmentFile file = folder.write(table, Batch.of(values, values));
    folder.syncNames();
    return file;
  }

  private SegmentFile restart(SimulatedDisk after, SegmentFile file) {
    disk = after;
    folder = newFolder();
    SegmentFile adopted = folder.adopt(file.description());
    folder.deleteOrphans();
    return adopted;
  }

  private List<Path> pieces() {
    return disk.files().stream().filter(file -> file.toString().endsWith(".index")).toList();
  }

  private static int @Nullable [] find(SegmentFile file, IndexSchema index, long key) {
    return file.find(
            TABLE,
            new Seek(index.id(), index.columns(), List.of(KeyRange.point(List.of(Value.of(key))))))
        .picked();
  }

  private static long[] match(SegmentFile file, IndexSchema index, long key) {
    Keys keys = new Keys(Batch.of(LongVector.of(key)), List.of(SqlType.BIGINT));
    return RandomKeys.pairs(matches -> file.match(TABLE, index, keys, matches));
  }

  @Test
  void piecesAndSortKeysGiveWhatComparingEachRowGives() {
    int sought = 0;
    int declined = 0;
    for (int seed = 0; seed < Integer.getInteger("seeds", 120); seed++) {
      Random random = new Random(Hashes.mix(seed));
      List<Integer> columns = RandomKeys.someColumns(random);
      boolean sorted = random.nextInt(3) == 0;
      IndexSchema index = RandomKeys.index(5, random.nextBoolean(), columns);
      List<SortColumn> sortKey =
          sorted
              ? columns.stream()
                  .map(column -> new SortColumn(column, random.nextBoolean()))
                  .toList()
              : List.of();
      TableSchema table =
          RandomKeys.table(RandomColumns.TYPES, sortKey).withIndexes(List.of(index));
      Batch rows =
          table
              .order()
              .sort(
                  RandomColumns.batch(
                      random, RandomColumns.TYPES, RandomColumns.pick(random, 1, 9, 300, 3000)));
      boolean late = random.nextBoolean();
      SegmentFile file = folder.write(late ? table.withIndexes(List.of()) : table, rows);
      file.indexFor(table);
      assertThat(file.indexBytes() == 0).isEqualTo(sorted);
      RandomKeys dice = new RandomKeys(random, table, columns);
      for (int round = 0; round < 12; round++) {
        List<KeyRange> ranges = dice.ranges(rows, index.hash() && !sorted);
        int[] expected = dice.rowsIn(rows, ranges);
        int[] found =
            file.find(table, new Seek(sorted ? Seek.SORT_KEY : index.id(), columns, ranges))
                .picked();
        if (found == null) {
          declined++;
        } else {
          assertThat(found).as("seed " + seed).isEqualTo(expected);
          sought += Math.min(1, found.length);
        }
      }
      for (int count : new int[] {1, 1, 20, 100, 700}) {
        Keys keys = dice.keys(rows, count);
        assertThat(RandomKeys.pairs(matches -> file.match(table, index, keys, matches)))
            .as("seed " + seed)
            .isEqualTo(dice.equalPairs(rows, keys));
      }
    }
    assertThat(declined).isPositive().isLessThan(sought);
  }

  @Test
  void aSortKeyGetsAFilterOnlyOnceManySearchesHaveFoundNothing() {
    TableSchema table =
        RandomKeys.table(TABLE.types(), List.of(new SortColumn(0, true)))
            .withIndexes(List.of(HASHED));
    LongVector even =
        LongVector.of(LongStream.range(0, 5000).map(row -> 10_000 - 2 * row).toArray());
    Batch rows = Batch.of(even, even);
    SegmentFile file = folder.write(table, rows);
    RandomKeys slow = new RandomKeys(new Random(1), table, HASHED.columns());
    for (int first = 1; first <= 100; first++) {
      if (first == 20) {
        assertThat(pieces()).isEmpty();
      }
      LongVector scattered =
          LongVector.of(LongStream.iterate(first, key -> key + 100).limit(100).toArray());
      Keys keys = new Keys(Batch.of(scattered), List.of(SqlType.BIGINT));
      assertThat(RandomKeys.pairs(matches -> file.match(table, HASHED, keys, matches)))
          .hasSize(first % 2 == 0 ? 100 : 0);
    }
    assertThat(pieces()).hasSize(1);
    for (int round = 0; round < 30; round++) {
      List<KeyRange> ranges = slow.ranges(rows, false);
      int[] expected = slow.rowsIn(rows, ranges);
      if (expected.length < 40) {
        assertThat(file.find(table, new Seek(HASHED.id(), HASHED.columns(), ranges)).picked())
            .isEqualTo(expected);
      }
      Keys keys = slow.keys(rows, 1 + round * round);
      assertThat(RandomKeys.pairs(matches -> file.match(table, HASHED, keys, matches)))
          .isEqualTo(slow.equalPairs(rows, keys));
    }
    assertThat(file.isIndexedFor(table)).isTrue();
  }

  @Test
  void keysThatRiseUnevenlyAreFoundFarFromTheGuess() {
    int rows = 40_000;
    LongVector cubes =
        LongVector.of(LongStream.range(-rows / 2, rows / 2).map(n -> n * n * n).toArray());
    SegmentFile file = folder.write(TABLE, Batch.of(cubes, cubes));
    for (int row = 0; row < rows; row += 199) {
      assertThat(find(file, ORDERED, cubes.values()[row])).containsExactly(row);
    }
  }

  @Test
  void piecesThatTakeSeveralWritesAreWhole() {
    int rows = 150_001;
    SegmentFile file = write(TABLE, rows);
    for (int key = 1; key <= rows; key += 1500) {
      assertThat(find(file, HASHED, key)).containsExactly(rows - key);
      assertThat(find(file, ORDERED, key)).containsExactly(rows - key);
    }
  }

  @Test
  void aLargePartOfASegmentIsLeftToTheScan() {
    SegmentFile file = write(TABLE, 20_000);
    IntFunction<Seek> upTo =
        high ->
            new Seek(
                ORDERED.id(),
                ORDERED.columns(),
                List.of(new KeyRange(List.of(), null, new KeyRange.Bound(Value.of(high), true))));
    assertThat(file.find(TABLE, upTo.apply(500)).picked()).hasSize(500);
    assertThat(file.find(TABLE, upTo.apply(5000)).picked()).isNull();
  }

  @Test
  void aDamagedPieceIsNotUsedAndIsBuiltAgain() {
    SegmentFile file = write(TABLE, 500);
    Random random = new Random(2);
    for (int round = 0; round < 60; round++) {
      for (Path piece : pieces()) {
        long place = round < 30 ? round : random.nextLong(disk.size(piece));
        if (round % 3 == 0) {
          disk.truncate(piece, place);
        } else {
          disk.flipBit(piece, place);
        }
      }
      file = restart(disk.afterKill(), file);
      assertThat(find(file, HASHED, 499)).isNull();
      assertThat(file.isIndexedFor(TABLE)).isFalse();
      assertThat(match(file, ORDERED, 498)).containsExactly(2);
      file.indexFor(TABLE);
      assertThat(file.isIndexedFor(TABLE)).isTrue();
      assertThat(find(file, HASHED, 499)).containsExactly(1);
    }
  }

  @Test
  void powerLossCostsAtMostThePieces() {
    for (int seed = 0; seed < 20; seed++) {
      disk = new SimulatedDisk(seed);
      folder = newFolder();
      SegmentFile written = write(TABLE, 3000);
      SegmentFile file = restart(disk.afterPowerLoss(), written);
      assertThat(match(file, HASHED, 1)).containsExactly(2999);
      assertThat(match(file, ORDERED, 3000)).containsExactly(0);
    }
  }

  @Test
  void aPieceOfALostSegmentWithTheSameIdIsRefused() {
    write(TABLE, 400);
    Path piece = pieces().getFirst();
    byte[] stale = disk.readAll(piece);
    folder = newFolder();
    SegmentFile file = write(TABLE, 401);
    disk.replace(piece, stale);
    file = restart(disk.afterKill(), file);
    assertThat(find(file, HASHED, 400)).isNull();
    assertThat(match(file, HASHED, 400)).containsExactly(1);
  }

  @Test
  void keysAreStillMatchedWhenNoPieceCanBeWritten() {
    disk.failWhen(
        (call, path) -> call == SimulatedDisk.Call.APPEND && path.toString().endsWith(".index"));
    SegmentFile file = write(TABLE, 400);
    assertThat(match(file, HASHED, 399)).containsExactly(1);
    assertThat(file.isIndexedFor(TABLE)).isFalse();
    assertThat(pieces()).isEmpty();
  }

  @Test
  void piecesGoWithTheirIndexOrSegment() {
    SegmentFile kept = write(TABLE, 10);
    new Run(List.of(write(TABLE, 20))).discard();
    folder.sweep();
    assertThat(pieces()).hasSize(2);

    write(TABLE, 30);
    kept = restart(disk.afterKill(), kept);
    assertThat(pieces()).hasSize(2);
    assertThat(kept.indexBytes()).isEqualTo(pieces().stream().mapToLong(disk::size).sum());
    assertThat(find(kept, ORDERED, 9)).containsExactly(1);

    TableSchema fewer = TABLE.withIndexes(List.of(HASHED));
    assertThat(kept.isIndexedFor(fewer)).isFalse();
    kept.indexFor(fewer);
    assertThat(kept.isIndexedFor(fewer)).isTrue();
    assertThat(pieces()).hasSize(1);

    new Run(List.of(kept)).discard();
    folder.sweep();
    assertThat(disk.files()).isEmpty();
    assertThat(disk.openHandles()).isEmpty();
  }

  @Test
  void anOlderVersionOfTheTableLeavesANewerPieceAlone() {
    SegmentFile file =
        write(
            TABLE.withIndexes(List.of(HASHED, ORDERED, RandomKeys.index(9, true, List.of(1)))), 10);
    file.indexFor(TABLE);
    assertThat(pieces()).hasSize(3);
  }
}
