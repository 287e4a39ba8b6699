package io.teraleaf.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.execution.function.Functions;
import io.teraleaf.execution.function.exact.Narrow;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.AggregateCall.Kind;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sums computed on codes without checks, against the same sums of checked, projected values. */
class SumsOfExpressionsTest {
  private static final int ROWS = 5000;
  private static final List<SqlType> TYPES =
      List.of(
          SqlType.BIGINT,
          SqlType.BIGINT,
          SqlType.BIGINT_UNSIGNED,
          SqlType.decimal(18, 2),
          SqlType.decimal(40, 17));

  private final Functions functions = new Functions();

  @TempDir Path folder;

  @Test
  void giveTheSameSumsAndTheSameErrors() throws IOException {
    int unchecked = 0;
    int failed = 0;
    for (int seed = 0; seed < 8; seed++) {
      Random random = new Random(Hashes.mix(seed));
      try (TestTable table =
          new TestTable(Files.createDirectory(folder.resolve("s" + seed)), TYPES)) {
        table.addSegment(rows(random));
        table.addSegment(rows(random), row -> row % 7 == 0);
        for (int query = 0; query < 50; query++) {
          Plan.Aggregate plan = sums(random, table);
          List<Expression> copies = Plans.columnsOf(plan.input());
          Plan twin =
              new Plan.Aggregate(new Plan.Project(plan.input(), copies), plan.keys(), plan.calls());
          TestTable.Result expected;
          try {
            expected = table.run(twin, true);
          } catch (SqlException e) {
            failed++;
            assertThatThrownBy(() -> table.run(plan, true))
                .as("seed " + seed + ": " + plan.calls())
                .isInstanceOfSatisfying(
                    SqlException.class, same -> assertThat(same.code()).isEqualTo(e.code()));
            continue;
          }
          TestTable.Result actual = table.run(plan, random.nextBoolean());
          assertThat(actual.rows())
              .as("seed " + seed + ": " + plan.calls())
              .containsExactlyInAnyOrderElementsOf(expected.rows());
          assertThat(expected.profileText()).doesNotContain("sum-unchecked");
          unchecked += actual.profileText().contains("sum-unchecked") ? 1 : 0;
        }
      }
    }
    assertThat(unchecked).isGreaterThan(100);
    assertThat(failed).isGreaterThan(10);
  }

  /** The first column is the key. The others take every encoding of integers. */
  private static Batch rows(Random random) {
    List<ColumnVector> columns = new ArrayList<>();
    int runLength = RandomColumns.pick(random, 1, 2500);
    columns.add(LongVector.of(LongStream.range(0, ROWS).map(row -> row / runLength % 3).toArray()));
    for (SqlType type : TYPES.subList(1, TYPES.size())) {
      long span = RandomColumns.pick(random, 1L, 10L, 1000L, 1L << 20, 1L << 33, 1L << 50);
      long least = type.unsigned() ? 0 : RandomColumns.pick(random, 0L, 7L, -span / 2, -span);
      long[] choices =
          random.longs(RandomColumns.pick(random, 5, ROWS), least, least + span).toArray();
      long[] values =
          random.ints(ROWS, 0, choices.length).mapToLong(index -> choices[index]).toArray();
      boolean[] nulls = random.nextInt(8) == 0 ? new boolean[ROWS] : null;
      if (nulls != null) {
        nulls[random.nextInt(ROWS)] = true;
      }
      columns.add(Narrow.inLayout(new LongVector(values, nulls, ROWS), type.layout()));
    }
    return new Batch(columns, ROWS);
  }

  private Plan.Aggregate sums(Random random, TestTable table) {
    List<AggregateCall> calls = new ArrayList<>();
    for (int more = random.nextInt(1, 4); more > 0; more--) {
      List<Expression> argument = List.of(expression(random, table, random.nextInt(3)));
      calls.add(
          new AggregateCall(
              Kind.SUM, argument, false, SqlType.decimal(65, argument.getFirst().type().scale())));
      calls.add(new AggregateCall(Kind.COUNT, argument, false, SqlType.BIGINT));
    }
    return new Plan.Aggregate(
        random.nextBoolean() ? table.scan() : table.scan(condition(random, table)),
        random.nextBoolean() ? List.of() : List.of(table.column(0)),
        calls);
  }

  private Expression expression(Random random, TestTable table, int depth) {
    if (depth == 0) {
      return random.nextInt(4) == 0 ? constant(random) : table.column(random.nextInt(TYPES.size()));
    }
    Expression left = expression(random, table, depth - 1);
    Expression right = expression(random, table, random.nextInt(depth));
    if (random.nextInt(4) > 0) {
      return functions.resolve(
          RandomColumns.pick(random, "+", "-", "*", "*"), List.of(left, right));
    }
    Expression both =
        new Expression.And(List.of(condition(random, table), condition(random, table)));
    return Coercions.caseOf(
        List.of(
            new Expression.When(both, left), new Expression.When(condition(random, table), right)),
        constant(random));
  }

  private static Expression condition(Random random, TestTable table) {
    return Coercions.compare(
        RandomColumns.pick(random, ComparisonOperator.LESS, ComparisonOperator.NOT_EQUAL),
        table.column(RandomColumns.pick(random, 0, 0, 1)),
        new Expression.Literal(Value.of(random.nextInt(3)), SqlType.BIGINT));
  }

  private static Expression constant(Random random) {
    return new Expression.Literal(
        Value.of(RandomColumns.pick(random, 0L, 1L, -3L, 100L, 1L << 40, Long.MIN_VALUE)),
        SqlType.BIGINT);
  }
}
