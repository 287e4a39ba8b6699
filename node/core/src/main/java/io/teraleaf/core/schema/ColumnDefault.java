package io.teraleaf.core.schema;

import io.teraleaf.core.type.Value;

/** What a column gets when a row leaves it out. */
public sealed interface ColumnDefault {
  /** NULL where the column allows it, and otherwise an error. */
  record None() implements ColumnDefault {}

  /** A value of the column's type. */
  record Constant(Value value) implements ColumnDefault {}

  record CurrentTimestamp() implements ColumnDefault {}
}
