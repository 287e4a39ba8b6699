package io.teraleaf.execution.load;

import io.teraleaf.core.convert.RejectedValue;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.expression.EvaluationContext;
import io.teraleaf.execution.expression.Evaluator;
import io.teraleaf.sql.expression.Expression;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Computes values that will be stored. What would be a warning in a query, such as a division by
 * zero, is an error here in strict mode, and names its row. For one thread.
 */
public final class StrictEvaluator {
  /** Where evaluators come from. */
  public interface Engine extends BiFunction<Expression, EvaluationContext, Evaluator> {}

  private final Engine engine;
  private final Expression expression;
  private final String column;
  private final EvaluationContext statement;
  private Warnings warnings = new Warnings();
  private @Nullable Evaluator evaluator;

  public StrictEvaluator(
      Engine engine, Expression expression, String column, EvaluationContext statement) {
    this.engine = engine;
    this.expression = expression;
    this.column = column;
    this.statement = statement;
  }

  /** In strict mode, fails with the first of these warnings that is more than a note. */
  public static void failOnWarning(Warnings warnings, SqlMode mode) {
    if (!mode.isStrict() || warnings.count() == 0) {
      return;
    }
    for (Warnings.Entry entry : warnings.entries()) {
      if (entry.level() != Warnings.Level.NOTE) {
        throw new SqlException(entry.code(), entry.message());
      }
    }
  }

  /** The value of a literal or a parameter, which needs no evaluator; otherwise null. */
  public static @Nullable Value givenValue(Expression expression, Bindings bindings) {
    return switch (expression) {
      case Expression.Literal literal -> literal.value();
      case Expression.Parameter parameter -> bindings.parameters().get(parameter.index());
      default -> null;
    };
  }

  /**
   * A value for each row.
   *
   * @throws RejectedValue for the first row that fails
   */
  public ColumnVector evaluate(Batch rows) {
    Value given = givenValue(expression, statement.bindings());
    if (given != null) {
      return ColumnVector.repeat(expression.type().layout(), given, rows.size());
    }
    try {
      return attempt(rows);
    } catch (SqlException failure) {
      throw locate(rows, failure);
    }
  }

  private ColumnVector attempt(Batch rows) {
    Evaluator current = evaluator;
    if (current == null) {
      // Warnings of its own, so that one thread's warning cannot fail another thread's row.
      warnings = statement.bindings().mode().isStrict() ? new Warnings() : statement.warnings();
      current = engine.apply(expression, statement.withWarnings(warnings));
    }
    evaluator = null;
    ColumnVector values = current.evaluate(rows);
    failOnWarning(warnings, statement.bindings().mode());
    evaluator = current;
    return values;
  }

  /** Evaluation names no row, so this halves its way to the shortest run that fails. */
  private RejectedValue locate(Batch rows, SqlException failure) {
    SqlException first = failure;
    int good = 0;
    int bad = rows.size();
    while (bad - good > 1) {
      int middle = (good + bad) >>> 1;
      try {
        attempt(rows.slice(0, middle));
        good = middle;
      } catch (SqlException earlier) {
        first = earlier;
        bad = middle;
      }
    }
    return new RejectedValue(
        first.code(), first.getMessage() + " for column '" + column + "'", column, good);
  }
}
