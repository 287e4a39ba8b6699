package io.teraleaf.storage.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.RandomColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchIndexTest {
  private static final TableSchema TABLE = RandomKeys.table(RandomColumns.TYPES, List.of());

  @Test
  void growingRowsAndOlderViewsGiveWhatComparingEachRowGives() {
    for (int seed = 0; seed < Integer.getInteger("seeds", 80); seed++) {
      Random random = new Random(Hashes.mix(seed));
      List<Integer> columns = RandomKeys.someColumns(random);
      RandomKeys dice = new RandomKeys(random, TABLE, columns);
      Batch all =
          RandomColumns.batch(
              random, RandomColumns.TYPES, RandomColumns.pick(random, 20, 200, 1200));
      if (random.nextInt(3) == 0) {
        all =
            new RowOrder(RandomColumns.TYPES, columns.stream().map(SortColumn::ascending).toList())
                .sort(all);
      }
      BatchIndex index = new BatchIndex(TABLE, columns);
      BatchBuilder builder = new BatchBuilder(RandomColumns.TYPES, 0);
      List<Batch> views = new ArrayList<>();
      while (builder.size() < all.size()) {
        builder.appendRange(
            all,
            builder.size(),
            Math.min(all.size() - builder.size(), RandomColumns.pick(random, 1, 7, 30, 300)));
        views.add(builder.build());
        for (Batch view : List.of(views.getLast(), views.get(random.nextInt(views.size())))) {
          List<KeyRange> ranges = dice.ranges(all, false);
          assertThat(index.find(view, ranges))
              .as("seed " + seed)
              .isEqualTo(dice.rowsIn(view, ranges));
          Keys keys = dice.keys(all, RandomColumns.pick(random, 1, 5, 40, 150));
          assertThat(RandomKeys.pairs(matches -> index.match(view, keys, matches)))
              .as("seed " + seed)
              .isEqualTo(dice.equalPairs(view, keys));
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {70, 300})
  void ascendingBatchesThatOvertakeAndOverlapEachOtherAreMatched(int batchRows) {
    Random random = new Random(batchRows);
    TableSchema table = RandomKeys.table(List.of(SqlType.BIGINT), List.of());
    RandomKeys slow = new RandomKeys(random, table, List.of(0));
    BatchIndex index = new BatchIndex(table, List.of(0));
    BatchBuilder builder = new BatchBuilder(table.types(), 0);
    List<Batch> views = new ArrayList<>();
    for (int number = 0; number < 6000 / batchRows; number++) {
      long first = 100L * (number + random.nextInt(4));
      Batch batch =
          Batch.of(LongVector.of(random.longs(batchRows, first, first + 101).sorted().toArray()));
      builder.append(batch);
      views.add(builder.build());
      Keys keys = new Keys(batch, table.types());
      for (Batch view : List.of(views.getLast(), views.get(Math.max(0, number - 2)))) {
        assertThat(RandomKeys.pairs(matches -> index.match(view, keys, matches)))
            .isEqualTo(slow.equalPairs(view, keys));
      }
    }
  }

  @Test
  void threadsWithViewsOfAnyLengthShareOneIndex() {
    int distinct = 50;
    TableSchema table = RandomKeys.table(List.of(SqlType.BIGINT), List.of());
    long[] values = LongStream.range(0, 20_000).map(row -> row % distinct).toArray();
    BatchIndex index = new BatchIndex(table, List.of(0));
    AtomicInteger length = new AtomicInteger();
    Runnable reader =
        () -> {
          for (int size = length.addAndGet(7); size <= values.length; size = length.addAndGet(7)) {
            Batch view = Batch.of(new LongVector(values, null, size));
            int key = size % distinct;
            KeyRange.Bound bound = new KeyRange.Bound(Value.of(key), true);
            int[] expected = IntStream.range(0, size).filter(row -> values[row] == key).toArray();
            assertThat(index.find(view, List.of(KeyRange.point(List.of(Value.of(key))))))
                .isEqualTo(expected);
            assertThat(index.find(view, List.of(new KeyRange(List.of(), bound, bound))))
                .isEqualTo(expected);
          }
        };
    try (ExecutorService threads = Executors.newFixedThreadPool(4)) {
      Stream.generate(() -> CompletableFuture.runAsync(reader, threads))
          .limit(4)
          .toList()
          .forEach(CompletableFuture::join);
    }
  }
}
