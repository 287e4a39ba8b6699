package io.teraleaf.mysql.handler;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.lang.System.Logger.Level;

/** Turns whatever a command threw into the error that its client sees, so that the node lives. */
public final class Failures {
  private static final System.Logger LOG = System.getLogger(Failures.class.getName());

  private Failures() {}

  /** Logs anything but a {@link SqlException}, which is no fault of the server. */
  public static SqlException forClient(Throwable failure) {
    if (failure instanceof SqlException expected) {
      return expected;
    }
    LOG.log(Level.ERROR, "A statement failed unexpectedly", failure);
    return switch (failure) {
      case StackOverflowError _ ->
          new SqlException(
              ErrorCode.NESTING_TOO_DEEP, "Thread stack overrun: the statement is too complex");
      case OutOfMemoryError error -> SqlException.outOfMemory(error);
      default -> new SqlException(ErrorCode.INTERNAL, "Internal error: " + failure);
    };
  }
}
