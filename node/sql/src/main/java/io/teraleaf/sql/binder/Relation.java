package io.teraleaf.sql.binder;

import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.text.Literals;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rows, and the names by which a query knows their columns.
 *
 * @param locked the tables whose rows the query is to lock
 */
record Relation(Plan plan, Scope scope, List<Plan.Locked> locked) {
  Relation(Plan plan, Scope scope) {
    this(plan, scope, List.of());
  }

  /** This relation, if it is a stored table, with its row ids as one more column. */
  Relation locking(LockPolicy policy) {
    if (!(plan instanceof Plan.Scan scan)) {
      return this;
    }
    int width = scan.columns().size();
    List<Integer> columns =
        Stream.concat(scan.columns().stream(), Stream.of(RowIds.COLUMN)).toList();
    List<Scope.Field> fields =
        Stream.concat(scope.fields().stream(), Stream.of(Scope.Field.ofRowIds(width))).toList();
    return new Relation(
        new Plan.Scan(scan.table(), columns, List.of()),
        new Scope(fields, scope.visible(), scope.outer()),
        List.of(new Plan.Locked(scan.table(), width, policy)));
  }

  static Relation ofTable(
      BindingContext context, TableSchema table, String alias, @Nullable OuterQuery outer) {
    List<Integer> all = table.allColumns();
    return ofTable(context, table, new Plan.Scan(table, all, List.of()), alias, outer);
  }

  static Relation ofTable(
      BindingContext context,
      TableSchema table,
      Plan rows,
      String alias,
      @Nullable OuterQuery outer) {
    List<Scope.Field> fields = new ArrayList<>();
    for (ColumnSchema column : table.columns()) {
      ResultColumn.Origin origin =
          new ResultColumn.Origin(table.database(), table.name(), alias, column.name());
      Expression value = inLocalTime(context, new ColumnRef(fields.size(), column.type()));
      fields.add(
          new Scope.Field(
              table.database(),
              alias,
              // No name reaches a column that only a key needs.
              new ResultColumn(
                  column.isDeclared() ? column.name() : "",
                  column.type(),
                  column.nullable(),
                  origin),
              value,
              column.isVisible()));
    }
    return new Relation(rows, new Scope(List.copyOf(fields), outer));
  }

  static Expression inLocalTime(BindingContext context, Expression column) {
    return column.type().kind() != TypeKind.TIMESTAMP
            || context.zone().normalized().equals(ZoneOffset.UTC)
        ? column
        : context.call("$from_utc", List.of(column, Literals.of(context.session().timeZone())));
  }

  /** The result of a query as a table, whose columns need names of their own. */
  static Relation ofResult(
      Plan plan, List<ResultColumn> columns, String alias, @Nullable OuterQuery outer) {
    Identifiers.checkDistinct(columns.stream().map(ResultColumn::name).toList());
    return ofColumns(plan, columns, alias, outer);
  }

  static Relation ofColumns(
      Plan plan, List<ResultColumn> columns, String alias, @Nullable OuterQuery outer) {
    List<Scope.Field> fields = new ArrayList<>();
    for (ResultColumn column : columns) {
      fields.add(new Scope.Field(null, alias, column, new ColumnRef(fields.size(), column.type())));
    }
    return new Relation(plan, new Scope(List.copyOf(fields), outer));
  }
}
