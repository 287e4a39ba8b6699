package io.teraleaf.sql.plan;

import io.teraleaf.sql.expression.Expression;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Finds and replaces what a subquery reads from an outer row. */
public final class OuterRefs {
  private OuterRefs() {}

  /** The references with this correlation, each once. */
  public static List<Expression.OuterRef> in(Plan plan, int correlation) {
    Set<Expression.OuterRef> found = new LinkedHashSet<>();
    var _ =
        replace(
            plan,
            correlation,
            reference -> {
              found.add(reference);
              return reference;
            });
    return List.copyOf(found);
  }

  public static Plan replace(
      Plan plan, int correlation, Function<Expression.OuterRef, Expression> value) {
    return Plans.mapOwnExpressions(
        Plans.mapInputs(plan, input -> replace(input, correlation, value)),
        expression -> replace(expression, correlation, value));
  }

  public static Expression replace(
      Expression expression, int correlation, Function<Expression.OuterRef, Expression> value) {
    return expression instanceof Expression.OuterRef reference
            && reference.correlation() == correlation
        ? value.apply(reference)
        : expression.mapChildren(child -> replace(child, correlation, value));
  }

  /** An expression over the input of an Apply, as that Apply's subquery reads it. */
  public static Expression fromInside(Expression expression, int correlation) {
    return expression.mapColumns(
        column -> new Expression.OuterRef(correlation, column.index(), column.type()));
  }

  /** Whether a subquery gives the same rows whenever the outer values are the same. */
  public static boolean decideResult(Plan subquery) {
    if (subquery instanceof Plan.Shared) {
      return true;
    }
    for (Plan input : Plans.inputsOf(subquery)) {
      if (!decideResult(input)) {
        return false;
      }
    }
    return Plans.ownExpressions(subquery).stream().allMatch(Expression::isDeterministic);
  }
}
