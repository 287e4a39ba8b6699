package io.teraleaf.execution.expression;

/** When compound expressions are compiled to bytecode. */
public enum CompileMode {
  /** In the background, once an expression of that shape has seen many rows. */
  AUTO,
  /** Before the first row. */
  ALWAYS,
  NEVER
}
