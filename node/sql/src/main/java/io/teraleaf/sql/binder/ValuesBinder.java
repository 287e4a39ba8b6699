package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.QueryExpression;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.values.CellsBuilder;
import java.util.ArrayList;
import java.util.List;

/** Binds {@code VALUES ROW(...), ...} as a query. */
final class ValuesBinder {
  private ValuesBinder() {}

  /** The scope has no columns, but may have a query around it. */
  static QueryBinder.Bound bind(QueryExpression.Rows values, BindingContext context, Scope scope) {
    ExpressionBinder binder =
        new ExpressionBinder(context, scope, name -> scope.resolve(name, "field list"));
    int width = values.rows().getFirst().size();
    SelectList.checkWidth(width);
    List<List<Expression>> rows = new ArrayList<>();
    for (List<ExpressionNode> row : values.rows()) {
      check(row, width, rows.size());
      rows.add(row.stream().map(binder::bind).toList());
    }
    List<ResultColumn> columns = new ArrayList<>();
    for (int index = 0; index < width; index++) {
      int column = index;
      List<Expression> cells = rows.stream().map(row -> row.get(column)).toList();
      columns.add(
          new ResultColumn(
              "column_" + column,
              SetOperations.commonType(cells),
              !cells.stream().allMatch(scope::isNeverNull),
              null));
    }
    List<SqlType> types = columns.stream().map(ResultColumn::type).toList();
    rows.replaceAll(row -> SetOperations.cast(row, types));
    return new QueryBinder.Bound(plan(types, rows), List.copyOf(columns));
  }

  private static void check(List<ExpressionNode> row, int width, int index) {
    if (row.isEmpty()) {
      throw new SqlException(
          ErrorCode.EMPTY_VALUES_ROW, "Each row of a VALUES clause must have at least one column");
    }
    if (row.size() != width) {
      throw CellsBuilder.wrongValueCount(index);
    }
    if (row.stream().anyMatch(ExpressionNode.DefaultWord.class::isInstance)) {
      throw new SqlException(
          ErrorCode.DEFAULT_IN_VALUES_ROW,
          "A VALUES clause cannot use DEFAULT values, unless it is the source of an INSERT");
    }
  }

  private static Plan plan(List<SqlType> types, List<List<Expression>> rows) {
    if (rows.stream()
        .flatMap(List::stream)
        .allMatch(cell -> cell.isStatementConstant() && !SubqueryCalls.occurIn(cell))) {
      return new Plan.Values(types, List.copyOf(rows));
    }
    return SetOperations.union(
        rows.stream()
            .map(row -> SharedValues.extractFrom(new Plan.Project(Plans.ONE_ROW, row)))
            .toList());
  }
}
