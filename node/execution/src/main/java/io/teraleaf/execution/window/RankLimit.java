package io.teraleaf.execution.window;

import io.teraleaf.core.type.Value;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.plan.WindowFunction;

/** Reads from a filter on a window's result how many leading rows of a partition can pass it. */
final class RankLimit {
  static final int NONE = 0;
  private static final int MAX_ROWS = 10_000;

  private RankLimit() {}

  /** {@link #NONE} unless {@link LeadingRows} can drop the others without changing a result. */
  static int of(Plan.Window plan, Expression condition, QueryContext context) {
    if (plan.order().isEmpty()
        || plan.input().types().get(plan.order().getFirst().column()).isString()
        || !plan.calls().stream().allMatch(Calculations::streams)) {
      return NONE;
    }
    long least = Long.MAX_VALUE;
    for (Expression term : Plans.conjuncts(condition)) {
      if (term instanceof Expression.Comparison(var operator, var left, var right)) {
        least = Math.min(least, bound(plan, left, operator, right, context));
        least = Math.min(least, bound(plan, right, operator.flipped(), left, context));
      }
    }
    return least <= MAX_ROWS ? (int) Math.max(1, least) : NONE;
  }

  private static long bound(
      Plan.Window plan,
      Expression rank,
      ComparisonOperator operator,
      Expression limit,
      QueryContext context) {
    int call = rank instanceof ColumnRef column ? column.index() - plan.input().types().size() : -1;
    boolean limits =
        call >= 0
            && plan.calls().get(call).function() != WindowFunction.DENSE_RANK
            && limit.isConstant()
            && (operator == ComparisonOperator.EQUAL
                || operator == ComparisonOperator.LESS
                || operator == ComparisonOperator.LESS_OR_EQUAL);
    return limits && context.peek(limit).orElse(Value.NULL) instanceof Value.OfLong(long rows)
        ? rows
        : Long.MAX_VALUE;
  }
}
