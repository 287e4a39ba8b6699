package io.teraleaf.sql.decorrelation;

import io.teraleaf.core.type.Value;
import io.teraleaf.sql.analysis.Expressions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/** Stands in for the groups that have no rows, where an outer join has made NULLs of them. */
final class EmptyGroups {
  private EmptyGroups() {}

  /** The aggregate's results, given a column for each that is NULL if the group is missing. */
  static List<Expression> results(Plan.Aggregate aggregate, List<Expression> columns) {
    List<Expression> results = new ArrayList<>();
    for (Expression column : columns) {
      Value empty = aggregate.calls().get(results.size()).overNoRows().value();
      results.add(
          empty.isNull()
              ? column
              : Expressions.choice(
                  new Expression.IsNull(column),
                  new Expression.Literal(empty, column.type()),
                  column));
    }
    return List.copyOf(results);
  }
}
