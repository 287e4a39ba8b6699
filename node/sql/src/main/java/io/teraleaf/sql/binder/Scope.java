package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.sql.ast.ExpressionNode.ColumnName;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.session.SystemTable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a FROM clause brings into view. Field {@code i} reads column {@code i} of the
 * clause's plan.
 *
 * @param outer the scope around a subquery
 */
record Scope(List<Field> fields, @Nullable Scope outer) {
  static final Scope EMPTY = new Scope(List.of(), null);

  /** A column of the table or derived table that goes by the name {@code table}. */
  record Field(@Nullable String database, String table, ResultColumn column, Expression value) {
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

  Optional<Field> find(ColumnName name) {
    for (Field field : fields) {
      if (field.column.name().equalsIgnoreCase(name.name())
          && field.belongsTo(name.database(), name.table())) {
        return Optional.of(field);
      }
    }
    return Optional.empty();
  }

  Expression resolve(ColumnName name, String clause) {
    return find(name).orElseThrow(() -> unresolved(name, clause)).value;
  }

  private SqlException unresolved(ColumnName name, String clause) {
    for (Scope around = outer; around != null; around = around.outer) {
      if (around.find(name).isPresent()) {
        return SqlException.notSupported("correlated subqueries");
      }
    }
    return unknownColumn(name.toString(), clause);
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
