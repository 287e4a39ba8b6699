package io.teraleaf.core.schema;

import io.teraleaf.core.type.Value;

/** What a column gets when a row leaves it out. */
public sealed interface ColumnDefault {
  /** NULL where the column allows it, and otherwise an error. */
  record None() implements ColumnDefault {}

  /** A value of the column's type. */
  record Constant(Value value) implements ColumnDefault {}

  record CurrentTimestamp() implements ColumnDefault {}

  /** A value that is worked out for each row. */
  sealed interface OfRow extends ColumnDefault {
    StoredExpression expression();
  }

  /** {@code DEFAULT (expression)}. */
  record Computed(StoredExpression expression) implements OfRow {}

  /**
   * {@code AS (expression)}: the only value that the column can have.
   *
   * @param stored as it was declared; the values of a VIRTUAL column are stored too
   */
  record Generated(StoredExpression expression, boolean stored) implements OfRow {}
}
