package io.teraleaf.execution;

import static io.teraleaf.execution.TestTable.LEAST_FOR_ALL_THREADS;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.JoinKind;
import io.teraleaf.sql.plan.Plan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every kind of join, with either side built, in memory and under far too small a budget. */
class JoinTest {
  private static final long SMALL_BUDGET = 192 << 10;
  private static final AggregateCall COUNT =
      new AggregateCall(AggregateCall.Kind.COUNT, List.of(), false, SqlType.BIGINT);

  /** A row's number, its padding, and columns to compare. */
  private static final List<SqlType> TYPES =
      Stream.concat(
              Stream.of(SqlType.BIGINT, SqlType.varchar(400), SqlType.BIGINT, SqlType.BIGINT),
              RandomColumns.TYPES.stream())
          .toList();

  private static final int WIDTH = TYPES.size();

  private record Compared(int column, ComparisonOperator operator) {
    SlowJoin.Term slow() {
      return SlowJoin.comparing(column, TYPES.get(column), operator);
    }

    Expression overBoth() {
      return new Expression.Comparison(operator, operand(0), operand(WIDTH));
    }

    Plan.JoinKey asKey() {
      return new Plan.JoinKey(operand(0), operand(0), operator != ComparisonOperator.EQUAL);
    }

    /** One column is compared through an expression. */
    private Expression operand(int offset) {
      ColumnRef bare = new ColumnRef(offset + column, TYPES.get(column));
      return column == 3 ? new Expression.Cast(bare, SqlType.decimal(30, 0)) : bare;
    }
  }

  @TempDir Path folder;
  private TestTable table;
  private final Set<String> kernels = new TreeSet<>();

  @AfterEach
  void nothingIsLeft() {
    table.close();
    assertThat(table.spillDisk.files()).isEmpty();
    assertThat(table.spillDisk.openHandles()).isEmpty();
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("join.seeds", 10));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyKindEqualsItsSlowTwin(int seed) {
    Random random = new Random(Hashes.mix(seed));
    int rows = 800;
    fillAtRandom(random, rows);
    int cut = RandomColumns.pick(random, 0, 3, 300, 400, 400, 400, 500, 797, rows);
    List<Compared> keys = comparisons(random, RandomColumns.pick(random, 0, 0, 1, 1, 1, 2), true);
    List<Compared> residual = comparisons(random, random.nextInt(2), false);
    List<Compared> test =
        new ArrayList<>(comparisons(random, RandomColumns.pick(random, 0, 1, 1, 2, 6), true));
    test.addAll(comparisons(random, random.nextInt(3) / 2, false));
    SlowJoin slow =
        new SlowJoin(
            table.rows.subList(0, cut),
            table.rows.subList(cut, rows),
            Stream.concat(keys.stream(), residual.stream()).map(Compared::slow).toList(),
            test.stream().map(Compared::slow).toList());
    for (JoinKind kind : JoinKind.values()) {
      Plan.HashJoin join =
          new Plan.HashJoin(
              table.scan(numbered(ComparisonOperator.LESS, cut)),
              table.scan(numbered(ComparisonOperator.GREATER_OR_EQUAL, cut)),
              kind,
              preserved(kind),
              keys.stream().map(Compared::asKey).toList(),
              residual.stream().map(Compared::overBoth).toList(),
              kind == JoinKind.MARK ? test.stream().map(Compared::overBoth).toList() : List.of(),
              kind.columns(List.of(0), List.of(WIDTH), 2 * WIDTH));
      if (kind == JoinKind.SINGLE && slow.hasSecondPartner()) {
        inEveryWay(
            join,
            (plan, budget) ->
                assertThatThrownBy(() -> table.run(plan, true, budget))
                    .hasMessage("Subquery returns more than 1 row"));
      } else if (!kind.givesRightColumns() || slow.pairs() < 20_000) {
        long[] expected = sorted(slow.rows(kind));
        inEveryWay(
            join,
            (plan, budget) ->
                assertThat(sorted(table.run(plan, true, budget).rows()))
                    .as("%s, %s is left, %d bytes", kind, plan.preserved(), budget)
                    .isEqualTo(expected));
      }
    }
  }

  private static Plan.Preserved preserved(JoinKind kind) {
    return switch (kind) {
      case INNER -> Plan.Preserved.NEITHER;
      case FULL -> Plan.Preserved.BOTH;
      default -> Plan.Preserved.PROBE;
    };
  }

  private static void inEveryWay(Plan.HashJoin join, BiConsumer<Plan.HashJoin, Long> check) {
    for (long budget : new long[] {Long.MAX_VALUE, SMALL_BUDGET}) {
      check.accept(join, budget);
      check.accept(join.flipped(), budget);
    }
  }

  /** Each row of small numbers as one. */
  private static long[] sorted(List<List<Value>> rows) {
    return rows.stream()
        .mapToLong(row ->
            row.stream()
                .mapToLong(value -> value instanceof Value.OfLong(long number) ? number : 9999)
                .reduce(0, (high, low) -> high * 10_000 + low))
        .sorted()
        .toArray();
  }

  private Expression numbered(ComparisonOperator operator, long number) {
    return new Expression.Comparison(
        operator, table.column(0), new Expression.Literal(Value.of(number), SqlType.BIGINT));
  }

