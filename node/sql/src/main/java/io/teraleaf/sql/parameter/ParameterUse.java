package io.teraleaf.sql.parameter;

/** What a statement does with a parameter, which decides how exact its type must be. */
public enum ParameterUse {
  /** Part of a condition. */
  TESTED,
  /** Part of an expression whose type may be seen. */
  COMPUTED,
  /** Converted to the type of a column, and no more. */
  STORED
}
