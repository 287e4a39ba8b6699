package io.teraleaf.execution.interpreter;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.execution.function.Conditionals;
import io.teraleaf.execution.function.cast.Casts;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.Expression.Cast;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.Expression.ScalarSubquery;

/** What can be told about an expression without running it. */
public final class Traits {
  private Traits() {}

  /** As {@link Expression#isConstant}, but it stops at the first column, for use at every level. */
  public static boolean isConstant(Expression expression) {
    if (expression instanceof ColumnRef
        || (expression instanceof Call call && !call.deterministic())) {
      return false;
    }
    for (Expression child : expression.children()) {
      if (!isConstant(child)) {
        return false;
      }
    }
    return true;
  }

  /** Whether it never fails or warns, so that it may be computed for rows that do not need it. */
  public static boolean isHarmless(Expression expression) {
    boolean itself =
        switch (expression) {
          case Call call -> call.function().equals(Conditionals.COALESCE);
          case Cast(Expression operand, SqlType type) -> Casts.isHarmless(operand.type(), type);
          case ScalarSubquery _ -> false;
          default -> true;
        };
    if (!itself) {
      return false;
    }
    for (Expression child : expression.children()) {
      if (!isHarmless(child)) {
        return false;
      }
    }
    return true;
  }
}
