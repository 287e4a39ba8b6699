package io.teraleaf.server.variable;

import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.sql.expression.Expression.Literal;

/** A value that SET offers to a system variable. */
record Proposal(String variable, Literal given, Warnings warnings) {
  boolean isNull() {
    return given.value().isNull();
  }

  String text() {
    return isNull() ? "NULL" : ValueText.of(given.type(), given.value());
  }

  /** The text, for a variable that takes nothing else. */
  String string() {
    if (isNull()) {
      throw badValue(text());
    }
    if (!given.type().isString()) {
      throw wrongType();
    }
    return text();
  }

  void warnOfTruncation() {
    warnings.warn(
        ErrorCode.TRUNCATED_WRONG_VALUE,
        "Truncated incorrect %s value: '%s'".formatted(variable, text()));
  }

  SqlException badValue(String value) {
    return new SqlException(
        ErrorCode.BAD_VARIABLE_VALUE,
        "Variable '%s' can't be set to the value of '%s'".formatted(variable, value));
  }

  SqlException wrongType() {
    return new SqlException(
        ErrorCode.WRONG_VARIABLE_TYPE, "Incorrect argument type to variable '" + variable + "'");
  }

  SqlException notSupported(String value) {
    return SqlException.notSupported(variable + " = " + value);
  }
}
