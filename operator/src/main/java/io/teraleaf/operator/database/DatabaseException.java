package io.teraleaf.operator.database;

import java.sql.SQLException;

/** A statement failed, or no aggregator could be reached. */
public final class DatabaseException extends RuntimeException {
  private static final int UNREACHABLE = 0;

  private final int code;

  public DatabaseException(int code, String message) {
    super(message);
    this.code = code;
  }

  DatabaseException(SQLException cause) {
    super(String.valueOf(cause.getMessage()).replaceFirst("^\\(conn=\\d+\\) ", ""), cause);
    code = Math.max(cause.getErrorCode(), UNREACHABLE);
  }

  static DatabaseException unreachable(String message) {
    return new DatabaseException(UNREACHABLE, message);
  }

  /** The MySQL error code, or 0 if the server gave no answer. */
  public int code() {
    return code;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
