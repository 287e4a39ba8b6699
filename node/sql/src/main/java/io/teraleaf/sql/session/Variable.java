package io.teraleaf.sql.session;

/** A user, system or local variable. Its name is in lower case. */
public record Variable(Scope scope, String name) {
  public enum Scope {
    /** {@code @name}. */
    USER,
    /** A system variable with no scope given: the session's, or else the global one. */
    DEFAULT,
    /** A variable or parameter of the running procedure, by a name that no other of them has. */
    LOCAL,
    SESSION,
    GLOBAL,
    /** What SET TRANSACTION assigns when it names no scope. */
    NEXT_TRANSACTION
  }
}
