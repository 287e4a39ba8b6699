package io.teraleaf.sql.binder;

import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.sql.ast.QueryExpression;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.JoinKind;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.plan.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Binds UNION, INTERSECT and EXCEPT. All operands of a chain are first given the same types. */
final class SetOperations {
  /** The rows so far are all those of these plans, or the distinct ones of them. */
  private final List<Plan> parts = new ArrayList<>();

  private boolean distinct;

  private SetOperations(Plan first) {
    parts.add(first);
  }

  static QueryBinder.Bound bind(QueryExpression.Compound compound, QueryBinder binder) {
    List<QueryBinder.Bound> operands = new ArrayList<>();
    for (QueryExpression operand : compound.operands()) {
      operands.add(binder.bind(operand));
      checkWidth(operands.getLast(), operands.getFirst());
    }
    List<ResultColumn> columns = columns(operands);
    List<SqlType> types = columns.stream().map(ResultColumn::type).toList();
    SetOperations rows = new SetOperations(converted(operands.getFirst().plan(), types));
    for (int index = 1; index < operands.size(); index++) {
      rows.add(compound.steps().get(index - 1), converted(operands.get(index).plan(), types));
    }
    return new QueryBinder.Bound(rows.plan(), columns);
  }

  static void checkWidth(QueryBinder.Bound operand, QueryBinder.Bound first) {
    if (operand.columns().size() != first.columns().size()) {
      throw new SqlException(
          ErrorCode.DIFFERENT_COLUMN_COUNTS,
          "The used SELECT statements have a different number of columns");
    }
  }

  private static List<ResultColumn> columns(List<QueryBinder.Bound> operands) {
    List<ResultColumn> columns = new ArrayList<>();
    for (ResultColumn first : operands.getFirst().columns()) {
      int column = columns.size();
      columns.add(
          new ResultColumn(
              first.name(),
              commonType(operands.stream().map(operand -> selected(operand, column)).toList()),
              operands.stream().anyMatch(operand -> operand.columns().get(column).nullable()),
              null));
    }
    return List.copyOf(columns);
  }

  /** A literal asks for fewer digits than a column of its type, and yields in collation. */
  private static Expression selected(QueryBinder.Bound operand, int column) {
    return operand.plan() instanceof Plan.Project project
        ? project.outputs().get(column)
        : new ColumnRef(column, operand.columns().get(column).type());
  }

  static SqlType commonType(List<Expression> values) {
    SqlType first = values.getFirst().type();
    return (first.kind() == TypeKind.CHAR || first.kind() == TypeKind.TEXT)
            && values.stream().allMatch(value -> value.type().equals(first))
        ? first
        : Coercions.commonType(values);
  }

  static List<Expression> cast(List<Expression> values, List<SqlType> types) {
    return IntStream.range(0, types.size())
        .mapToObj(column -> Coercions.cast(values.get(column), types.get(column)))
        .toList();
  }

  static Plan unionAll(List<QueryBinder.Bound> operands) {
    List<SqlType> types = columns(operands).stream().map(ResultColumn::type).toList();
    return union(operands.stream().map(operand -> converted(operand.plan(), types)).toList());
  }

  static Plan converted(Plan plan, List<SqlType> types) {
    return plan.types().equals(types)
        ? plan
        : new Plan.Project(plan, cast(Plans.columnsOf(plan), types));
  }

  static Plan union(List<Plan> inputs) {
    return inputs.size() == 1 ? inputs.getFirst() : new Plan.Union(List.copyOf(inputs));
  }

  /** Duplicates are removed as late as possible, so that a run of distinct steps does it once. */
  private void add(QueryExpression.Step step, Plan operand) {
    if (step.all() && distinct) {
      replace(plan());
    }
    distinct = !step.all();
    if (step.operator() == QueryExpression.SetOperator.UNION) {
      parts.add(operand);
      return;
    }
    JoinKind kind =
        step.operator() == QueryExpression.SetOperator.INTERSECT ? JoinKind.SEMI : JoinKind.ANTI;
    Plan left = union(parts);
    replace(
        step.all()
            ? new Plan.Project(
                matched(numbered(left), numbered(operand), kind), Plans.columnsOf(left))
            : matched(left, operand, kind));
  }

  private void replace(Plan rows) {
    parts.clear();
    parts.add(QueryBinder.checkDepth(rows));
  }

  private Plan plan() {
    Plan rows = union(parts);
    return QueryBinder.checkDepth(
        distinct ? new Plan.Aggregate(rows, Plans.columnsOf(rows), List.of()) : rows);
  }

  /**
   * Numbers the copies of each row, so that the nth copy on one side meets the nth on the other.
   */
  private static Plan numbered(Plan rows) {
    return new Plan.Window(
        rows, Lists.positions(rows.types().size()), List.of(), List.of(WindowCall.rowNumber()));
  }

  private static Plan matched(Plan left, Plan right, JoinKind kind) {
    List<Expression> columns = Plans.columnsOf(left);
    return new Plan.Join(
        left,
        right,
        columns.stream()
            .<Expression>map(column ->
                new Expression.Comparison(
                    ComparisonOperator.NULL_SAFE_EQUAL,
                    column,
                    Plans.shifted(column, columns.size())))
            .toList(),
        kind);
  }
}
