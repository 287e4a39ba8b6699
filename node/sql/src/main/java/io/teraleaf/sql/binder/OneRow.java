package io.teraleaf.sql.binder;

import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.plan.Query;
import java.util.List;

/** Binds expressions that read no table's columns, as a query of one row. */
final class OneRow {
  private final BindingContext context;

  OneRow(BindingContext context) {
    this.context = context;
  }

  ExpressionBinder binder() {
    return new ExpressionBinder(
        context, Scope.EMPTY, name -> Scope.EMPTY.resolve(name, "field list"));
  }

  Query bind(List<ExpressionNode> values) {
    SelectList.checkWidth(values.size());
    return query(values.stream().map(binder()::bind).toList());
  }

  Query query(List<Expression> values) {
    return context.finish(
        SharedValues.extractFrom(new Plan.Project(Plans.ONE_ROW, List.copyOf(values))));
  }
}
