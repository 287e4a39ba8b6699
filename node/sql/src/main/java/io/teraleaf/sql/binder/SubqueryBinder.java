package io.teraleaf.sql.binder;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.ast.QueryExpression;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.And;
import io.teraleaf.sql.expression.Expression.InSubquery;
import io.teraleaf.sql.expression.Expression.IsNull;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.expression.Expression.Not;
import io.teraleaf.sql.expression.Expression.Or;
import io.teraleaf.sql.expression.Expression.OuterRef;
import io.teraleaf.sql.expression.Expression.ScalarSubquery;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plan.Aggregate;
import io.teraleaf.sql.plan.Plan.Limit;
import io.teraleaf.sql.plan.Plan.Project;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.text.Literals;
import java.util.ArrayList;
import java.util.List;

/**
 * Binds one subquery within an expression. If it reads nothing of the query around it, it runs
 * once, before that query; otherwise it becomes one of the {@link SubqueryCalls}.
 */
final class SubqueryBinder {
  private final BindingContext context;
  private final OuterQuery.Closed subquery;
  private final Plan plan;
  private final List<Expression> columns;

  SubqueryBinder(
      BindingContext context,
      OuterQuery around,
      boolean literalsAsParameters,
      QueryExpression query) {
    this.context = context;
    subquery =
        around.close(new QueryBinder(context, around, literalsAsParameters).bind(query).plan());
    plan = subquery.plan();
    columns = Plans.columnsOf(plan);
  }

  private boolean isCorrelated() {
    return !subquery.values().isEmpty();
  }

  Expression scalar() {
    RowValues.checkWidth(columns.size(), 1);
    return row().getFirst();
  }

  /** The values of its only row. */
  List<Expression> row() {
    // A second row is enough to know that there are too many.
    return isCorrelated()
        ? context.subqueryCalls().single(subquery)
        : constants(new Limit(plan, 0, 2));
  }

  private List<Expression> constants(Plan row) {
    if (row.types().size() == 1) {
      return List.of(constant(row));
    }
    Plan once = new Plan.Shared(context.newNumber(), row);
    return Plans.columnsOf(once).stream()
        .map(column -> constant(new Project(once, List.of(column))))
        .toList();
  }

  private Expression constant(Plan value) {
    return new ScalarSubquery(context.addSubquery(value), value.types().getFirst());
  }

  Expression exists() {
    return isCorrelated()
        ? context.subqueryCalls().mark(subquery, -1, List.of())
        : new Not(
            new IsNull(constant(new Limit(new Project(plan, List.of(Literals.of(1))), 0, 1))));
  }

  /** The flag says that the result filters rows, so that it is best done by a join. */
  Expression in(List<Expression> operands, boolean filters) {
    RowValues.checkWidth(columns.size(), operands.size());
    if (filters || isCorrelated() || operands.size() > 1) {
      return mark(ComparisonOperator.EQUAL, operands);
    }
    SqlType type = comparisonType(operands.getFirst(), 0);
    Plan distinct =
        new Aggregate(plan, List.of(Coercions.widen(columns.getFirst(), type)), List.of());
    return new InSubquery(
        Coercions.widen(operands.getFirst(), type), context.addSubquery(distinct));
  }

  Expression quantified(ComparisonOperator operator, boolean all, Expression operand) {
    RowValues.checkWidth(columns.size(), 1);
    ComparisonOperator sought = all ? operator.negated() : operator;
    Expression any =
        isCorrelated()
            ? mark(sought, List.of(operand))
            : byExtremes(sought, context.shared(operand));
    return all ? new Not(any) : any;
  }

  private Expression mark(ComparisonOperator operator, List<Expression> operands) {
    int candidates = context.newNumber();
    List<Expression> test = new ArrayList<>();
    for (Expression operand : operands) {
      int column = test.size();
      SqlType type = comparisonType(operand, column);
      test.add(
          new Expression.Comparison(
              operator,
              Coercions.widen(context.shared(operand), type),
              Coercions.widen(new OuterRef(candidates, column, columns.get(column).type()), type)));
    }
    Expression mark = context.subqueryCalls().mark(subquery, candidates, test);
    return !isCorrelated() && operands.stream().allMatch(Expression::isStatementConstant)
        ? constant(new Project(Plans.ONE_ROW, List.of(mark)))
        : mark;
  }

  /** An inequality holds for some value exactly if it holds for the least or for the greatest. */
  private Expression byExtremes(ComparisonOperator operator, Expression operand) {
    SqlType type = comparisonType(operand, 0);
    List<Expression> value = List.of(Coercions.widen(columns.getFirst(), type));
    SqlType valueType = value.getFirst().type();
    List<AggregateCall> calls = new ArrayList<>();
    calls.add(new AggregateCall(AggregateCall.Kind.COUNT, List.of(), false, SqlType.BIGINT));
    calls.add(new AggregateCall(AggregateCall.Kind.COUNT, value, false, SqlType.BIGINT));
    if (operator.holds(1)) {
      calls.add(new AggregateCall(AggregateCall.Kind.MIN, value, false, valueType));
    }
    if (operator.holds(-1)) {
      calls.add(new AggregateCall(AggregateCall.Kind.MAX, value, false, valueType));
    }
    List<Expression> totals = constants(new Aggregate(plan, List.of(), List.copyOf(calls)));
    List<Expression> ways = new ArrayList<>();
    for (Expression extreme : totals.subList(2, totals.size())) {
      ways.add(new Expression.Comparison(operator, Coercions.widen(operand, type), extreme));
    }
    Expression hasNull =
        Coercions.compare(ComparisonOperator.GREATER, totals.get(0), totals.get(1));
    ways.add(new And(List.of(hasNull, new Literal(Value.NULL, SqlType.BOOLEAN))));
    Expression hasRow =
        Coercions.compare(ComparisonOperator.GREATER, totals.get(0), Literals.of(0));
    return new And(List.of(hasRow, new Or(List.copyOf(ways))));
  }

  private SqlType comparisonType(Expression operand, int column) {
    return Coercions.comparisonType(List.of(operand, columns.get(column)));
  }
}
