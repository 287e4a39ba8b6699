package io.teraleaf.operator.database;

import java.sql.SQLException;
import java.util.Set;

/** A statement failed, or no aggregator could be reached. */
public final class DatabaseException extends RuntimeException {
  private static final int UNREACHABLE = 0;

  /** The errors of a node that stops or is lost, of a wait that timed out, and of KILL. */
  private static final Set<Integer> PASSING =
      Set.of(UNREACHABLE, 1053, 1180, 1205, 1317, 1402, 1412, 1429);

  /** The errors of a login that is wrong, locked or slowed, and of a missing global privilege. */
  private static final Set<Integer> DENIALS = Set.of(1045, 3118, 3955, 1227);

  private final int code;

  public DatabaseException(int code, String message) {
    super(message);
    this.code = code;
  }

  DatabaseException(SQLException cause) {
    super(String.valueOf(cause.getMessage()).replaceFirst("^\\(conn=\\d+\\) ", ""), cause);
    code = Math.max(cause.getErrorCode(), UNREACHABLE);
  }

  public static DatabaseException unreachable(String message) {
    return new DatabaseException(UNREACHABLE, message);
  }

  /** The MySQL error code, or 0 if the server gave no answer. */
  public int code() {
    return code;
  }

  /** Whether the statement may well succeed later, with nothing mended by anyone. */
  public boolean isPassing() {
    return PASSING.contains(code);
  }

  public boolean isAnswer() {
    return code != UNREACHABLE;
  }

  /** Whether the fault lies with the session's account. */
  public boolean isDenial() {
    return DENIALS.contains(code);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
