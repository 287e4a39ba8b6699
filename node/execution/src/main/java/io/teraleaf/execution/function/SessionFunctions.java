package io.teraleaf.execution.function;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.expression.AssignedVariables;
import io.teraleaf.execution.expression.SessionLink;
import io.teraleaf.execution.function.call.Accepts;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.cast.Casts;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.session.Variable;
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
    table.define(Variable.ASSIGN).seesNulls().nondeterministic().as(SessionFunctions::assign);
    table.define(Variable.READ).nondeterministic().as(SessionFunctions::read);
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

  private static ColumnVector assign(Arguments in) {
    if (in.size() > 0) {
      variables(in)
          .set(in.strings(0).text(0), new Literal(in.vector(1).get(in.size() - 1), in.type(1)));
    }
    return in.vector(1);
  }

  private static ColumnVector read(Arguments in) {
    if (in.size() == 0) {
      return ColumnVector.repeat(in.resultType().layout(), Value.NULL, 0);
    }
    Literal held = variables(in).get(in.strings(0).text(0));
    ColumnVector values = ColumnVector.repeat(held.type().layout(), held.value(), in.size());
    return held.type().equals(in.resultType())
        ? values
        : Casts.apply(values, held.type(), in.resultType(), in.workspace());
  }

  private static AssignedVariables variables(Arguments in) {
    SessionLink session = in.workspace().context().bindings().session();
    AssignedVariables variables = session == null ? null : session.variables();
    if (variables == null) {
      throw SqlException.notSupported("an assigned variable in this part of a statement");
    }
    return variables;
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
