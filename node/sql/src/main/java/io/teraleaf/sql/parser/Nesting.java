package io.teraleaf.sql.parser;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.function.Supplier;

/** Counts how deep a syntax tree has grown, and holds it to the limits. */
final class Nesting {
  static final int MAX_EXPRESSION_DEPTH = 200;
  static final int MAX_QUERY_DEPTH = 32;

  private int expressions;
  private int queries;

  <T> T inExpression(Supplier<T> build) {
    if (++expressions > MAX_EXPRESSION_DEPTH) {
      throw expressionTooDeep();
    }
    T built = build.get();
    expressions--;
    return built;
  }

  <T> T inQuery(Supplier<T> build) {
    if (++queries > MAX_QUERY_DEPTH) {
      throw new SqlException(
          ErrorCode.NESTING_TOO_DEEP,
          "Queries are nested more than " + MAX_QUERY_DEPTH + " levels deep");
    }
    T built = build.get();
    queries--;
    return built;
  }

  static SqlException expressionTooDeep() {
    return new SqlException(
        ErrorCode.NESTING_TOO_DEEP,
        "An expression is nested more than " + MAX_EXPRESSION_DEPTH + " levels deep");
  }
}
