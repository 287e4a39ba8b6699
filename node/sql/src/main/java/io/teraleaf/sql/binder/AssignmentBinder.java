package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.StatementNode.ColumnValue;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.statement.ComputedColumn;
import io.teraleaf.sql.text.Literals;
import java.util.List;

/** Binds the assignments of UPDATE and of ON DUPLICATE KEY UPDATE. */
final class AssignmentBinder {
  private final BindingContext context;
  private final TableSchema table;
  private final Scope scope;
  private final ExpressionBinder values;

  /**
   * Prepares for one list.
   *
   * @param scope holds the table's columns, in its order
   * @param names those that the values may use
   */
  AssignmentBinder(BindingContext context, TableSchema table, Scope scope, Names names) {
    this.context = context;
    this.table = table;
    this.scope = scope;
    values = new ExpressionBinder(context, scope, names).withLiteralsAsParameters(true);
  }

  List<ComputedColumn> bind(List<ColumnValue> assignments) {
    SelectList.checkWidth(assignments.size());
    return assignments.stream().map(this::bind).toList();
  }

  private ComputedColumn bind(ColumnValue assignment) {
    Scope.Field field =
        scope
            .find(assignment.column())
            .orElseThrow(() -> Scope.unknownColumn(assignment.column().toString(), "field list"));
    int index = table.indexOf(field.column().name()).orElseThrow();
    ColumnSchema column = table.columns().get(index);
    Expression value =
        assignment.value() instanceof ExpressionNode.DefaultWord
            ? defaultOf(column)
            : values.bindFor(assignment.value(), column.type());
    if (SharedValues.occurIn(value)) {
      throw SqlException.notSupported("using one random value twice in an assignment");
    }
    return new ComputedColumn(index, value);
  }

  private Expression defaultOf(ColumnSchema column) {
    return switch (column.defaultValue()) {
      case ColumnDefault.Constant(Value value) ->
          Relation.inLocalTime(context, new Expression.Literal(value, column.type()));
      case ColumnDefault.CurrentTimestamp _ ->
          context.call("now", List.of(Literals.of(column.type().scale())));
      case ColumnDefault.None _ when column.nullable() -> Literals.NULL;
      case ColumnDefault.None _ when column.autoIncrement() -> Literals.of(0);
      case ColumnDefault.None _ ->
          throw new SqlException(
              ErrorCode.NO_DEFAULT, "Field '" + column.name() + "' doesn't have a default value");
    };
  }
}
