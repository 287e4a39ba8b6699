package io.teraleaf.execution;

import static io.teraleaf.execution.TestTable.LEAST_FOR_ALL_THREADS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.execution.spill.ExternalSorter;
import io.teraleaf.execution.spill.SpillSpace;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.AggregateCall.Kind;
import io.teraleaf.sql.plan.Plan;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Aggregates and sorts under budgets that are far too small for them. */
class SpillingTest {
  private static final long SMALL_BUDGET = 1 << 20;

  private static final AggregateCall COUNT =
      new AggregateCall(Kind.COUNT, List.of(), false, SqlType.BIGINT);

  @TempDir Path folder;
  private TestTable table;

  @AfterEach
  void nothingIsLeft() {
    table.close();
    assertThat(table.spillDisk.files()).isEmpty();
    assertThat(table.spillDisk.openHandles()).isEmpty();
    assertThat(table.executor.spillFolder().usedBytes()).isZero();
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("spill.seeds", 5));
  }

  /** A column of every layout, and last one with nearly as many values as rows. */
  private void fillAtRandom(Random random, int rowsAPart) {
    long spread = rowsAPart * 5L / 3;
    List<SqlType> types = new ArrayList<>(RandomColumns.TYPES);
    types.add(SqlType.BIGINT);
    table = new TestTable(folder, types);
    for (int part = 0; part < 3; part++) {
      List<ColumnVector> columns =
          new ArrayList<>(RandomColumns.batch(random, RandomColumns.TYPES, rowsAPart).columns());
      columns.add(LongVector.of(random.longs(rowsAPart, -spread, spread).toArray()));
      if (part == 0) {
        table.addBuffered(new Batch(columns, rowsAPart));
      } else {
        table.addSegment(new Batch(columns, rowsAPart));
      }
    }
  }

  /** Column 0 has each of its values {@code repeats} times, and column 1 is always one. */
  private void fill(int groups, int repeats, boolean clustered) {
    table = new TestTable(folder, List.of(SqlType.BIGINT, SqlType.BIGINT));
    int rows = groups * repeats;
    long[] keys = new long[rows];
    Arrays.setAll(keys, row -> Hashes.mix(clustered ? row / repeats : row % groups));
    long[] ones = new long[rows];
    Arrays.fill(ones, 1);
    Batch all = Batch.of(LongVector.of(keys), LongVector.of(ones));
    table.addSegment(all.slice(0, rows / 2));
    table.addSegment(all.slice(rows / 2, rows - rows / 2));
  }

  private static AggregateCall sum(int column, SqlType argument) {
    return new AggregateCall(
        Kind.SUM, List.of(new ColumnRef(column, argument)), false, SqlType.decimal(65, 0));
  }

  private Plan.Aggregate sumByKey(boolean partial) {
    return new Plan.Aggregate(
        table.scan(), List.of(table.column(0)), List.of(sum(1, SqlType.BIGINT)), partial);
  }

  /** How many groups have each sum. */
  private static Plan countBySum(Plan sums) {
    return new Plan.Aggregate(sums, List.of(new ColumnRef(1, sums.types().get(1))), List.of(COUNT));
  }

  private static List<Value> sumAndCount(long sum, long groups) {
    return List.of(Value.of(BigInteger.valueOf(sum)), Value.of(groups));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void spilledGroupsEqualThoseOfTheSlowTwin(int seed) {
    Random random = new Random(seed);
    fillAtRandom(random, 36_000);
    int last = RandomColumns.TYPES.size();
    List<Expression> keys = new ArrayList<>();
    random.ints(random.nextInt(3), 0, last).forEach(key -> keys.add(table.column(key)));
    List<AggregateCall> calls = new ArrayList<>(List.of(COUNT));
    if (seed % 2 == 0) {
      keys.add(table.column(last));
    } else {
      calls.add(new AggregateCall(Kind.COUNT, List.of(table.column(last)), true, SqlType.BIGINT));
    }
    for (int more = 0; more < 3; more++) {
      Expression argument = table.column(random.nextInt(last));
      calls.add(SlowAggregate.randomCall(random, argument, random.nextInt(5) == 0));
    }
    Plan.Aggregate plan = new Plan.Aggregate(table.scan(), keys, calls);

    TestTable.Result result = table.run(plan, true, LEAST_FOR_ALL_THREADS);
    Comparator<List<Value>> order = SlowAggregate.ascending(plan.types());
    SlowAggregate.assertSame(
        result.rows().stream().sorted(order).toList(),
        SlowAggregate.of(plan, table.rows),
        order,
        "seed " + seed + ": " + plan);
    assertThat(result.profileText()).contains("partitioned");
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aSpilledSortIsStableAndSoIsItsTopInOrder(int seed) {
    Random random = new Random(seed);
    fillAtRandom(random, 12_000);
    List<SortColumn> keys =
        random
            .ints(1 + random.nextInt(2), 0, table.schema.columns().size())
            .mapToObj(column -> new SortColumn(column, random.nextBoolean()))
            .toList();
    Comparator<List<Value>> order = SlowAggregate.order(keys, table.schema.types());
    List<List<Value>> expected =
        table.run(table.scan(), true).rows().stream().sorted(order).toList();

    TestTable.Result sorted = table.run(new Plan.Sort(table.scan(), keys), true, 8 * SMALL_BUDGET);
    assertThat(sorted.rows().equals(expected)).as("seed " + seed).isTrue();
    assertThat(sorted.profileText()).contains("spilled_bytes");
    TestTable.Result top =
        table.run(new Plan.TopN(table.scan(), keys, 20_000), true, LEAST_FOR_ALL_THREADS);
    SlowAggregate.assertSame(top.rows(), expected.subList(0, 20_000), order, "seed " + seed);
    assertThat(top.profileText()).contains("spilled_bytes");
  }

  @Test
  void aSortOfSeveralPiecesInMemoryIsStable() {
    List<SqlType> types = List.of(SqlType.varchar(8), SqlType.BIGINT);
    table = new TestTable(folder, types);
    RowOrder order = new RowOrder(types, List.of(SortColumn.ascending(0)));
    RowOrder byArrival =
        new RowOrder(types, List.of(SortColumn.ascending(0), SortColumn.ascending(1)));
    MemoryBudget memory = MemoryBudget.root("sort", 1L << 30);
    ExternalSorter sorter =
        new ExternalSorter(
            order, SpillSpace.ofQuery(table.executor.spillFolder(), memory, () -> false));
    ColumnVector keys = RandomColumns.batch(new Random(1), types.subList(0, 1), 1000).column(0);
    int rows = 1_100_000;
    for (int first = 0; first < rows; first += 1000) {
      sorter.add(Batch.of(keys, LongVector.of(LongStream.range(first, first + 1000).toArray())));
    }
    BatchBuilder sorted = new BatchBuilder(types, rows);
    try (BatchStream stream = sorter.sorted()) {
      assertThat(table.spillDisk.files()).isEmpty();
      stream.forEach(sorted::append);
    }
    Batch all = sorted.build();
    assertThat(all.size()).isEqualTo(rows);
    assertThat(IntStream.range(1, rows).allMatch(at -> byArrival.compare(all, at - 1, all, at) < 0))
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void manyGroupsArePartitionedInMemoryOrOnDisk(boolean clustered) {
    fill(420_000, 2, clustered);
    for (long budget : new long[] {Long.MAX_VALUE, LEAST_FOR_ALL_THREADS}) {
      TestTable.Result result = table.run(countBySum(sumByKey(false)), true, budget);
      assertThat(result.rows()).containsExactly(sumAndCount(2, 420_000));
      assertThat(result.profileText()).contains("partitioned");
      assertThat(result.profileText().contains("spilled_bytes"))
          .isEqualTo(budget == LEAST_FOR_ALL_THREADS);
    }
  }

  @Test
  void aPartialAggregatePassesRowsOnAndSpillsNone() {
    fill(180_000, 2, false);
    Plan partial = sumByKey(true);
    Plan total = new Plan.Aggregate(partial, List.of(), List.of(sum(1, partial.types().get(1))));
    TestTable.Result result = table.run(total, true, LEAST_FOR_ALL_THREADS);
    assertThat(result.rows()).containsExactly(List.of(Value.of(BigInteger.valueOf(360_000))));
    assertThat(result.profileText()).contains("pass-on").doesNotContain("spilled_bytes");
  }

  @Test
  void aPartialAggregateWaitsForASlowReaderAndHoldsUpNoOtherQuery() {
    fill(600_000, 1, false);
    List<QueryContext> contexts =
        Stream.generate(() -> table.newContext(true, LEAST_FOR_ALL_THREADS)).limit(3).toList();
    List<ResultStream> stalled =
        contexts.stream().map(context -> table.start(sumByKey(true), context)).toList();
    List<Integer> firstSizes = stalled.stream().map(rows -> rows.next().size()).toList();

    assertThat(table.run(countBySum(sumByKey(false)), true).rows())
        .containsExactly(sumAndCount(1, 600_000));
    int[] rows = {firstSizes.getFirst()};
    stalled.getFirst().forEach(batch -> rows[0] += batch.size());
    assertThat(rows[0]).isEqualTo(600_000);
    assertThat(table.executor.spillFolder().writtenBytes()).isZero();
    contexts.get(1).cancel();
    assertFails(() -> stalled.get(1).forEach(_ -> {}), ErrorCode.INTERRUPTED);
    stalled.getLast().close();
    contexts.forEach(QueryContext::close);
  }

  private List<Plan> spillingPlans() {
    fill(100_000, 1, false);
    Plan ordered = new Plan.TopN(table.scan(), List.of(SortColumn.ascending(0)), 90_000);
    return List.of(sumByKey(false), ordered);
  }

  @Test
  void aFullDiskFailsTheQueryAlone() {
    for (Plan plan : spillingPlans()) {
      table.spillDisk.limitCapacity(200_000);
      assertFails(() -> table.run(plan, true, SMALL_BUDGET), ErrorCode.DISK_FULL);
      table.spillDisk.heal();
      assertThat(table.run(new Plan.Limit(plan, 0, 5), true, SMALL_BUDGET).rows()).hasSize(5);
    }
  }

  @Test
  void aDamagedFileIsAnErrorAndNoAnswer() {
    List<Plan> plans = spillingPlans();
    table.spillDisk.beforeEachCall((call, file) -> {
      if (call == SimulatedDisk.Call.MAP) {
        // In the first block, since a LIMIT leaves the end of each run unread.
        table.spillDisk.flipBit(file, 64);
      }
    });
    for (Plan plan : plans) {
      assertFails(() -> table.run(plan, true, SMALL_BUDGET), ErrorCode.CORRUPT_FILE);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"APPEND", "MAP"})
  void aKilledQueryLeavesNoFile(SimulatedDisk.Call moment) {
    for (Plan plan : spillingPlans()) {
      try (QueryContext context = table.newContext(true, SMALL_BUDGET);
          ResultStream rows = table.start(plan, context)) {
        table.spillDisk.beforeEachCall((call, _) -> {
          if (call == moment) {
            context.cancel();
          }
        });
        assertFails(() -> rows.forEach(_ -> {}), ErrorCode.INTERRUPTED);
        assertThat(table.spillDisk.files()).isEmpty();
      }
    }
  }

  private static void assertFails(Runnable query, ErrorCode code) {
    assertThatThrownBy(query::run)
        .isInstanceOfSatisfying(SqlException.class, e -> assertThat(e.code()).isEqualTo(code));
  }
}
