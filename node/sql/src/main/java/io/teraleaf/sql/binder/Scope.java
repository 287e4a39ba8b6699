package io.teraleaf.sql.binder;

import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.sql.ast.ExpressionNode.ColumnName;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.session.SystemTable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a FROM clause brings into view. Field {@code i} reads column {@code i} of the
 * clause's plan.
 *
 * @param visible the fields that {@code *} lists and that a name without a table can mean. Of two
 *     columns that USING pairs, only one is here
 * @param outer the query around a subquery, where names that are unknown here are looked up
 */
record Scope(List<Field> fields, List<Integer> visible, @Nullable OuterQuery outer) {
  static final Scope EMPTY = new Scope(List.of(), null);

  Scope(List<Field> fields, @Nullable OuterQuery outer) {
    this(fields, Lists.positions(fields.size()), outer);
  }

  /**
   * A column of the table or derived table that goes by the name {@code table}.
   *
   * @param starred whether {@code *} and a natural join take it in
   */
  record Field(
      @Nullable String database,
      String table,
      ResultColumn column,
      Expression value,
      boolean starred) {
    Field(@Nullable String database, String table, ResultColumn column, Expression value) {
      this(database, table, column, value, true);
    }

    /** Stands for a column of row ids, which no name can reach. */
    static Field ofRowIds(int index) {
      return new Field(
          null, "", ResultColumn.of("", RowIds.TYPE), new ColumnRef(index, RowIds.TYPE));
    }

    /** This field as a join gives it. */
    Field joined(int distance, boolean mayBeMissing) {
      boolean nullable = column.nullable() || mayBeMissing;
      return new Field(
          database,
          table,
          new ResultColumn(column.name(), column.type(), nullable, column.origin()),
          Plans.shifted(value, distance),
          starred);
    }

    boolean belongsTo(@Nullable String wantedDatabase, @Nullable String wantedTable) {
      if (SystemTable.isDatabase(database)) {
        return (wantedDatabase == null || SystemTable.isDatabase(wantedDatabase))
            && (wantedTable == null || wantedTable.equalsIgnoreCase(table));
      }
      return (wantedDatabase == null || wantedDatabase.equals(database))
          && (wantedTable == null || wantedTable.equals(table));
    }

    String fullName() {
      return new ColumnName(database, table, column.name()).toString();
    }
  }

  /** What {@code table.*} stands for, or else {@code *}. */
  List<Field> starred(@Nullable TableNode table) {
    return (table == null ? fieldsOf(null, null) : fieldsOf(table.database(), table.name()))
        .stream().filter(Field::starred).toList();
  }

  /** The fields of one table, or else all that are visible. */
  private List<Field> fieldsOf(@Nullable String database, @Nullable String table) {
    return table == null
        ? Lists.pick(fields, visible)
        : fields.stream()
            .filter(field -> !field.table.isEmpty() && field.belongsTo(database, table))
            .toList();
  }

  List<Field> named(ColumnName name) {
    return fieldsOf(name.database(), name.table()).stream()
        .filter(field -> field.column.name().equalsIgnoreCase(name.name()))
        .toList();
  }

  /** The field of this name, if there is exactly one. */
  Optional<Field> find(ColumnName name) {
    List<Field> named = named(name);
    return named.size() == 1 ? Optional.of(named.getFirst()) : Optional.empty();
  }

  Expression resolve(ColumnName name, String clause) {
    List<Field> named = named(name);
    if (named.size() > 1) {
      throw ambiguousColumn(name.toString(), clause);
    }
    if (named.size() == 1) {
      return named.getFirst().value;
    }
    if (outer == null) {
      throw unknownColumn(name.toString(), clause);
    }
    return outer.column(name, clause);
  }

  static SqlException ambiguousColumn(String name, String clause) {
    return new SqlException(
        ErrorCode.AMBIGUOUS_COLUMN, "Column '" + name + "' in " + clause + " is ambiguous");
  }

  static SqlException unknownColumn(String name, String clause) {
    return new SqlException(
        ErrorCode.UNKNOWN_COLUMN, "Unknown column '" + name + "' in '" + clause + "'");
  }

  boolean isNeverNull(Expression expression) {
    return expression instanceof Expression.Literal literal
        ? !literal.value().isNull()
        : fields.stream()
            .anyMatch(field -> !field.column.nullable() && field.value.equals(expression));
  }
}
