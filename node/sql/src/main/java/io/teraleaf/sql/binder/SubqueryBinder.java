package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.InSubquery;
import io.teraleaf.sql.expression.Expression.IsNull;
import io.teraleaf.sql.expression.Expression.Not;
import io.teraleaf.sql.expression.Expression.ScalarSubquery;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plan.Aggregate;
import io.teraleaf.sql.plan.Plan.Limit;
import io.teraleaf.sql.plan.Plan.Project;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.text.Literals;
import java.util.List;

/** Binds the subqueries within an expression. Each runs once, before the query that holds it. */
final class SubqueryBinder {
  private final BindingContext context;
  private final QueryBinder queries;

  SubqueryBinder(BindingContext context, Scope around, boolean literalsAsParameters) {
    this.context = context;
    queries = new QueryBinder(context, around, literalsAsParameters);
  }

  Expression scalar(QueryNode query) {
    Plan plan = oneColumn(query);
    // A second row is enough to know that there are too many.
    return new ScalarSubquery(
        context.addSubquery(new Limit(plan, 0, 2), true), plan.types().getFirst());
  }

  Expression exists(QueryNode query) {
    Plan firstRow =
        new Limit(new Project(queries.bind(query).plan(), List.of(Literals.of(1))), 0, 1);
    return new Not(
        new IsNull(new ScalarSubquery(context.addSubquery(firstRow, true), SqlType.BIGINT)));
  }

  Expression in(Expression operand, QueryNode query) {
    Plan plan = oneColumn(query);
    Expression candidate = Plans.columnsOf(plan).getFirst();
    SqlType type = Coercions.comparisonType(List.of(operand, candidate));
    Plan distinct = new Aggregate(plan, List.of(Coercions.widen(candidate, type)), List.of());
    return new InSubquery(Coercions.widen(operand, type), context.addSubquery(distinct, false));
  }

  private Plan oneColumn(QueryNode query) {
    QueryBinder.Bound bound = queries.bind(query);
    if (bound.columns().size() != 1) {
      throw new SqlException(ErrorCode.WRONG_OPERAND_COLUMNS, "Operand should contain 1 column(s)");
    }
    return bound.plan();
  }
}
