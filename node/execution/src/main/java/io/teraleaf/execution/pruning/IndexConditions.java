package io.teraleaf.execution.pruning;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.IndexCondition;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.execution.compiler.ExpressionEngine;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.expression.CompileMode;
import io.teraleaf.execution.expression.EvaluationContext;
import io.teraleaf.execution.expression.Evaluator;
import io.teraleaf.execution.interpreter.Constant;
import io.teraleaf.execution.interpreter.Traits;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.PlanCodec;
import io.teraleaf.storage.index.RowCondition;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.segment.SegmentColumn;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Tests stored rows against the conditions of partial indexes. It goes by the same formula as the
 * proofs do, so the two cannot disagree. A subject that fails for a row counts as NULL there: no
 * write may fail for an index's sake.
 */
public final class IndexConditions implements RowCondition {
  private static final int MAX_CACHED = 4096;
  private static final ExpressionEngine ENGINE = new ExpressionEngine();
  private static final LoadingCache<IndexCondition, Formula> FORMULAS =
      Caffeine.newBuilder()
          .maximumSize(MAX_CACHED)
          .executor(Runnable::run)
          .build(IndexConditions::translate);

  private final Formula formula;
  private final EvaluationContext context;
  private final List<Integer> columns;
  private final Map<Object, Evaluator> evaluators = new HashMap<>();

  private IndexConditions(IndexCondition condition) {
    formula = formulaOf(condition);
    context = contextOf(condition);
    columns = PlanCodec.decode(condition.expression()).inputColumns();
  }

  /** A {@link RowCondition.Compiler}. */
  public static RowCondition compile(IndexCondition condition) {
    return new IndexConditions(condition);
  }

  /**
   * Fails if a constant of the condition does, or warns: that is a mistake, and would go unseen.
   */
  public static void check(IndexCondition condition) {
    EvaluationContext context = contextOf(condition);
    evaluateConstants(PlanCodec.decode(condition.expression()), context);
    for (Warnings.Entry warning : context.warnings().entries()) {
      throw new SqlException(warning.code(), warning.message());
    }
  }

  private static void evaluateConstants(Expression expression, EvaluationContext context) {
    if (Traits.isConstant(expression)) {
      Value _ = ENGINE.constant(expression, context);
    } else {
      expression.children().forEach(child -> evaluateConstants(child, context));
    }
  }

  static Formula formulaOf(IndexCondition condition) {
    return FORMULAS.get(condition);
  }

  private static Formula translate(IndexCondition condition) {
    EvaluationContext context = contextOf(condition);
    return new Formulas(context.bindings(), constant -> Constant.peek(constant, context))
        .whereTrue(PlanCodec.decode(condition.expression()));
  }

  private static EvaluationContext contextOf(IndexCondition condition) {
    return new EvaluationContext(
        new Bindings(
            List.of(),
            List.of(),
            0,
            condition.timeZone(),
            condition.dateOrder(),
            SqlMode.DEFAULT,
            null),
        new Warnings(),
        CompileMode.NEVER);
  }

  @Override
  public List<Integer> columns() {
    return columns;
  }

  @Override
  public Optional<Boolean> judge(Segment segment) {
    Function<Formula.Subject, Intervals> possible =
        subject ->
            subject.expression() instanceof Expression.ColumnRef column
                ? valuesOf(segment.column(column.index()))
                : Intervals.ALL;
    if (Solver.excludeEachOther(Formula.ALWAYS, formula, possible)) {
      return Optional.of(false);
    }
    return Solver.excludeEachOther(Formula.ALWAYS, formula.negated(), possible)
        ? Optional.of(true)
        : Optional.empty();
  }

  private static Intervals valuesOf(SegmentColumn column) {
    if (!column.hasBounds()) {
      return Intervals.ALL;
    }
    if (column.min().isNull()) {
      return Intervals.NULL;
    }
    Intervals values =
        Intervals.between(column.min(), true, column.max(), true, column.type().collation());
    return column.nullCount() == 0 ? values : values.or(Intervals.NULL);
  }

  @Override
  public BitSet test(Batch rows) {
    return test(formula, rows);
  }

  private BitSet test(Formula part, Batch rows) {
    BitSet met = new BitSet();
    switch (part) {
      case Formula.Test test -> {
        return test.values().select(evaluate(test.subject(), rows), rows.size());
      }
      case Formula.Any(List<Formula> terms) -> terms.forEach(term -> met.or(test(term, rows)));
      case Formula.All(List<Formula> terms) -> {
        met.set(0, rows.size());
        terms.forEach(term -> met.and(test(term, rows)));
      }
    }
    return met;
  }

  private ColumnVector evaluate(Formula.Subject subject, Batch rows) {
    Expression expression = subject.expression();
    if (expression instanceof Expression.ColumnRef column) {
      return rows.column(columns.indexOf(column.index()));
    }
    Evaluator evaluator =
        evaluators.computeIfAbsent(
            subject.key(),
            _ ->
                ENGINE.prepare(
                    expression.mapColumns(column ->
                        new Expression.ColumnRef(columns.indexOf(column.index()), column.type())),
                    context));
    try {
      return evaluator.evaluate(rows);
    } catch (SqlException _) {
      VectorBuilder values = new VectorBuilder(expression.type().layout(), rows.size());
      if (rows.size() == 1) {
        values.appendNull();
      } else {
        int half = rows.size() / 2;
        values.appendRange(evaluate(subject, rows.slice(0, half)), 0, half);
        values.appendRange(
            evaluate(subject, rows.slice(half, rows.size() - half)), 0, rows.size() - half);
      }
      return values.build();
    }
  }
}
