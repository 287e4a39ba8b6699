package io.teraleaf.server.admission;

import io.teraleaf.sql.analysis.Conditions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.plan.Query;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells the queries that only look rows up by unique keys, which are slow only if held up. */
final class Lookups {
  private Lookups() {}

  static boolean areAllOf(Query query) {
    return Stream.concat(
            Stream.of(query.root()), query.subqueries().stream().map(Query.Subquery::plan))
        .noneMatch(plan ->
            Plans.contains(plan, part -> part instanceof Plan.Scan scan && !isLookup(scan)));
  }

  private static boolean isLookup(Plan.Scan scan) {
    List<Integer> given =
        scan.conditions().stream()
            .map(Lookups::givenValuesBy)
            .flatMap(Optional::stream)
            .filter(Expression.ColumnRef.class::isInstance)
            .map(column -> ((Expression.ColumnRef) column).index())
            .toList();
    return scan.table().indexes().stream()
        .anyMatch(index -> index.isUnique() && given.containsAll(index.columns()));
  }

  private static Optional<Expression> givenValuesBy(Expression condition) {
    return condition instanceof Expression.InList(Expression operand, List<Expression> values)
        ? Optional.of(operand).filter(_ -> values.stream().allMatch(Lookups::isConstant))
        : Conditions.equality(condition, _ -> true, Lookups::isConstant)
            .map(Conditions.Equality::first);
  }

  private static boolean isConstant(Expression expression) {
    return !Conditions.reads(expression, _ -> true);
  }
}
