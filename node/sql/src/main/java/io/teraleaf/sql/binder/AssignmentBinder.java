package io.teraleaf.sql.binder;

import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.StatementNode.ColumnValue;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.statement.ComputedColumn;
import java.util.List;

/** Binds the assignments of UPDATE and of ON DUPLICATE KEY UPDATE. */
final class AssignmentBinder {
  private final BindingContext context;
  private final TableSchema table;
  private final Scope scope;
  private final int firstColumn;

  /** The table's columns are in {@code scope}, in their order, from {@code firstColumn} on. */
  AssignmentBinder(BindingContext context, TableSchema table, Scope scope, int firstColumn) {
    this.context = context;
    this.table = table;
    this.scope = scope;
    this.firstColumn = firstColumn;
  }

  /** Binds a list whose values may use these names. */
  List<ComputedColumn> bind(List<ColumnValue> assignments, Names names) {
    SelectList.checkWidth(assignments.size());
    ExpressionBinder values =
        new ExpressionBinder(context, scope, names).withLiteralsAsParameters(true);
    return assignments.stream().map(assignment -> bind(assignment, values)).toList();
  }

  private ComputedColumn bind(ColumnValue assignment, ExpressionBinder values) {
    int index =
        scope.resolve(assignment.column(), "field list").inputColumns().getFirst() - firstColumn;
    if (index < 0 || index >= table.columns().size()) {
      throw Scope.ambiguousColumn(assignment.column().toString(), "field list");
    }
    ColumnSchema column = table.columns().get(index);
    if (column.isGenerated() && !(assignment.value() instanceof ExpressionNode.DefaultWord)) {
      throw column.refusalOfValue(table);
    }
    Expression value =
        assignment.value() instanceof ExpressionNode.DefaultWord
            ? ColumnDefaults.assigned(context, column, this::valueOf)
            : values.bindFor(assignment.value(), column.type());
    return new ComputedColumn(index, value);
  }

  private Expression valueOf(String column) {
    return scope.fields().get(firstColumn + table.indexOf(column).orElseThrow()).value();
  }
}
