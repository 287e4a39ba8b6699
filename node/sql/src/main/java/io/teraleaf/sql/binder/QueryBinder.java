package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.sql.ast.CommonTable;
import io.teraleaf.sql.ast.ExpressionNode.ColumnName;
import io.teraleaf.sql.ast.QueryExpression;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plan.Filter;
import io.teraleaf.sql.plan.PlanCodec;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Binds a query. Of one SELECT it binds FROM and WHERE, and leaves the rest to a {@link
 * ResultBinder}.
 */
final class QueryBinder {
  /** Leaves room for the operators that the optimizer adds. */
  private static final int MAX_OPERATORS = PlanCodec.MAX_DEPTH / 2;

  record Bound(Plan plan, List<ResultColumn> columns) {
    /** With no names, its own hold. */
    Bound renamed(List<String> names) {
      if (names.isEmpty()) {
        return this;
      }
      if (names.size() != columns.size()) {
        throw new SqlException(
            ErrorCode.WRONG_COLUMN_NAME_COUNT,
            "In definition of view, derived table or common table expression, SELECT list and column names list have different column counts");
      }
      List<ResultColumn> renamed = new ArrayList<>();
      for (ResultColumn column : columns) {
        renamed.add(
            new ResultColumn(
                names.get(renamed.size()), column.type(), column.nullable(), column.origin()));
      }
      return new Bound(plan, List.copyOf(renamed));
    }
  }

  private final BindingContext context;
  private final @Nullable OuterQuery outer;
  private final boolean literalsAsParameters;

  QueryBinder(BindingContext context) {
    this(context, null, true);
  }

  /** The flag says whether the literals of WHERE may become parameters. */
  QueryBinder(BindingContext context, @Nullable OuterQuery outer, boolean literalsAsParameters) {
    this.context = context;
    this.outer = outer;
    this.literalsAsParameters = literalsAsParameters;
  }

  @Nullable OuterQuery outer() {
    return outer;
  }

  Bound bind(QueryExpression query) {
    context.countQueries(1);
    return switch (query) {
      case QueryNode select ->
          bind(select, new FromBinder(context, outer, literalsAsParameters, select).bind());
      case QueryExpression.Compound compound -> SetOperations.bind(compound, this);
      case QueryExpression.Ordered ordered -> ordered(ordered);
      case QueryExpression.Rows rows ->
          ValuesBinder.bind(rows, context, new Scope(List.of(), outer));
      case QueryExpression.With with -> {
        context.commonTables().declare(with.tables(), this);
        yield bind(with.body());
      }
      case CommonTable table -> context.commonTables().read(table, outer);
    };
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
              .bindFilter(query.where());
      conditions = Plans.conjuncts(where);
      rows = SharedValues.extractFrom(new Filter(rows, where));
    }
    Bound result = new ResultBinder(context, scope, query).bind(rows, conditions, source.locked());
    return new Bound(checkDepth(result.plan), result.columns);
  }

  private Bound ordered(QueryExpression.Ordered ordered) {
    Bound body = bind(ordered.body());
    Relation result = Relation.ofColumns(body.plan, body.columns, "", outer);
    try {
      return bind(
          QueryNode.selectingAll(null).withEnding(ordered.orderBy(), ordered.limit(), List.of()),
          result);
    } catch (SqlException failure) {
      throw inGlobalOrder(failure, ordered.orderBy());
    }
  }

  /** MySQL has errors of its own for what such an ORDER BY cannot see. */
  private static SqlException inGlobalOrder(
      SqlException failure, List<QueryNode.Ordering> orderBy) {
    if (failure.code() == ErrorCode.AGGREGATE_IN_PLAIN_ORDER) {
      return new SqlException(
          ErrorCode.AGGREGATE_IN_GLOBAL_ORDER,
          "ORDER BY contains an aggregate function and applies to a UNION, EXCEPT or INTERSECT");
    }
    for (QueryNode.Ordering ordering : orderBy) {
      if (failure.code() == ErrorCode.UNKNOWN_COLUMN
          && ordering.key() instanceof ColumnName name
          && name.table() != null) {
        return new SqlException(
            ErrorCode.TABLE_IN_GLOBAL_ORDER,
            "Table '"
                + name.table()
                + "' from one of the SELECTs cannot be used in global ORDER clause");
      }
    }
    return failure;
  }

  static Plan checkDepth(Plan plan) {
    checkDepth(Plans.depth(plan));
    return plan;
  }

  static void checkDepth(int operators) {
    if (operators > MAX_OPERATORS) {
      throw new SqlException(
          ErrorCode.NESTING_TOO_DEEP, "The query needs more than " + MAX_OPERATORS + " operators");
    }
  }
}
