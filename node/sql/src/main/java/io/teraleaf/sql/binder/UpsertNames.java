package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.ExpressionNode.ColumnName;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.session.Variable;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The names in ON DUPLICATE KEY UPDATE: those of the row that is in the way, and of the new row.
 */
final class UpsertNames implements Names {
  private final BindingContext context;
  private final TableSchema table;
  private final Scope existing;

  /** The names that the source of the INSERT brings. */
  private final Scope source;

  /** The column of the new row that holds each of those, if one does. */
  private final Map<Scope.Field, Integer> storedIn;

  /** The variables that stand for fields of a file, which the new row no longer has. */
  private final Set<Variable> fileFields;

  UpsertNames(BindingContext context, TableSchema table) {
    this(context, table, Set.of());
  }

  UpsertNames(BindingContext context, TableSchema table, Set<Variable> fileFields) {
    this.fileFields = fileFields;
    this.context = context;
    this.table = table;
    existing = Relation.ofTable(context, table, table.name(), null).scope();
    source = Scope.EMPTY;
    storedIn = Map.of();
  }

  private UpsertNames(UpsertNames base, Scope source, Map<Scope.Field, Integer> storedIn) {
    context = base.context;
    table = base.table;
    existing = base.existing;
    fileFields = base.fileFields;
    this.source = source;
    this.storedIn = storedIn;
  }

  /** With the names of {@code VALUES (...) AS alias}, which fills these columns. */
  UpsertNames withAlias(StatementNode.RowAlias alias, List<Integer> columns) {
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
    Map<Scope.Field, Integer> fields = new LinkedHashMap<>();
    for (int column : columns) {
      ColumnSchema stored = table.columns().get(column);
      String name = alias.columns().isEmpty() ? stored.name() : alias.columns().get(fields.size());
      fields.put(
          new Scope.Field(
              null, alias.name(), ResultColumn.of(name, stored.type()), newValue(column)),
          column);
    }
    return new UpsertNames(this, new Scope(List.copyOf(fields.keySet()), null), fields);
  }

  /** With the names of the FROM clause of the query that fills these columns. */
  UpsertNames withQuery(QueryNode query, Scope from, List<Integer> columns) {
    if (!query.groupBy().isEmpty()) {
      return this;
    }
    Map<Scope.Field, Integer> fields = new HashMap<>();
    Iterator<Integer> targets = columns.iterator();
    for (QueryNode.Item item : query.items()) {
      switch (item) {
        case QueryNode.AllColumns(TableNode of, _, _) ->
            from.starred(of).forEach(field -> fields.put(field, targets.next()));
        case QueryNode.Named(ExpressionNode value, String _, boolean _) -> {
          int target = targets.next();
          if (value instanceof ColumnName name) {
            from.find(name).ifPresent(field -> fields.put(field, target));
          }
        }
      }
    }
    return new UpsertNames(this, from, fields);
  }

  /** The columns of the row that is in the way. */
  Scope existing() {
    return existing;
  }

  @Override
  public Expression column(ColumnName name) {
    List<Scope.Field> offered = source.named(name);
    if (offered.isEmpty()) {
      return existing.resolve(name, "field list");
    }
    if (offered.size() > 1 || existing.find(name).isPresent()) {
      throw Scope.ambiguousColumn(name.toString(), "field list");
    }
    Integer column = storedIn.get(offered.getFirst());
    SqlType type = offered.getFirst().column().type();
    if (column == null || !survives(type, table.columns().get(column).type())) {
      throw SqlException.notSupported(
          "reading " + name + " in ON DUPLICATE KEY UPDATE, as it is not inserted unchanged");
    }
    return Coercions.cast(newValue(column), type);
  }

  @Override
  public Expression inserted(ColumnName name) {
    return newValue(InsertBinder.target(table, name));
  }

  @Override
  public Optional<Expression> variable(Variable variable) {
    if (fileFields.contains(variable)) {
      throw SqlException.notSupported(
          "reading field @" + variable.name() + " in ON DUPLICATE KEY UPDATE; use VALUES(column)");
    }
    return Optional.empty();
  }

  /** Whether a value that a column accepts can be read back from it as it was. */
  private static boolean survives(SqlType value, SqlType column) {
    if (value.equals(column)) {
      return true;
    }
    if (column.kind() == TypeKind.YEAR || column.kind() == TypeKind.BIT) {
      return false;
    }
    if (value.isPlainString() && column.isPlainString()) {
      // CHAR drops final spaces, and BINARY adds zeros.
      return column.kind() != TypeKind.CHAR
          || (value.kind() == TypeKind.CHAR && column.collation() != Collation.BINARY);
    }
    return value.isExact() && column.isExact() && value.scale() <= column.scale();
  }

  private Expression newValue(int column) {
    return Relation.inLocalTime(
        context,
        new Expression.ColumnRef(
            table.columns().size() + column, table.columns().get(column).type()));
  }
}
