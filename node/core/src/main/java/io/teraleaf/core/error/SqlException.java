package io.teraleaf.core.error;

import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A failure that the client is told about: bad input or a failed environment, never a bug. */
public final class SqlException extends RuntimeException {
  private final ErrorCode code;
  private final transient @Nullable Signal signal;
  private transient @Nullable String text;
  private int position;

  public SqlException(ErrorCode code, String message) {
    this(code, message, null);
  }

  public SqlException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
    signal = null;
  }

  /** What SIGNAL raises. */
  public SqlException(Warnings.Entry condition) {
    super(condition.message(), null, false, false);
    code = condition.code();
    signal = condition.signal();
  }

  /** The failure as the client and the diagnostics see it. */
  public Warnings.Entry condition() {
    return new Warnings.Entry(Warnings.Level.ERROR, code, getMessage(), signal);
  }

  public static SqlException notSupported(String feature) {
    return new SqlException(
        ErrorCode.NOT_SUPPORTED, "This version of Teraleaf doesn't yet support '" + feature + "'");
  }

  /** For a table where a view is needed, or the reverse. */
  public static SqlException wrongKind(String database, String name, String wanted) {
    return new SqlException(
        ErrorCode.WRONG_KIND_OF_TABLE, "'" + database + "." + name + "' is not " + wanted);
  }

  public static SqlException interrupted() {
    return new SqlException(ErrorCode.INTERRUPTED, "Query execution was interrupted");
  }

  public static SqlException outOfMemory(OutOfMemoryError cause) {
    return new SqlException(ErrorCode.MEMORY_LIMIT, "The node ran out of memory", cause);
  }

  public static SqlException corruptFile(Path file, String problem) {
    return new SqlException(ErrorCode.CORRUPT_FILE, "File '" + file + "' is damaged: " + problem);
  }

  public static SqlException diskFailure(Path file, IOException cause) {
    String reason = String.valueOf(cause.getMessage());
    return reason.contains("No space left") || reason.contains("quota exceeded")
        ? new SqlException(
            ErrorCode.DISK_FULL, "Disk full: there is no space left for '" + file + "'", cause)
        : new SqlException(ErrorCode.STORAGE_FAILURE, "Cannot use '" + file + "': " + cause, cause);
  }

  /** Notes the character of a statement's text at which it failed. */
  public SqlException at(String text, int position) {
    this.text = text;
    this.position = position;
    return this;
  }

  /** Empty unless the place is known, and is in this text rather than in one that it runs. */
  public OptionalInt positionIn(String statement) {
    return statement.equals(text) ? OptionalInt.of(position) : OptionalInt.empty();
  }

  public ErrorCode code() {
    return code;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
