package io.teraleaf.execution;

import static io.teraleaf.execution.TestTable.LEAST_FOR_ALL_THREADS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.execution.function.Functions;
import io.teraleaf.execution.function.call.Literals;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.Frame;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.PlanText;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.plan.WindowCall;
import io.teraleaf.sql.plan.WindowFunction;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Windows against their slow twin, and over more rows than their memory holds. */
class WindowTest {
  private static final SqlType TEXT = SqlType.varchar(400);
  private static final SqlType SUM = SqlType.decimal(65, 0);
  private static final long SMALL_BUDGET = 1 << 20;

  /** So small that a few hundred rows fill dozens of pages. */
  private static final long TINY_BUDGET = 160 << 10;

  private static final int ID = 0;
  private static final int KEY = 1;
  private static final int PART = 2;
  private static final int QUARTERS = 3;
  private static final int BITS = 4;
  private static final int WORDS = 5;
  private static final List<SqlType> TYPES =
      List.of(
          SqlType.BIGINT,
          SqlType.BIGINT,
          SqlType.BIGINT,
          SqlType.DOUBLE,
          SqlType.BIGINT_UNSIGNED,
          TEXT,
          SqlType.BIGINT,
          SqlType.decimal(50, 0));

  @TempDir Path folder;
  private TestTable table;
  private boolean descending;

