package io.teraleaf.sql.session;

/** A user or system variable. Its name is in lower case. */
public record Variable(Scope scope, String name) {
  public enum Scope {
    /** {@code @name}. */
    USER,
    /** A system variable with no scope given: the session's, or else the global one. */
    DEFAULT,
    SESSION,
    GLOBAL,
    /** What SET TRANSACTION assigns when it names no scope. */
    NEXT_TRANSACTION
  }
}
