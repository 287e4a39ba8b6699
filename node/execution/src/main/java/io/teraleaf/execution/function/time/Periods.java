package io.teraleaf.execution.function.time;

import static io.teraleaf.execution.function.call.Accepts.INTEGER;

import io.teraleaf.core.convert.TemporalParser;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;

/** The functions of months that are written as the numbers YYYYMM or YYMM. */
public final class Periods {
  private Periods() {}

  public static void declare(FunctionTable table) {
    table
        .define("period_add")
        .about("period, n", "The month `n` months after one written as YYYYMM")
        .takes(INTEGER, INTEGER)
        .returns(SqlType.BIGINT)
        .as(in ->
            in.mapToLongs(row -> {
              long month = monthNumber(in, 0, row) + in.longAt(1, row);
              return month / 12 * 100 + month % 12 + 1;
            }));
    table
        .define("period_diff")
        .about("later, earlier", "The months between two that are written as YYYYMM")
        .takes(INTEGER, INTEGER)
        .returns(SqlType.BIGINT)
        .as(in -> in.mapToLongs(row -> monthNumber(in, 0, row) - monthNumber(in, 1, row)));
  }

  private static long monthNumber(Arguments in, int argument, int row) {
    long year = in.longAt(argument, row) / 100;
    long month = in.longAt(argument, row) % 100;
    if (month < 1 || month > 12) {
      throw new SqlException(
          ErrorCode.BAD_ARGUMENTS, "Incorrect arguments to " + in.call().function());
    }
    return (year < 100 ? TemporalParser.fullYear((int) year) : year) * 12 + month - 1;
  }
}
