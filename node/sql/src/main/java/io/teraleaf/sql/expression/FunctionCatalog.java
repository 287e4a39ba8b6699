package io.teraleaf.sql.expression;

import java.util.List;

/** The functions and operators that execution offers to the binder. */
public interface FunctionCatalog {
  /**
   * Types a call, converting its arguments as needed.
   *
   * @param name a function's name in lower case, or an operator such as {@code +}
   * @throws SqlException if there is no such function or it cannot take these arguments
   */
  Expression resolve(String name, List<Expression> arguments);
}
