package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.ast.ExpressionNode.ColumnName;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.expression.Expression;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The names in ON DUPLICATE KEY UPDATE: those of the row that is in the way, and of the new row.
 */
final class UpsertNames implements Names {
  /** The names that the source of an INSERT gives to the values of the new row. */
  interface Offered {
    Offered NONE = _ -> Optional.empty();

    Optional<Expression> find(ColumnName name);
  }

  private final BindingContext context;
  private final TableSchema table;
  private final Scope existing;
  private final Offered offered;

  UpsertNames(BindingContext context, TableSchema table, Scope existing, Offered offered) {
    this.context = context;
    this.table = table;
    this.existing = existing;
    this.offered = offered;
  }

  /** The names of {@code VALUES (...) AS alias}, which fills these columns. */
  static Offered ofAlias(
      BindingContext context,
      TableSchema table,
      List<Integer> columns,
      StatementNode.RowAlias alias) {
    if (alias.name().equals(table.name())) {
      throw new SqlException(
          ErrorCode.TABLE_GIVEN_TWICE, "Not unique table/alias: '" + alias.name() + "'");
    }
    if (!alias.columns().isEmpty() && alias.columns().size() != columns.size()) {
      throw new SqlException(
          ErrorCode.WRONG_COLUMN_NAME_COUNT,
          "In definition of row alias, VALUES list and column names list have different column counts");
    }
    Identifiers.checkDistinct(alias.columns());
    Map<String, Integer> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (int column : columns) {
      byName.put(
          alias.columns().isEmpty()
              ? table.columns().get(column).name()
              : alias.columns().get(byName.size()),
          column);
    }
    return name ->
        name.database() == null && (name.table() == null || name.table().equals(alias.name()))
            ? Optional.ofNullable(byName.get(name.name()))
                .map(column -> newValue(context, table, column))
            : Optional.empty();
  }

  @Override
  public Expression column(ColumnName name) {
    Optional<Expression> ofNewRow = offered.find(name);
    if (ofNewRow.isPresent() && existing.find(name).isPresent()) {
      throw new SqlException(
          ErrorCode.AMBIGUOUS_COLUMN, "Column '" + name + "' in field list is ambiguous");
    }
    return ofNewRow.orElseGet(() -> existing.resolve(name, "field list"));
  }

  @Override
  public Expression inserted(ColumnName name) {
    return newValue(context, table, InsertBinder.target(table, name));
  }

  private static Expression newValue(BindingContext context, TableSchema table, int column) {
    return Relation.inLocalTime(
        context,
        new Expression.ColumnRef(
            table.columns().size() + column, table.columns().get(column).type()));
  }
}
