package io.teraleaf.execution.function;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.expression.SessionLink;
import io.teraleaf.execution.function.call.Accepts;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.sql.expression.Coercions;
import java.util.List;
import java.util.Locale;

/** The functions that act on the connection. The optimizer keeps them on its node. */
final class SessionFunctions {
  private static final double NANOS_PER_SECOND = 1e9;

  private SessionFunctions() {}

  static void declare(FunctionTable table) {
    table
        .define("sleep")
        .about(
            "seconds",
            "0, after that time, for each row. It runs on the aggregator, and holds up only its own connection")
        .takes(Accepts.DOUBLE)
        .seesNulls()
        .nondeterministic()
        .returns(SqlType.BIGINT)
        .as(SessionFunctions::sleep);
    table
        .define("last_insert_id")
        .about("x", "`x`, which `LAST_INSERT_ID()` gives from the next statement on")
        .takes(Accepts.ANY)
        .aligns(arguments -> List.of(Coercions.cast(arguments.getFirst(), SqlType.BIGINT_UNSIGNED)))
        .seesNulls()
        .nondeterministic()
        .as(SessionFunctions::keepLast);
  }

  private static ColumnVector sleep(Arguments in) {
    SessionLink session = session(in);
    return in.mapToLongs(row -> {
      double seconds = in.doubles(0)[row];
      if (in.vector(0).isNull(row) || seconds < 0) {
        throw new SqlException(ErrorCode.BAD_ARGUMENTS, "Incorrect arguments to sleep");
      }
      session.sleep((long) (seconds * NANOS_PER_SECOND));
      return 0;
    });
  }

  private static ColumnVector keepLast(Arguments in) {
    ColumnVector ids = in.vector(0);
    int last = in.size() - 1;
    if (last >= 0) {
      session(in).setLastInsertId(ids.isNull(last) ? 0 : in.bits(0)[last]);
    }
    return ids;
  }

  static SessionLink session(Arguments in) {
    SessionLink session = in.workspace().context().bindings().session();
    if (session == null) {
      throw SqlException.notSupported(
          in.call().function().toUpperCase(Locale.ROOT) + " in this part of a statement");
    }
    return session;
  }
}