  @AfterEach
  void nothingIsLeft() {
    table.close();
    assertThat(table.spillDisk.files()).isEmpty();
    assertThat(table.spillDisk.openHandles()).isEmpty();
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("window.seeds", 16));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyFunctionEqualsItsSlowTwin(int seed) {
    Random random = new Random(Hashes.mix(seed));
    fillAtRandom(random, RandomColumns.pick(random, 1, 30, 300, 450));
    List<Integer> partition =
        RandomColumns.pick(random, List.of(), List.of(PART), List.of(PART), List.of(PART, WORDS));
    descending = random.nextBoolean();
    List<SortColumn> order = new ArrayList<>(List.of(new SortColumn(KEY, descending)));
    if (random.nextInt(4) == 0) {
      order.add(new SortColumn(WORDS, random.nextBoolean()));
    }
    List<WindowCall> calls =
        Stream.generate(() -> randomCall(random, order.size() == 1)).limit(5).toList();
    // The sort gives ties the order that the twin has.
    Plan input = new Plan.Sort(table.scan(), List.of(SortColumn.ascending(ID)));
    Plan.Window plan = new Plan.Window(input, partition, order, calls);
    Comparator<List<Value>> byId = SlowAggregate.order(List.of(SortColumn.ascending(ID)), TYPES);
    List<List<Value>> expected = SlowWindow.of(plan, table.rows).stream().sorted(byId).toList();

    boolean concatenates =
        calls.stream().anyMatch(call -> call.function() == AggregateCall.Kind.GROUP_CONCAT);
    for (long budget : new long[] {Long.MAX_VALUE, concatenates ? SMALL_BUDGET : TINY_BUDGET}) {
      List<List<Value>> actual =
          table.run(plan, true, budget).rows().stream().sorted(byId).toList();
      assertThat(actual).hasSameSizeAs(expected);
      for (int row = 0; row < actual.size(); row++) {
        for (int column = 0; column < plan.types().size(); column++) {
          Value wanted = expected.get(row).get(column);
          Value got = actual.get(row).get(column);
          if (!isClose(got, wanted)) {
            throw new AssertionError(
                "seed %d, budget %d, row %d, column %d of %s: %s, not %s"
                    .formatted(
                        seed, budget, row, column, PlanText.detail(plan, List.of()), got, wanted));
          }
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
  void theLeadingRowsAreThoseOfTheWholeWindow(int seed) {
    Random random = new Random(Hashes.mix(seed));
    fillAtRandom(random, RandomColumns.pick(random, 200, 25_000));
    int firstKey = RandomColumns.pick(random, ID, KEY, QUARTERS, BITS, TYPES.size() - 1);
    WindowCall rank =
        new WindowCall(
            WindowFunction.RANK,
            List.of(),
            Frame.WHOLE,
            AggregateCall.Options.NONE,
            SqlType.BIGINT);
    Plan window =
        new Plan.Window(
            table.scan(),
            RandomColumns.pick(random, List.of(), List.of(PART), List.of(WORDS, KEY)),
            List.of(new SortColumn(firstKey, random.nextBoolean()), SortColumn.ascending(ID)),
            List.of(rank, WindowCall.rowNumber()));
    int limit = RandomColumns.pick(random, 1, 2, 7, 100);
    Expression place = Plans.columnsOf(window).get(TYPES.size() + random.nextInt(2));
    Expression within =
        Coercions.compare(ComparisonOperator.LESS_OR_EQUAL, place, Literals.of(limit));
    Expression beyond = Coercions.compare(ComparisonOperator.GREATER, place, Literals.of(limit));
    TestTable.Result whole = table.run(new Plan.Filter(window, new Expression.Not(beyond)), true);
    assertThat(whole.profileText()).doesNotContain("leading-rows");

    for (long budget : new long[] {Long.MAX_VALUE, LEAST_FOR_ALL_THREADS}) {
      TestTable.Result leading = table.run(new Plan.Filter(window, within), true, budget);
      assertThat(leading.profileText()).contains("leading-rows");
      assertThat(leading.rows()).hasSameSizeAs(whole.rows());
      assertThat(Set.copyOf(leading.rows()).equals(Set.copyOf(whole.rows())))
          .as("seed " + seed)
          .isTrue();
    }
  }

  /** Variances are computed in another order. */
  private static boolean isClose(Value got, Value wanted) {
    return got.equals(wanted)
        || (got instanceof Value.OfDouble(double left)
            && wanted instanceof Value.OfDouble(double right)
            && Math.abs(left - right) <= 1e-9 * Math.abs(right));
  }

  private void fillAtRandom(Random random, int count) {
    table = new TestTable(folder, TYPES);
    int keys = RandomColumns.pick(random, 3, 60, 2000);
    int parts = RandomColumns.pick(random, 1, 3, 100);
    int nullsInTen = RandomColumns.pick(random, 0, 2, 8);
    UnaryOperator<Value> orNull = value -> random.nextInt(10) < nullsInTen ? Value.NULL : value;
    BatchBuilder rows = new BatchBuilder(TYPES, count);
    for (int id = 0; id < count; id++) {
      rows.appendRow(
          List.of(
              Value.of(id),
              orNull.apply(Value.of(random.nextInt(keys))),
              orNull.apply(Value.of(random.nextInt(parts))),
              orNull.apply(Value.of(random.nextInt(-4000, 4000) / 4.0)),
              orNull.apply(Value.of(new BigInteger(64, random))),
              orNull.apply(Value.of(RandomColumns.pick(random, "a", "A", "á", "b", "c", ""))),
              orNull.apply(Value.of(random.nextLong())),
              orNull.apply(Value.of(new BigInteger(random.nextInt(160), random).negate()))));
    }
    table.addSegment(rows.build());
  }

  private WindowCall randomCall(Random random, boolean oneKey) {
    Expression any = table.column(random.nextInt(QUARTERS, TYPES.size()));
    Expression count = Literals.of(RandomColumns.pick(random, 1, 2, 7, 90, 5000));
    WindowCall.Function function =
        random.nextInt(3) == 0
            ? RandomColumns.pick(random, WindowFunction.values())
            : AggregateCall.Kind.valueOf(
                RandomColumns.pick(
                    random,
                    "COUNT SUM SUM SUM MIN MIN MAX MAX BIT_AND BIT_OR BIT_XOR VAR_POP VAR_SAMP GROUP_CONCAT"
                        .split(" ", -1)));
    BiFunction<SqlType, List<Expression>, WindowCall> call =
        (type, own) -> framed(random, function, own, type, oneKey);
    return switch (function.name()) {
      case "ROW_NUMBER", "RANK", "DENSE_RANK" -> call.apply(SqlType.BIGINT, List.of());
      case "PERCENT_RANK", "CUME_DIST" -> call.apply(SqlType.DOUBLE, List.of());
      case "NTILE" -> call.apply(SqlType.BIGINT, List.of(count));
      case "LAG", "NTH_VALUE" -> call.apply(any.type(), List.of(any, count));
      case "LEAD" -> call.apply(any.type(), List.of(any, count, any));
      case "COUNT" -> call.apply(SqlType.BIGINT, random.nextBoolean() ? List.of() : List.of(any));
      case "SUM" ->
          any.type().isExact()
              ? call.apply(SUM, List.of(any))
              : call.apply(SqlType.DOUBLE, List.of(table.column(QUARTERS)));
      case "BIT_AND", "BIT_OR", "BIT_XOR" ->
          call.apply(SqlType.BIGINT_UNSIGNED, List.of(table.column(BITS)));
      case "VAR_POP", "VAR_SAMP" -> call.apply(SqlType.DOUBLE, List.of(table.column(QUARTERS)));
      case "GROUP_CONCAT" -> call.apply(TEXT, List.of(table.column(WORDS)));
      default -> call.apply(any.type(), List.of(any));
    };
  }

  private WindowCall framed(
      Random random,
      WindowCall.Function function,
      List<Expression> own,
      SqlType type,
      boolean oneKey) {
    Frame.Bound[] bounds = Frame.Bound.values();
    int start = random.nextInt(4);
    Frame frame =
        new Frame(
            random.nextBoolean(), bounds[start], bounds[random.nextInt(Math.max(1, start), 5)]);
    if (function instanceof WindowFunction plain && !plain.usesFrame()) {
      frame = Frame.WHOLE;
    } else if (frame.range() && !oneKey) {
      frame = Frame.UP_TO_PEERS;
    }
    List<Expression> arguments = new ArrayList<>(own);
    for (Frame.Bound bound : List.of(frame.start(), frame.end())) {
      Expression offset = Literals.of(RandomColumns.pick(random, 0, 1, 3, 25, 200));
      if (bound.hasOffset()) {
        arguments.add(offset);
      }
      if (bound.hasOffset() && frame.range()) {
        String sign = (bound == Frame.Bound.PRECEDING) == descending ? "+" : "-";
        arguments.add(table.column(KEY));
        arguments.add(new Functions().resolve(sign, List.of(table.column(KEY), offset)));
      }
    }
    AggregateCall.Options options =
        function == AggregateCall.Kind.GROUP_CONCAT
            ? new AggregateCall.Options(List.of(Literals.of(","), Literals.of(9999)), List.of())
            : AggregateCall.Options.NONE;
    return new WindowCall(function, arguments, frame, options, type);
  }

  /** Column 0 has each number below {@code rows} once, and column 1 is that number's remainder. */
  private void fillWithNumbers(int rows, int divisor) {
    table = new TestTable(folder, List.of(SqlType.BIGINT, SqlType.BIGINT));
    long[] numbers = LongStream.range(0, rows).map(row -> row * 7919 % rows).toArray();
    long[] rests = Arrays.stream(numbers).map(number -> number % divisor).toArray();
    table.addSegment(Batch.of(LongVector.of(numbers), LongVector.of(rests)));
  }

  /**
   * The least and the sum within {@code reach} rows of each number, among those of its remainder.
   */
  private Plan.Window wideFrames(int reach) {
    List<Expression> arguments = List.of(table.column(0), Literals.of(reach), Literals.of(reach));
    Frame frame = new Frame(false, Frame.Bound.PRECEDING, Frame.Bound.FOLLOWING);
    AggregateCall.Options none = AggregateCall.Options.NONE;
    return new Plan.Window(
        table.scan(),
        List.of(1),
        List.of(SortColumn.ascending(0)),
        List.of(
            new WindowCall(AggregateCall.Kind.MIN, arguments, frame, none, SqlType.BIGINT),
            new WindowCall(AggregateCall.Kind.SUM, arguments, frame, none, SUM)));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 5000})
  void partitionsAndFramesMayBeLargerThanTheMemory(int partitions) {
    int rows = 150_000;
    int reach = 40_000;
    fillWithNumbers(rows, partitions);
    long budget = partitions == 1 ? SMALL_BUDGET : LEAST_FOR_ALL_THREADS;
    TestTable.Result result = table.run(wideFrames(reach), true, budget);

    assertThat(result.rows()).hasSize(rows);
    assertThat(result.profileText()).contains("partitioned", "spilled_bytes");
    for (List<Value> row : result.rows()) {
      long number = ((Value.OfLong) row.getFirst()).value();
      long least = Math.max(number % partitions, number - (long) reach * partitions);
      long most =
          Math.min(rows - partitions + number % partitions, number + (long) reach * partitions);
      long sum = (least + most) * ((most - least) / partitions + 1) / 2;
      if (!row.subList(2, 4).equals(List.of(Value.of(least), Value.of(BigInteger.valueOf(sum))))) {
        throw new AssertionError(row + " should end in " + least + " and " + sum);
      }
    }
  }

  @Test
  void aWindowThatIsKilledBetweenPagesStopsAndLeavesNoFile() {
    fillWithNumbers(100_000, 1);
    try (QueryContext context = table.newContext(true, SMALL_BUDGET);
        ResultStream rows = table.start(wideFrames(10), context)) {
      assertThat(rows.next()).isNotNull();
      assertThat(table.spillDisk.files()).isNotEmpty();
      context.cancel();
      assertThatThrownBy(() -> rows.forEach(_ -> {}))
          .isInstanceOfSatisfying(
              SqlException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INTERRUPTED));
      assertThat(table.spillDisk.files()).isEmpty();
    }
  }

  @Test
  void oneGroupOfAnOrderedAggregateMayBeLargerThanTheMemory() {
    fillWithNumbers(100_000, 1);
    AggregateCall percentile =
        new AggregateCall(
            AggregateCall.Kind.PERCENTILE_DISC,
            List.of(table.column(0)),
            false,
            SqlType.BIGINT,
            new AggregateCall.Options(
                List.of(new Expression.Literal(Value.of(0.25), SqlType.DOUBLE)), List.of(false)));
    AggregateCall last =
        new AggregateCall(
            AggregateCall.Kind.GROUP_CONCAT,
            List.of(Coercions.text(table.column(0)), table.column(0)),
            false,
            TEXT,
            new AggregateCall.Options(List.of(Literals.of(","), Literals.of(11)), List.of(true)));
    Plan plan =
        new Plan.Aggregate(table.scan(), List.of(table.column(1)), List.of(percentile, last));
    TestTable.Result result = table.run(plan, true, 2 * SMALL_BUDGET);

    assertThat(result.rows())
        .containsExactly(List.of(Value.of(0), Value.of(24_999), Value.of("99999,99998")));
    assertThat(result.profileText()).contains("spilled_bytes");
  }
}
