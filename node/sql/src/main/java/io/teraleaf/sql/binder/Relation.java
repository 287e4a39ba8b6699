package io.teraleaf.sql.binder;

import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.text.Literals;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows, and the names by which a query knows their columns. */
record Relation(Plan plan, Scope scope) {
  static Relation ofTable(
      BindingContext context, TableSchema table, String alias, @Nullable Scope outer) {
    List<Scope.Field> fields = new ArrayList<>();
    for (ColumnSchema column : table.columns()) {
      ResultColumn.Origin origin =
          new ResultColumn.Origin(table.database(), table.name(), alias, column.name());
      Expression value = inLocalTime(context, new ColumnRef(fields.size(), column.type()));
      fields.add(
          new Scope.Field(
              table.database(),
              alias,
              new ResultColumn(column.name(), column.type(), column.nullable(), origin),
              value));
    }
    return new Relation(context.rowsOf(table), new Scope(List.copyOf(fields), outer));
  }

  static Expression inLocalTime(BindingContext context, Expression column) {
    return column.type().kind() != TypeKind.TIMESTAMP
            || context.zone().normalized().equals(ZoneOffset.UTC)
        ? column
        : context.call("$from_utc", List.of(column, Literals.of(context.session().timeZone())));
  }

  /** The result of a query, under an alias. */
  static Relation ofResult(
      Plan plan, List<ResultColumn> columns, String alias, @Nullable Scope outer) {
    Identifiers.checkDistinct(columns.stream().map(ResultColumn::name).toList());
    List<Scope.Field> fields = new ArrayList<>();
    for (ResultColumn column : columns) {
      fields.add(new Scope.Field(null, alias, column, new ColumnRef(fields.size(), column.type())));
    }
    return new Relation(plan, new Scope(List.copyOf(fields), outer));
  }
}
