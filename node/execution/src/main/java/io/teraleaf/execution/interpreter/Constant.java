package io.teraleaf.execution.interpreter;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.expression.EvaluationContext;
import io.teraleaf.execution.function.call.Workspace;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.expression.Expression.Parameter;
import io.teraleaf.sql.expression.Expression.ScalarSubquery;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A constant expression, computed once for a statement. Its error or warnings are held back until a
 * row needs the value.
 */
public final class Constant {
  private final Value value;
  private final @Nullable SqlException failure;
  private final List<Warnings.Entry> warnings;
  private final AtomicBoolean reported = new AtomicBoolean();

  private Constant(Value value, @Nullable SqlException failure, List<Warnings.Entry> warnings) {
    this.value = value;
    this.failure = failure;
    this.warnings = warnings;
  }

  /** The value for a row that needs it: this raises its error, and its warnings the first time. */
  public static Value use(Expression expression, EvaluationContext context) {
    if (isGiven(expression)) {
      return given(expression, context);
    }
    Constant constant = of(expression, context);
    if (constant.failure != null) {
      throw constant.failure;
    }
    if (!constant.reported.getAndSet(true)) {
      constant.warnings.forEach(context.warnings()::add);
    }
    return constant.value;
  }

  /** The value, unless computing it fails or warns. */
  public static Optional<Value> peek(Expression expression, EvaluationContext context) {
    if (expression instanceof Literal || expression instanceof Parameter) {
      return Optional.of(given(expression, context));
    }
    Constant constant = of(expression, context);
    return constant.failure == null && constant.warnings.isEmpty()
        ? Optional.of(constant.value)
        : Optional.empty();
  }

  /** Whether the value is there to be read rather than computed. */
  static boolean isGiven(Expression expression) {
    return expression instanceof Literal
        || expression instanceof Parameter
        || expression instanceof ScalarSubquery;
  }

  static Value given(Expression expression, EvaluationContext context) {
    return switch (expression) {
      case Literal literal -> literal.value();
      case Parameter parameter -> context.bindings().parameters().get(parameter.index());
      case ScalarSubquery subquery ->
          onlyValue(context.bindings().subqueries().get(subquery.index()));
      default -> throw new IllegalArgumentException(expression + " must be computed");
    };
  }

  private static Value onlyValue(ColumnVector values) {
    if (values.size() > 1) {
      throw new SqlException(
          ErrorCode.SUBQUERY_RETURNS_MANY_ROWS, "Subquery returns more than 1 row");
    }
    return values.size() == 0 ? Value.NULL : values.get(0);
  }

  private static Constant of(Expression expression, EvaluationContext context) {
    return context.shared(expression, Constant.class, () -> compute(expression, context));
  }

  private static Constant compute(Expression expression, EvaluationContext context) {
    Warnings held = new Warnings();
    Workspace workspace = new Workspace(context, held);
    try {
      Value value = Interpreter.evaluateOnce(expression, workspace);
      if (value instanceof Value.OfBytes(byte[] bytes)) {
        context.memory().reserve(bytes.length);
      }
      return new Constant(value, null, held.entries());
    } catch (SqlException e) {
      return new Constant(Value.NULL, e, List.of());
    } finally {
      workspace.releaseBatch();
    }
  }
}
