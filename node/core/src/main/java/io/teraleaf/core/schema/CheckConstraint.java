package io.teraleaf.core.schema;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;

/**
 * A condition that is not false for any row.
 *
 * @param enforced false after {@code NOT ENFORCED}
 */
public record CheckConstraint(String name, StoredExpression condition, boolean enforced) {
  public SqlException violation() {
    return new SqlException(
        ErrorCode.CHECK_VIOLATED, "Check constraint '" + name + "' is violated.");
  }
}
