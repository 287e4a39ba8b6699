package io.teraleaf.execution.scan;

import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import java.util.ArrayList;
import java.util.List;

/**
 * Expressions together with just the table columns that they read, so that no other is decoded.
 *
 * @param expressions these refer to positions in {@code columns}
 */
public record ColumnExpressions(List<Integer> columns, List<Expression> expressions) {
  /** From expressions that refer to the table's columns. */
  public static ColumnExpressions of(List<Expression> overTable) {
    List<Integer> columns = new ArrayList<>();
    List<Expression> expressions = new ArrayList<>(overTable.size());
    for (Expression expression : overTable) {
      expressions.add(
          expression.mapColumns(column -> {
            if (!columns.contains(column.index())) {
              columns.add(column.index());
            }
            return new ColumnRef(columns.indexOf(column.index()), column.type());
          }));
    }
    return new ColumnExpressions(columns, expressions);
  }
}
