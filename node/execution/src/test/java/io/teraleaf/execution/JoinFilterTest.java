package io.teraleaf.execution;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.scan.JoinFilter;
import io.teraleaf.execution.scan.Morsel;
import io.teraleaf.execution.scan.ScanCursor;
import io.teraleaf.execution.scan.ScanPool;
import io.teraleaf.execution.scan.TableScan;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.storage.segment.Segment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A join's filter keeps every row that matches, and few others. */
class JoinFilterTest {
  private static final List<SqlType> TYPES = RandomColumns.TYPES;

  private record Filtered(List<List<Value>> rows, OperatorProfile profile) {}

  @TempDir Path folder;

  @Test
  void everyMatchingRowPasses() throws IOException {
    Set<String> strategies = new TreeSet<>();
    for (int seed = 0; seed < 16; seed++) {
      Random random = new Random(Hashes.mix(seed));
      TableSchema schema =
          TestTable.schema(
              TYPES,
              List.of(0),
              List.of(SortColumn.ascending(random.nextInt(TYPES.size()))),
              List.of(TestTable.index(1, true, 5), TestTable.index(2, false, 1, 0)));
      try (TestTable table =
          new TestTable(Files.createDirectory(folder.resolve("s" + seed)), schema)) {
        table.addSegment(RandomColumns.batch(random, TYPES, 2500), row -> row % 50 == 0);
        table.addBuffered(RandomColumns.batch(random, TYPES, 100));
        for (int query = 0; query < 8; query++) {
          strategies.addAll(check(random, table, "seed " + seed + ", query " + query));
        }
      }
    }
    assertThat(strategies).containsExactly("bloom", "join index", "key range", "no keys");
  }

  private static Set<String> check(Random random, TestTable table, String place) {
    List<Integer> key =
        random.ints(1 + random.nextInt(2), 0, TYPES.size()).distinct().boxed().toList();
    List<SqlType> types = table.schema.typesOf(key);
    List<List<Value>> some =
        random
            .ints(RandomColumns.pick(random, 1, 5, 60), 0, table.rows.size())
            .mapToObj(table.rows::get)
            .toList();
    int buildRows = RandomColumns.pick(random, 0, 60, 60, 3000);
    Batch build =
        new Batch(
            key.stream()
                .map(column ->
                    ColumnVector.of(
                        TYPES.get(column).layout(),
                        IntStream.range(0, buildRows)
                            .mapToObj(row -> some.get(row % some.size()).get(column))
                            .toList()))
                .toList(),
            buildRows);
    Predicate<List<Value>> matches =
        row ->
            buildRows > 0 && some.stream().anyMatch(other -> haveEqualKeys(row, other, key, types));
    Filtered filtered = filter(table, key, build);
    assertThat(filtered.rows.stream().filter(matches).toList())
        .as(place)
        .isEqualTo(table.rows.stream().filter(matches).toList());
    return requireNonNull(filtered.profile.labels().get("join_strategy"));
  }

  private static boolean haveEqualKeys(
      List<Value> left, List<Value> right, List<Integer> key, List<SqlType> types) {
    return IntStream.range(0, key.size())
        .allMatch(part -> {
          Value value = left.get(key.get(part));
          return !value.isNull()
              && Value.compare(value, right.get(key.get(part)), types.get(part).collation()) == 0;
        });
  }

  @Test
  void theSetDropsOtherRowsAndTheRangeSkipsSegments() {
    try (TestTable table = new TestTable(folder, List.of(SqlType.BIGINT))) {
      for (long first = 0; first < 400_000; first += 100_000) {
        table.addSegment(
            Batch.of(LongVector.of(LongStream.range(first, first + 100_000).toArray())));
      }
      Batch build =
          Batch.of(LongVector.of(LongStream.range(0, 4000).map(key -> key * 49).toArray()));
      Filtered filtered = filter(table, List.of(0), build);
      assertThat(filtered.rows.size()).isEqualTo(4000);
      assertThat(filtered.profile.name()).isEqualTo("ColumnStoreFilter");
      assertThat(filtered.profile.labels().get("condition")).containsExactly("t.c0 bloom");
      assertThat(filtered.profile.inputs().getFirst().counters())
          .containsEntry("segments_skipped", 2L);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1, filter-key-bits, 300",
    "3, 1, filter-key-bits, 300",
    "1000003, 2, filter-keys, 500"
  })
  void keysOfEveryDensityDropMostRows(long step, int offsets, String kernel, int mostRows) {
    try (TestTable table = new TestTable(folder, List.of(SqlType.BIGINT))) {
      long[] keys =
          LongStream.range(0, 20_000)
              .map(row -> (row * 7919 % 20_000 - 99) * step + row % offsets)
              .toArray();
      table.addSegment(Batch.of(LongVector.of(keys)));
      Batch build = Batch.of(LongVector.of(keys)).slice(5000, 300);
      Filtered filtered = filter(table, List.of(0), build);
      assertThat(filtered.rows)
          .containsAll(RandomColumns.rows(build))
          .hasSizeLessThanOrEqualTo(mostRows);
      assertThat(filtered.profile.inputs().getFirst().labels().get("kernels"))
          .anyMatch(name -> name.startsWith(kernel));
    }
  }

  private static Filtered filter(TestTable table, List<Integer> key, Batch build) {
    Plan.Scan plan = table.scan();
    OperatorStats stats = new OperatorStats();
    List<List<Value>> rows = new ArrayList<>();
    try (QueryContext context = table.newContext(true, Long.MAX_VALUE);
        TableScan scan = new TableScan(plan, table::open, new ScanPool(), context, stats)) {
      scan.add(
          new JoinFilter(key.stream().<Expression>map(table::column).toList(), build, context));
      ScanCursor cursor = scan.newCursor(context.newRecorder());
      for (Morsel morsel : scan.morsels(Segment.MAX_ROWS)) {
        cursor.open(morsel, plan.columns());
        for (var chunk = cursor.next(); chunk != null; chunk = cursor.next()) {
          rows.addAll(RandomColumns.rows(chunk.values(plan.columns())));
        }
      }
      return new Filtered(rows, scan.withFilters(stats.toProfile("scan", "", List.of())));
    }
  }
}
