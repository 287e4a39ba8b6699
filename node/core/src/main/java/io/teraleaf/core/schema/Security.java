package io.teraleaf.core.schema;

/** Whose rights a view or a procedure uses. */
public enum Security {
  DEFINER,
  INVOKER
}
