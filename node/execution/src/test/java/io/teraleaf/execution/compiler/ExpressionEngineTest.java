package io.teraleaf.execution.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.expression.CompileMode;
import io.teraleaf.execution.expression.EvaluationContext;
import io.teraleaf.execution.expression.Evaluator;
import io.teraleaf.execution.function.Functions;
import io.teraleaf.execution.function.call.Literals;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.And;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.Expression.Parameter;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionEngineTest {
  private static final Expression NUMBER = new ColumnRef(0, SqlType.BIGINT);

  private final ExpressionEngine engine = new ExpressionEngine(Runnable::run);

  @ParameterizedTest
  @ValueSource(longs = {1000, 2000})
  void compiledAgreesWithInterpreted(long firstSeed) {
    int compiled = 0;
    for (long seed = firstSeed; seed < firstSeed + 400; seed++) {
      RandomExpressions random = new RandomExpressions(seed);
      Expression expression = random.expression(2 + (int) (seed % 2));
      for (int kind = 0; kind < 8; kind++) {
        Batch batch = random.batch(kind % 2 == 1, kind >= 4);
        EvaluationContext fast = context(CompileMode.ALWAYS, random.parameters());
        EvaluationContext slow = context(CompileMode.NEVER, random.parameters());
        Evaluator evaluator = engine.prepare(expression, fast);
        assertThat(outcome(evaluator, batch, fast))
            .as("seed %s: %s", seed, expression)
            .isEqualTo(outcome(engine.prepare(expression, slow), batch, slow));
        compiled += evaluator.isCompiled() ? 1 : 0;
      }
    }
    assertThat(compiled).isGreaterThan(1200);
  }

  @Test
  void aShapeHeatsUpAcrossStatementsAndSwitchesMidQuery() {
    Expression expression = call("+", call("*", NUMBER, NUMBER), new Parameter(0, SqlType.BIGINT));
    Batch half =
        Batch.of(ColumnVector.repeat(Layout.LONG, Value.of(3), (int) LoopCache.HOT_ROWS / 2));
    Batch one = Batch.of(LongVector.of(4));
    Evaluator first = engine.prepare(expression, context(CompileMode.AUTO, List.of(Value.of(1))));
    assertThat(first.evaluate(half).get(0)).isEqualTo(Value.of(10));
    Evaluator second = engine.prepare(expression, context(CompileMode.AUTO, List.of(Value.of(2))));
    assertThat(second.evaluate(one).get(0)).isEqualTo(Value.of(18));
    assertThat(second.isCompiled()).isFalse();

    assertThat(second.evaluate(half).get(0)).isEqualTo(Value.of(11));
    assertThat(first.evaluate(one).get(0)).isEqualTo(Value.of(17));
    assertThat(List.of(first.isCompiled(), second.isCompiled())).containsOnly(true);
    assertThat(engine.compiledCount()).isEqualTo(1);
  }

  @Test
  void anExpressionTooLargeForOneLoopIsCompiledInParts() {
    Expression sum = NUMBER;
    for (int i = 0; i < 3 * Fusion.MAX_NODES; i++) {
      sum = call("+", sum, NUMBER);
    }
    Evaluator evaluator = engine.prepare(sum, context(CompileMode.ALWAYS, List.of()));
    assertThat(evaluator.evaluate(Batch.of(LongVector.of(1))).get(0))
        .isEqualTo(Value.of(3 * Fusion.MAX_NODES + 1));
    assertThat(evaluator.isCompiled()).isTrue();
  }

  @ParameterizedTest
  @EnumSource(names = {"ALWAYS", "NEVER"})
  void rowsThatSkipABranchRaiseNothingInIt(CompileMode mode) {
    Expression isSmall = Coercions.compare(ComparisonOperator.LESS, NUMBER, Literals.of(10));
    Expression overflowingConstant = call("+", Literals.of(Long.MAX_VALUE), Literals.of(1));
    Batch batch = Batch.of(LongVector.of(3, Long.MAX_VALUE));
    EvaluationContext context = context(mode, List.of());
    Function<Expression, List<Value>> run =
        expression -> values(engine.prepare(expression, context).evaluate(batch));

    assertThat(run.apply(call("if", isSmall, call("*", NUMBER, NUMBER), Literals.of(0))))
        .containsExactly(Value.of(9), Value.of(0));
    assertThat(run.apply(new And(List.of(isSmall, Coercions.condition(call("exp", NUMBER))))))
        .containsExactly(Value.of(1), Value.of(0));
    assertThat(run.apply(call("coalesce", call("abs", NUMBER), overflowingConstant)))
        .containsExactly(Value.of(3), Value.of(Long.MAX_VALUE));
    assertThat(context.warnings().count()).isZero();
  }

  @Test
  void aConstantWarnsOnceForAllThreads() {
    EvaluationContext context = context(CompileMode.AUTO, List.of());
    Expression expression = call("+", NUMBER, Literals.of("1x"));
    for (int thread = 0; thread < 3; thread++) {
      assertThat(engine.prepare(expression, context).evaluate(Batch.of(LongVector.of(1, 2))).get(1))
          .isEqualTo(Value.of(3.0));
    }
    assertThat(context.warnings().count()).isEqualTo(1);
  }

  @Test
  void randomNumbersDifferBetweenRowsAndThreads() {
    EvaluationContext context = context(CompileMode.ALWAYS, List.of());
    Expression expression =
        call("+", call("*", call("rand"), Literals.of(2)), call("rand", Literals.of(5)));
    Batch rows = new Batch(List.of(), 50);
    assertThat(
            Stream.generate(() -> values(engine.prepare(expression, context).evaluate(rows)))
                .limit(2)
                .flatMap(List::stream))
        .hasSize(100)
        .doesNotHaveDuplicates();
  }

  @Test
  void theVectorsOfAVeryWideCallAreCharged() {
    MemoryBudget memory = MemoryBudget.root("the query", 8 << 20);
    EvaluationContext context =
        new EvaluationContext(
            bindings(List.of()), new Warnings(), CompileMode.AUTO, memory, () -> false);
    Expression wide =
        new Functions().resolve("greatest", Collections.nCopies(1000, call("abs", NUMBER)));
    Batch rows = Batch.of(LongVector.of(new long[Batch.TARGET_ROWS]));
    assertThatThrownBy(() -> engine.prepare(wide, context).evaluate(rows))
        .hasMessageContaining("Memory limit");
  }

  @Test
  void longStringsAreChargedAndGivenBack() {
    MemoryBudget memory = MemoryBudget.root("the query", 8 << 20);
    EvaluationContext context =
        new EvaluationContext(
            bindings(List.of()), new Warnings(), CompileMode.AUTO, memory, () -> false);
    Evaluator evaluator =
        engine.prepare(call("length", call("repeat", Literals.of("ab"), NUMBER)), context);
    for (int batch = 0; batch < 4; batch++) {
      assertThat(values(evaluator.evaluate(Batch.of(LongVector.of(1 << 19, Long.MAX_VALUE)))))
          .containsExactly(Value.of(1 << 20), Value.NULL);
    }
    assertThat(context.warnings().entries())
        .extracting(Warnings.Entry::code)
        .containsOnly(ErrorCode.RESULT_TOO_LARGE);
    Batch many = Batch.of(ColumnVector.repeat(Layout.LONG, Value.of(1 << 19), Batch.TARGET_ROWS));
    assertThatThrownBy(() -> evaluator.evaluate(many))
        .hasMessageContaining("Memory limit of 8388608 bytes for the query");
  }

  /**
   * Which of several errors comes first depends on the order of evaluation, so only its code
   * counts.
   */
  private static Object outcome(Evaluator evaluator, Batch batch, EvaluationContext context) {
    try {
      List<Value> values = values(evaluator.evaluate(batch));
      return List.of(
          values,
          context.warnings().entries().stream().map(Warnings.Entry::message).sorted().toList());
    } catch (SqlException e) {
      return e.code();
    }
  }

  private static List<Value> values(ColumnVector vector) {
    return IntStream.range(0, vector.size()).mapToObj(vector::get).toList();
  }

  private static Expression call(String name, Expression... arguments) {
    return new Functions().resolve(name, List.of(arguments));
  }

  private static EvaluationContext context(CompileMode mode, List<Value> parameters) {
    return new EvaluationContext(bindings(parameters), new Warnings(), mode);
  }

  private static Bindings bindings(List<Value> parameters) {
    return new Bindings(parameters, List.of(), 0, "UTC");
  }
}
