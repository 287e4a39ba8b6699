package io.teraleaf.sql.analysis;

import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.OuterRef;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The references that a subquery makes to the row of one {@link Plan.Apply}. */
public record Correlation(int number) {
  public boolean occursIn(Expression expression) {
    return expression.contains(this::isOwn);
  }

  public boolean occursIn(List<Expression> expressions) {
    return expressions.stream().anyMatch(this::occursIn);
  }

  public boolean occursIn(Plan plan) {
    return references(plan).findAny().isPresent();
  }

  /** The columns of the row that a plan reads, in ascending order. */
  public List<Integer> columnsReadBy(Plan plan) {
    return references(plan).map(OuterRef::column).distinct().sorted().toList();
  }

  public Expression replace(Expression expression, Function<OuterRef, Expression> replacement) {
    return isOwn(expression)
        ? replacement.apply((OuterRef) expression)
        : expression.mapChildren(child -> replace(child, replacement));
  }

  public Plan replace(Plan plan, Function<OuterRef, Expression> replacement) {
    Plan below =
        plan instanceof Plan.Apply apply && apply.correlation() == number
            ? new Plan.Apply(
                replace(apply.input(), replacement),
                apply.subquery(),
                number,
                apply.kind(),
                apply.test())
            : Plans.mapInputs(plan, input -> replace(input, replacement));
    return Plans.mapOwnExpressions(below, expression -> replace(expression, replacement));
  }

  private Stream<OuterRef> references(Plan plan) {
    List<Plan> inputs =
        plan instanceof Plan.Apply apply && apply.correlation() == number
            ? List.of(apply.input())
            : Plans.inputsOf(plan);
    return Stream.concat(
        Plans.ownExpressions(plan).stream()
            .flatMap(Expression::descendants)
            .filter(this::isOwn)
            .map(OuterRef.class::cast),
        inputs.stream().flatMap(this::references));
  }

  private boolean isOwn(Expression expression) {
    return expression instanceof OuterRef outer && outer.correlation() == number;
  }
}
