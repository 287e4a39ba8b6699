package io.teraleaf.sql.binder;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import java.util.HashMap;
import java.util.Map;

/**
 * A correlated subquery in an UPDATE's SET runs as the rows are read, before any assignment. It is
 * given the new value of a column that has been assigned by then as an expression over the old row.
 */
final class EarlierAssignments {
  private final BindingContext context;
  private final Map<Integer, Expression> values = new HashMap<>();

  EarlierAssignments(BindingContext context) {
    this.context = context;
  }

  void add(int column, SqlType type, Expression value) {
    values.put(
        column,
        Coercions.cast(value.mapColumns(read -> values.getOrDefault(read.index(), read)), type));
  }

  Expression overOldRow(Expression subquery) {
    return context.counted(subquery.mapColumns(this::valueOf));
  }

  private Expression valueOf(ColumnRef column) {
    Expression value = values.get(column.index());
    if (value == null) {
      return column;
    }
    // A TIMESTAMP is assigned in local time but read in UTC.
    if (!context.checked(value).isDeterministic()
        || value.descendants().anyMatch(EarlierAssignments::isTimestamp)) {
      throw SqlException.notSupported(
          "a subquery that reads a random value or a TIMESTAMP from an earlier assignment");
    }
    return value;
  }

  private static boolean isTimestamp(Expression value) {
    return value.type().kind() == TypeKind.TIMESTAMP;
  }
}
