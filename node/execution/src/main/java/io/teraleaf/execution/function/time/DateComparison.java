package io.teraleaf.execution.function.time;

import io.teraleaf.core.convert.IrregularDates;
import io.teraleaf.core.convert.TemporalParser;
import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.function.call.Accepts;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.call.Rows;
import io.teraleaf.execution.function.cast.TemporalCasts;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.DateOrdering;

/** The functions that the planner adds where dates are compared. */
public final class DateComparison {
  private DateComparison() {}

  public static void declare(FunctionTable table) {
    table
        .define(Coercions.CHECKED_DATETIME)
        .takes(Accepts.STRING)
        .optional(Accepts.STRING, Accepts.INTEGER)
        .returns(SqlType.datetime(SqlType.MAX_TIME_SCALE))
        .as(DateComparison::checkedDateTime);
    table
        .define(DateOrdering.RANK)
        .takes(Accepts.ANY)
        .returns(SqlType.BIGINT)
        .as(in -> {
          TypeKind kind = in.type(0).kind();
          return in.mapToLongs(row -> IrregularDates.rank(kind, in.longAt(0, row)));
        });
    table
        .define(DateOrdering.OF_RANK)
        .takes(Accepts.INTEGER)
        .as(in -> {
          TypeKind kind = in.resultType().kind();
          return in.mapToLongs(row -> IrregularDates.ofRank(kind, in.longAt(0, row)));
        });
    table
        .define(DateOrdering.REGULAR)
        .takes(Accepts.ANY)
        .as(in ->
            in.mapToLongs(row -> {
              long date = in.longAt(0, row);
              if (date < Temporals.zero(in.type(0).kind())) {
                throw IrregularDates.refusal("a RANGE with an INTERVAL over", in.type(0), date);
              }
              return date;
            }));
  }

  private static LongVector checkedDateTime(Arguments in) {
    TemporalParser parser = in.workspace().newTemporalParser();
    return in.mapToLongs(row -> {
      BytesVector text = in.strings(0);
      int from = text.starts()[row];
      int to = text.ends()[row];
      if (TemporalParser.isZeroDate(text.data(), from, to)) {
        return Temporals.ZERO_DATETIME;
      }
      if (in.count() > 1) {
        SqlMode mode = new SqlMode((int) in.longAt(2, row));
        long irregular = parser.parseIrregular(text.data(), from, to, mode);
        if (irregular != TemporalParser.INVALID) {
          return read(irregular, DateOrdering.Reading.valueOf(in.strings(1).text(row)));
        }
      }
      long micros = TemporalCasts.parseDateTime(parser, text, in, row);
      if (in.isNull(row)) {
        throw new SqlException(
            ErrorCode.WRONG_VALUE, "Incorrect DATETIME value: '" + Rows.excerpt(text, row) + "'");
      }
      return micros;
    });
  }

  /** A time on the zero date is in order as it is. */
  private static long read(long micros, DateOrdering.Reading reading) {
    if (reading == DateOrdering.Reading.ITSELF || micros >= Temporals.ZERO_DATETIME) {
      return micros;
    }
    return IrregularDates.nextRegular(micros) - (reading == DateOrdering.Reading.BEFORE ? 1 : 0);
  }
}