  private static List<Compared> comparisons(Random random, int count, boolean equalities) {
    ComparisonOperator[] operators =
        equalities
            ? new ComparisonOperator[] {
              ComparisonOperator.EQUAL,
              ComparisonOperator.EQUAL,
              ComparisonOperator.EQUAL,
              ComparisonOperator.NULL_SAFE_EQUAL
            }
            : new ComparisonOperator[] {ComparisonOperator.LESS, ComparisonOperator.NOT_EQUAL};
    return Stream.generate(() ->
            new Compared(
                random.nextInt(2, random.nextBoolean() ? 4 : WIDTH),
                RandomColumns.pick(random, operators)))
        .limit(count)
        .toList();
  }

  private void fillAtRandom(Random random, int rows) {
    table = new TestTable(folder, TYPES);
    List<ColumnVector> columns = new ArrayList<>();
    columns.add(LongVector.of(LongStream.range(0, rows).toArray()));
    columns.add(ColumnVector.repeat(Layout.BYTES, Value.of("x".repeat(300)), rows));
    columns.add(skewed(random, rows));
    columns.add(skewed(random, rows));
    int[] shuffled = random.ints(rows, 0, rows).toArray();
    columns.addAll(
        RandomColumns.batch(random, RandomColumns.TYPES, rows).gather(shuffled, rows).columns());
    table.addBuffered(new Batch(columns, rows));
  }

  private static ColumnVector skewed(Random random, int rows) {
    long step = RandomColumns.pick(random, 1L, 30L, 1L << 30);
    double commonShare = RandomColumns.pick(random, 0.0, 0.0, 0.3);
    double nullShare = RandomColumns.pick(random, 0.0, 0.002, 0.1);
    return ColumnVector.of(
        Layout.LONG,
        Stream.generate(() ->
                random.nextDouble() < nullShare
                    ? Value.NULL
                    : Value.of(
                        random.nextDouble() < commonShare ? 0 : step * random.nextInt(-200, 200)))
            .limit(rows)
            .toList());
  }

  /** Column 0 numbers the rows, and column 1 is a function of that. */
  private void fill(int rows, LongUnaryOperator key) {
    table = new TestTable(folder, List.of(SqlType.BIGINT, SqlType.BIGINT));
    table.addSegment(
        Batch.of(
            LongVector.of(LongStream.range(0, rows).toArray()),
            LongVector.of(LongStream.range(0, rows).map(key).toArray())));
  }

  /** Joins the rows below one number with those from another on, by column 1. */
  private Plan.HashJoin byKey(JoinKind kind, int below, int from) {
    return new Plan.HashJoin(
        table.scan(numbered(ComparisonOperator.LESS, below)),
        table.scan(numbered(ComparisonOperator.GREATER_OR_EQUAL, from)),
        kind,
        preserved(kind),
        List.of(new Plan.JoinKey(table.column(1), table.column(1), false)),
        List.of(),
        List.of(),
        List.of(0));
  }

  private long count(Plan plan, long budget) {
    TestTable.Result result =
        table.run(new Plan.Aggregate(plan, List.of(), List.of(COUNT)), true, budget);
    kernels.addAll(requireNonNull(result.profile().inputs().getFirst().labels().get("kernels")));
    return ((Value.OfLong) result.rows().getFirst().getFirst()).value();
  }

  @ParameterizedTest
  @CsvSource({
    "1, join-by-array",
    "50, join-by-bitmap",
    "99991, hash-join",
    "-7046029254386353131, hash-join"
  })
  void largeJoinsRunOnAllThreads(long step, String kernel) {
    fill(450_000, row -> row / 2 * step);
    for (long budget : new long[] {Long.MAX_VALUE, LEAST_FOR_ALL_THREADS}) {
      assertThat(count(byKey(JoinKind.FULL, 300_000, 210_000), budget)).isEqualTo(540_000);
      assertThat(count(byKey(JoinKind.ANTI, 300_000, 210_000).flipped(), budget))
          .isEqualTo(210_000);
    }
    assertThat(kernels).containsExactlyInAnyOrder(kernel, "join-in-partitions");
  }

  @Test
  void oneKeyWithMoreRowsThanFitIsJoinedInBlocks() {
    fill(60_000, row -> row % 3 == 0 ? row + 1 : 0);
    assertThat(count(byKey(JoinKind.SEMI, 30_000, 30_000), 1 << 19)).isEqualTo(20_000);
    assertThat(count(byKey(JoinKind.ANTI, 33_000, 33_000), 1 << 19)).isEqualTo(11_000);
    assertThat(kernels).contains("join-in-blocks");
  }

  @ParameterizedTest
  @EnumSource(names = {"INNER", "ANTI"})
  void aJoinOfAllPairsStopsWhenCancelled(JoinKind kind) {
    fill(300_000, row -> -row - 1);
    Expression never =
        new Expression.Comparison(
            ComparisonOperator.LESS, table.column(0), new ColumnRef(3, SqlType.BIGINT));
    Plan join =
        new Plan.HashJoin(
            table.scan(),
            table.scan(),
            kind,
            preserved(kind),
            List.of(),
            List.of(never),
            List.of(),
            List.of(0));
    try (QueryContext context = table.newContext(true, Long.MAX_VALUE);
        ResultStream stream = table.start(join, context)) {
      CompletableFuture<@Nullable Batch> first = CompletableFuture.supplyAsync(stream::next);
      while (!first.isDone() && !stream.profile().labels().containsKey("kernels")) {
        LockSupport.parkNanos(1_000_000);
      }
      context.cancel();
      assertThatThrownBy(first::join).hasRootCauseMessage(SqlException.interrupted().getMessage());
    }
  }
}
