package io.teraleaf.execution;

import static io.teraleaf.execution.SlowAggregate.ascending;
import static io.teraleaf.execution.SlowAggregate.assertSame;
import static io.teraleaf.execution.SlowAggregate.order;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.AggregateCall.Kind;
import io.teraleaf.sql.plan.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Filters, seeks, aggregates and top-N on every encoding and with deleted rows, against plain loops
 * over boxed rows.
 */
class RandomScanTest {
  private static final List<SqlType> TYPES = RandomColumns.TYPES;
  private static final Set<String> KERNELS_MET = new TreeSet<>();

  private record Condition(Expression expression, Predicate<List<Value>> model) {}

  @TempDir Path folder;

  @Test
  void answersAsPlainLoopsDo() throws IOException {
    for (int seed = 0; seed < 24; seed++) {
      Random random = new Random(Hashes.mix(seed));
      try (TestTable table =
          new TestTable(Files.createDirectory(folder.resolve("s" + seed)), schema(random))) {
        Batch first =
            RandomColumns.batch(random, TYPES, RandomColumns.pick(random, 70, 2048, 6500));
        // The same rows twice, so that two segments share their dictionaries.
        table.addSegment(first, deletions(random));
        table.addSegment(first, deletions(random));
        table.addSegment(
            RandomColumns.batch(random, TYPES, seed == 0 ? 40_000 : 3000), deletions(random));
        table.addBuffered(
            RandomColumns.batch(random, TYPES, seed % 8 == 1 ? 4200 : 100), deletions(random));
        checkExtremes(table, "seed " + seed);
        for (int query = 0; query < 14; query++) {
          check(random, table, "seed " + seed + ", query " + query);
        }
      }
    }
    assertThat(KERNELS_MET)
        .contains(
            "metadata",
            "count",
            "count-by-code",
            "count-by-run",
            "aggregate-by-code",
            "hash-aggregate",
            "filter-runs",
            "filter-code-range",
            "filter-code-set",
            "filter-value-range",
            "filter-compare",
            "filter-expression",
            "subtract-deleted");
  }

  private static TableSchema schema(Random random) {
    IntSupplier column = () -> random.nextInt(TYPES.size());
    return random.nextBoolean()
        ? TestTable.schema(TYPES, List.of(), List.of(), List.of())
        : TestTable.schema(
            TYPES,
            List.of(column.getAsInt()),
            List.of(new SortColumn(column.getAsInt(), random.nextBoolean())),
            List.of(
                TestTable.index(1, false, column.getAsInt()),
                TestTable.index(2, true, column.getAsInt())));
  }

  private static IntPredicate deletions(Random random) {
    double share = RandomColumns.pick(random, 0.0, 0.0, 0.01, 0.01, 0.1, 0.6, 0.99);
    int leading = RandomColumns.pick(random, 0, 0, 0, 30, 2500);
    return row -> row < leading || random.nextDouble() < share;
  }

  /** Footers answer these, if the rows that hold the bounds are still there. */
  private static void checkExtremes(TestTable table, String place) {
    for (int column = 0; column < TYPES.size(); column++) {
      for (Kind kind : List.of(Kind.MIN, Kind.MAX, Kind.COUNT)) {
        SqlType type = kind == Kind.COUNT ? SqlType.BIGINT : TYPES.get(column);
        AggregateCall call = new AggregateCall(kind, List.of(table.column(column)), false, type);
        assertSame(
            run(table, new Plan.Aggregate(table.scan(), List.of(), List.of(call)), true),
            List.of(List.of(SlowAggregate.aggregate(call, table.rows))),
            ascending(List.of(type)),
            place + ": " + call);
      }
    }
  }

  private static void checkRowIds(
      TestTable table, Plan.Scan scan, List<Condition> conditions, String place) {
    List<List<Value>> expected =
        IntStream.range(0, table.rows.size())
            .filter(row -> conditions.stream().allMatch(one -> one.model.test(table.rows.get(row))))
            .mapToObj(row -> List.of(table.rowIds.get(row), table.rows.get(row).get(5)))
            .toList();
    Plan plan = new Plan.Scan(scan.table(), List.of(RowIds.COLUMN, 5), scan.conditions());
    assertThat(run(table, plan, true).equals(expected)).as(place + ": " + conditions).isTrue();
  }

