package io.teraleaf.execution.scan;

import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import java.util.List;

/**
 * Expressions together with just the table columns that they read, so that no other is decoded.
 *
 * @param expressions these refer to positions in {@code columns}
 */
public record ColumnExpressions(List<Integer> columns, List<Expression> expressions) {
  /** From expressions that refer to the table's columns. */
  public static ColumnExpressions of(List<Expression> overTable) {
    List<Integer> columns =
        overTable.stream()
            .flatMap(expression -> expression.inputColumns().stream())
            .distinct()
            .toList();
    return new ColumnExpressions(
        columns,
        overTable.stream()
            .map(expression ->
                expression.mapColumns(
                    column -> new ColumnRef(columns.indexOf(column.index()), column.type())))
            .toList());
  }
}
