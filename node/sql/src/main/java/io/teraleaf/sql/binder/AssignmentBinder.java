package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.TypeKind;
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
    Expression value =
        assignment.value() instanceof ExpressionNode.DefaultWord
            ? defaultOf(column)
            : values.bindFor(assignment.value(), column.type());
    return new ComputedColumn(index, value);
  }

  private Expression defaultOf(ColumnSchema column) {
    return switch (column.defaultValue()) {
      case ColumnDefault.Constant(Value value) ->
          Relation.inLocalTime(context, new Expression.Literal(value, column.type()));
      case ColumnDefault.CurrentTimestamp _ ->
          context.call("now", List.of(Literals.of(column.type().scale())));
      case ColumnDefault.OfRow _ -> throw SqlException.notSupported("expressions as defaults");
      case ColumnDefault.None _ when column.nullable() -> Literals.NULL;
      case ColumnDefault.None _ when column.autoIncrement() -> Literals.of(0);
      case ColumnDefault.None _ when column.type().kind() == TypeKind.ENUM -> Literals.of(1);
      // Storing it gives the implicit value, with a warning.
      case ColumnDefault.None _ when !context.session().sqlMode().isStrict() -> Literals.NULL;
      case ColumnDefault.None _ ->
          throw new SqlException(
              ErrorCode.NO_DEFAULT, "Field '" + column.name() + "' doesn't have a default value");
    };
  }
}
