package io.teraleaf.sql.session;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.expression.Expression;

/** A user, system or local variable. Its name is in lower case. */
public record Variable(Scope scope, String name) {
  /** The function, of a name and a value, that {@code @name := value} becomes. */
  public static final String ASSIGN = "$assign";

  /** The function, of a name, that reads a variable which the same statement assigns. */
  public static final String READ = "$variable";

  public static boolean isAccess(Expression expression) {
    return expression instanceof Expression.Call call
        && (call.function().equals(ASSIGN) || call.function().equals(READ));
  }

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

  public SqlException setByFunction() {
    return SqlException.notSupported("reading @" + name + ", which a stored function sets");
  }
}
