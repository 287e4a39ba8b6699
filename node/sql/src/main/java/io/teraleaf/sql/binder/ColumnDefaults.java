package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.StoredExpression;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.PlanCodec;
import io.teraleaf.sql.text.Literals;
import java.util.List;
import java.util.function.Function;

/** The defaults of columns as values in a statement. */
final class ColumnDefaults {
  private ColumnDefaults() {}

  /** {@code DEFAULT(name)}, for a column of the scope. */
  static Expression named(BindingContext context, Scope scope, ExpressionNode.ColumnName name) {
    var _ = scope.resolve(name, "field list");
    return ofFunction(
        context,
        scope
            .find(name)
            .map(field -> field.column().origin())
            .flatMap(origin -> ResultTables.storedColumn(context.session(), origin))
            .orElseThrow(() -> noDefault(name.name())));
  }

  static Expression ofFunction(BindingContext context, ColumnSchema column) {
    return switch (column.defaultValue()) {
      case ColumnDefault.Computed _ ->
          throw new SqlException(
              ErrorCode.DEFAULT_OF_EXPRESSION,
              "DEFAULT function cannot be used with default value expressions");
      case ColumnDefault.Generated _ -> throw noDefault(column.name());
      case ColumnDefault.None _ when column.type().kind() == TypeKind.ENUM && !column.nullable() ->
          new Expression.Literal(
              Value.of(column.type().members().names().getFirst()), column.type());
      case ColumnDefault.None _ when !column.nullable() && !column.autoIncrement() ->
          throw noDefault(column.name());
      default -> assigned(context, column, _ -> Literals.NULL);
    };
  }

  /** What {@code SET column = DEFAULT} stores; {@code row} gives the row's columns by name. */
  static Expression assigned(
      BindingContext context, ColumnSchema column, Function<String, Expression> row) {
    return switch (column.defaultValue()) {
      case ColumnDefault.Constant(Value value) ->
          Relation.inLocalTime(context, new Expression.Literal(value, column.type()));
      case ColumnDefault.CurrentTimestamp _ ->
          context.call("now", List.of(Literals.of(column.type().scale())));
      case ColumnDefault.Computed(StoredExpression value) ->
          PlanCodec.decode(value.bound())
              .mapColumns(read -> row.apply(value.columns().get(read.index())));
      // It is worked out again if need be, after all assignments.
      case ColumnDefault.Generated _ -> row.apply(column.name());
      case ColumnDefault.None _ when column.nullable() -> Literals.NULL;
      case ColumnDefault.None _ when column.autoIncrement() -> Literals.of(0);
      case ColumnDefault.None _ when column.type().kind() == TypeKind.ENUM -> Literals.of(1);
      // Storing it gives the implicit value, with a warning.
      case ColumnDefault.None _ when !context.session().sqlMode().isStrict() -> Literals.NULL;
      case ColumnDefault.None _ -> throw noDefault(column.name());
    };
  }

  private static SqlException noDefault(String column) {
    return new SqlException(
        ErrorCode.NO_DEFAULT, "Field '" + column + "' doesn't have a default value");
  }
}
