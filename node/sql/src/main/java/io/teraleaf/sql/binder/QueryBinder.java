package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plan.Filter;
import io.teraleaf.sql.plan.PlanCodec;
import io.teraleaf.sql.plan.Plans;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds the FROM and WHERE of a query, and hands its rows on to a {@link ResultBinder}. */
final class QueryBinder {
  /** Leaves room for the operators that the optimizer adds. */
  private static final int MAX_OPERATORS = PlanCodec.MAX_DEPTH / 2;

  record Bound(Plan plan, List<ResultColumn> columns) {}

  private final BindingContext context;
  private final @Nullable Scope outer;
  private final boolean literalsAsParameters;

  QueryBinder(BindingContext context) {
    this(context, null, true);
  }

  /** The flag says whether the literals of WHERE may become parameters. */
  QueryBinder(BindingContext context, @Nullable Scope outer, boolean literalsAsParameters) {
    this.context = context;
    this.outer = outer;
    this.literalsAsParameters = literalsAsParameters;
  }

  Bound bind(QueryNode query) {
    return bind(query, new FromBinder(context, outer, literalsAsParameters, query).bind());
  }

  /** Binds a query over given rows, in place of its FROM. */
  Bound bind(QueryNode query, Relation source) {
    Scope scope = source.scope();
    Plan rows = source.plan();
    List<Expression> conditions = List.of();
    if (query.where() != null) {
      Expression where =
          new ExpressionBinder(context, scope, name -> scope.resolve(name, "where clause"))
              .withLiteralsAsParameters(literalsAsParameters)
              .bindCondition(query.where());
      conditions = Plans.conjuncts(where);
      rows = SharedValues.extractFrom(new Filter(rows, where));
    }
    Bound result = new ResultBinder(context, scope, query).bind(rows, conditions, source.locked());
    return new Bound(checkDepth(result.plan), result.columns);
  }

  static Plan checkDepth(Plan plan) {
    if (Plans.depth(plan) > MAX_OPERATORS) {
      throw new SqlException(
          ErrorCode.NESTING_TOO_DEEP, "The query needs more than " + MAX_OPERATORS + " operators");
    }
    return plan;
  }
}
