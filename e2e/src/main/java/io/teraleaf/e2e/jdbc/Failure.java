package io.teraleaf.e2e.jdbc;

import java.sql.SQLException;

/** What the error of a write tells its client. */
public enum Failure {
  /** Nothing of it is stored. */
  ROLLED_BACK,
  /** All of it is stored, or nothing. */
  OUTCOME_UNKNOWN;

  private static final int COMMIT_OUTCOME_UNKNOWN = 1180;

  public static Failure of(SQLException error) {
    return error.getErrorCode() == COMMIT_OUTCOME_UNKNOWN || isDisconnection(error)
        ? OUTCOME_UNKNOWN
        : ROLLED_BACK;
  }

  public static boolean isDisconnection(SQLException error) {
    return error.getErrorCode() == 0 || String.valueOf(error.getSQLState()).startsWith("08");
  }
}
