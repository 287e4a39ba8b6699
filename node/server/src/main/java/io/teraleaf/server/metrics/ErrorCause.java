package io.teraleaf.server.metrics;

import io.teraleaf.core.error.ErrorCode;
import java.util.Locale;

/** The values of the {@code cause} label, which sorts errors by who can mend them. */
enum ErrorCause {
  /** The statement or its data is wrong, or its client has gone. */
  CLIENT,
  CONFLICT,
  KILLED,
  UNAVAILABLE,
  OVERLOAD,
  MEMORY,
  STORAGE,
  INTERNAL;

  static ErrorCause of(ErrorCode code) {
    return switch (code) {
      case DEADLOCK,
          WRITE_CONFLICT,
          LOCK_WAIT_TIMEOUT,
          LOCK_NOWAIT,
          DUPLICATE_KEY,
          SNAPSHOT_TOO_OLD,
          TABLE_CHANGED ->
          CONFLICT;
      case INTERRUPTED -> KILLED;
      case QUERY_QUEUE_FULL, QUERY_QUEUE_TIMEOUT -> OVERLOAD;
      case NODE_UNAVAILABLE,
          NOT_PRIMARY,
          TRANSACTION_ROLLED_BACK,
          COMMIT_OUTCOME_UNKNOWN,
          SHUTTING_DOWN,
          OPERATION_STALLED ->
          UNAVAILABLE;
      case MEMORY_LIMIT, TABLE_FULL -> MEMORY;
      case DISK_FULL, STORAGE_FAILURE, CORRUPT_FILE -> STORAGE;
      case INTERNAL -> INTERNAL;
      default -> CLIENT;
    };
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
