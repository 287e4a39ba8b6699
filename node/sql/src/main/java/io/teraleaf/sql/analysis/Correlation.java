package io.teraleaf.sql.analysis;

import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.OuterRef;
import io.teraleaf.sql.plan.OuterRefs;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.List;
import java.util.function.Function;

/** The references that a subquery makes to the row of one {@link Plan.Apply}. */
public record Correlation(int number) {
  public boolean occursIn(Expression expression) {
    return expression.contains(this::isOwn);
  }

  public boolean occursIn(List<Expression> expressions) {
    return expressions.stream().anyMatch(this::occursIn);
  }

  public boolean occursIn(Plan plan) {
    return Plans.contains(plan, operator -> occursIn(Plans.ownExpressions(operator)));
  }

  /** The columns of the row that a plan reads, in ascending order. */
  public List<Integer> columnsReadBy(Plan plan) {
    return OuterRefs.in(plan, number).stream().map(OuterRef::column).distinct().sorted().toList();
  }

  public Expression replace(Expression expression, Function<OuterRef, Expression> replacement) {
    return OuterRefs.replace(expression, number, replacement);
  }

  public Plan replace(Plan plan, Function<OuterRef, Expression> replacement) {
    return OuterRefs.replace(plan, number, replacement);
  }

  private boolean isOwn(Expression expression) {
    return expression instanceof OuterRef outer && outer.correlation() == number;
  }
}