  private static void check(Random random, TestTable table, String place) {
    List<Condition> conditions =
        Stream.generate(() -> condition(random, table)).limit(random.nextInt(3)).toList();
    Plan.Scan scan =
        table.scan(conditions.stream().map(Condition::expression).toArray(Expression[]::new));
    List<List<Value>> passing =
        table.rows.stream()
            .filter(row -> conditions.stream().allMatch(condition -> condition.model.test(row)))
            .toList();
    switch (random.nextInt(7)) {
      case 0 ->
          assertThat(run(table, scan, random.nextBoolean()).equals(passing))
              .as(place + ": " + conditions)
              .isTrue();
      case 1 -> checkTopN(random, table, scan, passing, place);
      case 2 -> checkRowIds(table, scan, conditions, place);
      default -> checkAggregate(random, table, scan, passing, place);
    }
  }

  private static List<List<Value>> run(TestTable table, Plan plan, boolean simd) {
    TestTable.Result result = table.run(plan, simd);
    for (OperatorProfile operator :
        Stream.concat(Stream.of(result.profile()), result.profile().inputs().stream()).toList()) {
      operator
          .labels()
          .getOrDefault("kernels", new TreeSet<>())
          .forEach(kernel -> KERNELS_MET.add(kernel.replaceAll("/.*", "")));
    }
    return result.rows();
  }

  private static Condition condition(Random random, TestTable table) {
    int column = random.nextInt(TYPES.size());
    Expression operand = table.column(column);
    Supplier<Condition> comparison =
        () -> {
          Value bound = table.rows.get(random.nextInt(table.rows.size())).get(column);
          ComparisonOperator operator = RandomColumns.pick(random, ComparisonOperator.values());
          return new Condition(
              new Expression.Comparison(
                  operator, operand, new Expression.Literal(bound, operand.type())),
              row -> {
                Value value = row.get(column);
                boolean comparable =
                    operator == ComparisonOperator.NULL_SAFE_EQUAL
                        || !(value.isNull() || bound.isNull());
                return comparable
                    && operator.holds(Value.compare(value, bound, operand.type().collation()));
              });
        };
    return switch (random.nextInt(8)) {
      case 0 -> new Condition(new Expression.IsNull(operand), row -> row.get(column).isNull());
      case 1 ->
          new Condition(
              new Expression.Not(new Expression.IsNull(operand)), row -> !row.get(column).isNull());
      case 2, 3 -> {
        Condition left = comparison.get();
        Condition right = random.nextBoolean() ? comparison.get() : condition(random, table);
        yield new Condition(
            new Expression.Or(List.of(left.expression, right.expression)),
            left.model.or(right.model));
      }
      default -> comparison.get();
    };
  }

  private static void checkTopN(
      Random random, TestTable table, Plan.Scan scan, List<List<Value>> passing, String place) {
    List<SortColumn> keys =
        Stream.generate(() -> new SortColumn(random.nextInt(TYPES.size()), random.nextBoolean()))
            .limit(2)
            .toList();
    int limit = RandomColumns.pick(random, 1, 10, 3000);
    Comparator<List<Value>> order = order(keys, TYPES);
    List<List<Value>> expected = passing.stream().sorted(order).limit(limit).toList();
    assertSame(run(table, new Plan.TopN(scan, keys, limit), true), expected, order, place);
  }

  private static void checkAggregate(
      Random random, TestTable table, Plan.Scan scan, List<List<Value>> passing, String place) {
    List<Integer> keys =
        random.ints(RandomColumns.pick(random, 0, 1, 1, 2), 0, TYPES.size()).boxed().toList();
    List<AggregateCall> calls =
        new ArrayList<>(List.of(new AggregateCall(Kind.COUNT, List.of(), false, SqlType.BIGINT)));
    for (int more = RandomColumns.pick(random, 0, 1, 4); more > 0; more--) {
      Expression argument = table.column(random.nextInt(TYPES.size()));
      calls.add(SlowAggregate.randomCall(random, argument, random.nextInt(20) == 0));
    }
    Plan.Aggregate plan =
        new Plan.Aggregate(scan, keys.stream().<Expression>map(table::column).toList(), calls);
    List<List<Value>> expected = SlowAggregate.of(plan, passing);
    Comparator<List<Value>> order = ascending(plan.types());
    for (boolean simd : List.of(true, false)) {
      assertSame(
          run(table, plan, simd).stream().sorted(order).toList(),
          expected,
          order,
          place + ": " + calls);
    }
  }
}
