package io.teraleaf.execution.pruning;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.IndexCondition;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.execution.TestResources;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.expression.CompileMode;
import io.teraleaf.execution.query.ExecutionOptions;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.PlanCodec;
import io.teraleaf.storage.index.RowCondition;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The prover and the row test against brute force: every row of a small world, NULLs included. */
class ImplicationTest {
  private static final SqlType TYPE = SqlType.BIGINT;
  private static final int COLUMNS = 3;

  /** Constants are from 0 to 4, so -1 and 5 stand for all values beyond them. */
  private static final int CONSTANTS = 5;

  private static final TableSchema TABLE =
      new TableSchema(
          1,
          "d",
          "t",
          List.of(
              ColumnSchema.of("a", TYPE),
              ColumnSchema.of("b", TYPE),
              new ColumnSchema("c", TYPE, false, new ColumnDefault.None(), "")),
          List.of(),
          List.of(),
          "");
  private static final Batch WORLD = world();

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void provesJustWhatHoldsForEveryRow(long seed) {
    Random random = new Random(seed);
    int proven = 0;
    for (int pair = 0; pair < 3000; pair++) {
      List<Value> parameters = new ArrayList<>();
      Expression index = condition(random, 2, null);
      List<Expression> query =
          List.of(condition(random, 2, parameters), condition(random, 1, parameters));
      try (QueryContext context = contextOf(parameters)) {
        BitSet inside = rowsWhere(index, context);
        BitSet wanted = rowsWhere(new Expression.And(query), context);
        IndexCondition condition =
            new IndexCondition("", PlanCodec.encode(index), "SYSTEM", DateOrder.NONE);
        Implication implication = new Implication(TABLE, query, context);
        String description = query + " with " + parameters + " and " + index;

        assertThat(implication.staysInside(condition))
            .as("%s", description)
            .isEqualTo(contains(inside, wanted));
        assertThat(implication.staysOutside(condition))
            .as("%s", description)
            .isEqualTo(!inside.intersects(wanted));
        assertThat(implication.metInside(condition))
            .as("%s", description)
            .isEqualTo(
                query.stream().filter(term -> contains(rowsWhere(term, context), inside)).toList());
        RowCondition rule = IndexConditions.compile(condition);
        assertThat(rule.test(WORLD.select(rule.columns()))).as("%s", index).isEqualTo(inside);
        proven +=
            !wanted.isEmpty() && inside.cardinality() < WORLD.size() && contains(inside, wanted)
                ? 1
                : 0;
      }
    }
    assertThat(proven).isGreaterThan(100);
  }

  @Test
  void givesUpOnAQuestionThatIsTooHard() {
    Random random = new Random(1);
    List<ColumnSchema> columns =
        IntStream.range(0, 200).mapToObj(column -> ColumnSchema.of("c" + column, TYPE)).toList();
    // No eleven pigeons have ten holes to themselves, but only trying them all shows it.
    List<Expression> pigeons = new ArrayList<>();
    for (int pigeon = 0; pigeon < 11; pigeon++) {
      int first = pigeon * 10;
      pigeons.add(
          new Expression.Or(
              IntStream.range(first, first + 10).mapToObj(ImplicationTest::isNull).toList()));
      for (int seat = first; seat < first + 10; seat++) {
        for (int other = seat % 10; other < first; other += 10) {
          pigeons.add(new Expression.Not(new Expression.And(List.of(isNull(seat), isNull(other)))));
        }
      }
    }
    Collections.shuffle(pigeons, random);
    try (QueryContext context = contextOf(List.of())) {
      TableSchema wide = new TableSchema(1, "d", "t", columns, List.of(), List.of(), "");
      IndexCondition condition =
          new IndexCondition("", PlanCodec.encode(isNull(199)), "SYSTEM", DateOrder.NONE);
      assertThat(new Implication(wide, pigeons, context).staysInside(condition)).isFalse();
    }
  }

  private static Expression isNull(int column) {
    return new Expression.IsNull(new Expression.ColumnRef(column, TYPE));
  }

  /** With a list of parameters, half of the constants go there. */
  private static Expression condition(Random random, int depth, List<Value> parameters) {
    Expression column = new Expression.ColumnRef(random.nextInt(COLUMNS), TYPE);
    Supplier<Expression> constant =
        () -> {
          Value value = random.nextInt(12) == 0 ? Value.NULL : Value.of(random.nextInt(CONSTANTS));
          if (parameters == null || random.nextBoolean()) {
            return new Expression.Literal(value, TYPE);
          }
          parameters.add(value);
          return new Expression.Parameter(parameters.size() - 1, TYPE);
        };
    Supplier<Expression> inner = () -> condition(random, depth - 1, parameters);
    ComparisonOperator operator = RandomColumns.pick(random, ComparisonOperator.values());
    return switch (random.nextInt(depth == 0 ? 5 : 11)) {
      case 0, 1 -> new Expression.Comparison(operator, column, constant.get());
      case 2 -> new Expression.Comparison(operator, constant.get(), column);
      case 3 -> new Expression.IsNull(column);
      case 4 ->
          new Expression.InList(
              column, Stream.generate(constant).limit(random.nextInt(1, 4)).toList());
      case 5, 6 -> new Expression.And(Stream.generate(inner).limit(2).toList());
      case 7, 8 -> new Expression.Or(Stream.generate(inner).limit(random.nextInt(2, 4)).toList());
      case 9 -> new Expression.Not(inner.get());
      default ->
          new Expression.Comparison(
              ComparisonOperator.NULL_SAFE_EQUAL,
              new Expression.Not(inner.get()),
              new Expression.Literal(Value.of(random.nextInt(2)), TYPE));
    };
  }

  private static Batch world() {
    List<Value> numbers = LongStream.rangeClosed(-1, CONSTANTS).<Value>mapToObj(Value::of).toList();
    List<Value> nullable = Stream.concat(numbers.stream(), Stream.of(Value.NULL)).toList();
    BatchBuilder rows = new BatchBuilder(TABLE.types(), 0);
    nullable.forEach(
        a -> nullable.forEach(b -> numbers.forEach(c -> rows.appendRow(List.of(a, b, c)))));
    return rows.build();
  }

  private static BitSet rowsWhere(Expression condition, QueryContext context) {
    ColumnVector truth = context.prepare(condition).evaluate(WORLD);
    BitSet rows = new BitSet();
    IntStream.range(0, WORLD.size())
        .filter(row -> truth.get(row).equals(Value.of(1)))
        .forEach(rows::set);
    return rows;
  }

  private static boolean contains(BitSet all, BitSet some) {
    return some.stream().allMatch(all::get);
  }

  private static QueryContext contextOf(List<Value> parameters) {
    return new QueryContext(
        TestResources.node(),
        new Bindings(parameters, List.of(), 0, "SYSTEM"),
        new ExecutionOptions(true, CompileMode.NEVER, 1 << 26, false),
        new Warnings(),
        MemoryBudget.root("test", 1 << 26));
  }
}
