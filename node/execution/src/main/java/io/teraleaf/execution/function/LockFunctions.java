package io.teraleaf.execution.function;

import io.teraleaf.core.convert.Utf8;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.execution.expression.ConnectionLocks;
import io.teraleaf.execution.function.call.Accepts;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.Definition;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.call.Rows;
import java.util.Locale;

/** The functions of named locks. The optimizer keeps them on the connection's node. */
final class LockFunctions {
  private static final int MAX_NAME_LENGTH = 64;
  private static final double NANOS_PER_SECOND = 1e9;

  /** Computes a function of a lock's name. */
  private interface OfName {
    long apply(Arguments in, int row, ConnectionLocks locks, String name);
  }

  private LockFunctions() {}

  static void declare(FunctionTable table) {
    define(table, "get_lock", Accepts.STRING, Accepts.DOUBLE)
        .about(
            "name, seconds",
            "1 once the connection holds the [named lock](locks.md#named-locks), or 0 after that time; a negative one has no end")
        .as(byName(LockFunctions::take));
    define(table, "release_lock", Accepts.STRING)
        .about("name", "1 if the connection held the lock, 0 if another does, NULL if none does")
        .as(
            byName((in, row, locks, name) ->
                locks.release(name) ? 1 : locks.holderOf(name).isPresent() ? 0 : in.nullAt(row)));
    define(table, "release_all_locks")
        .about("", "How many holds on named locks the connection has given up")
        .as(in -> in.mapToLongs(_ -> SessionFunctions.session(in).locks().releaseAll()));
    define(table, "is_free_lock", Accepts.STRING)
        .about("name", "Whether no connection holds the lock")
        .as(byName((_, _, locks, name) -> locks.holderOf(name).isEmpty() ? 1 : 0));
    define(table, "is_used_lock", Accepts.STRING)
        .about("name", "The id of the connection that holds the lock, or NULL")
        .as(byName((in, row, locks, name) -> locks.holderOf(name).orElseGet(() -> in.nullAt(row))));
  }

  private static Definition define(FunctionTable table, String name, Accepts... arguments) {
    return table
        .define(name)
        .takes(arguments)
        .seesNulls()
        .nondeterministic()
        .returns(SqlType.BIGINT);
  }

  private static Definition.Kernel byName(OfName function) {
    return in ->
        in.mapToLongs(
            row -> function.apply(in, row, SessionFunctions.session(in).locks(), name(in, row)));
  }

  private static long take(Arguments in, int row, ConnectionLocks locks, String name) {
    double seconds = in.vector(1).isNull(row) ? 0 : in.doubles(1)[row];
    return locks.take(name, seconds < 0 ? Long.MAX_VALUE : (long) (seconds * NANOS_PER_SECOND))
        ? 1
        : 0;
  }

  private static String name(Arguments in, int row) {
    BytesVector names = in.strings(0);
    if (names.isNull(row)
        || names.length(row) == 0
        || !Utf8.isValid(names.data(), names.starts()[row], names.ends()[row])) {
      throw new SqlException(
          ErrorCode.BAD_LOCK_NAME, "Incorrect user-level lock name: it is empty, NULL or no text");
    }
    if (Utf8.characters(names.data(), names.starts()[row], names.ends()[row]) > MAX_NAME_LENGTH) {
      throw new SqlException(
          ErrorCode.LOCK_NAME_TOO_LONG,
          "User-level lock name '%s' should not exceed %d characters."
              .formatted(Rows.excerpt(names, row), MAX_NAME_LENGTH));
    }
    return names.text(row).toLowerCase(Locale.ROOT);
  }
}
