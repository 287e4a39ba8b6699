package io.teraleaf.sql.statement;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.sql.expression.Expression;

/** Some cells of one column of a VALUES list. Rows count from 0 and ascend. */
public sealed interface Cells {
  /** Value {@code i} belongs to row {@code rows[i]}. A NULL may be in a group of any type. */
  record Literals(int[] rows, SqlType type, ColumnVector values) implements Cells {}

  /** The word DEFAULT. */
  record Defaults(int[] rows) implements Cells {}

  /** An expression that reads no column. */
  record Computed(int row, Expression value) implements Cells {}
}
