package io.teraleaf.execution.function.time;

import static io.teraleaf.core.convert.Temporals.MICROS_PER_DAY;
import static io.teraleaf.execution.function.call.Accepts.ANY;
import static io.teraleaf.execution.function.call.Accepts.DATE;
import static io.teraleaf.execution.function.call.Accepts.DATETIME;
import static io.teraleaf.execution.function.call.Accepts.INTEGER;
import static io.teraleaf.execution.function.call.Accepts.STRING;
import static io.teraleaf.execution.function.call.Accepts.TIME;

import io.teraleaf.core.convert.TemporalParser;
import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.function.call.Accepts;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.cast.TemporalCasts;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Expression;
import java.util.List;

/** Adding intervals to dates, and the differences between them. */
public final class DateArithmetic {
  static final SqlType DATETIME_TEXT = SqlType.varchar(26);

  private DateArithmetic() {}

  public static void declare(FunctionTable table) {
    table
        .define("date_add")
        .about(
            "d, INTERVAL n unit",
            "A later time. Also `d + INTERVAL n unit`, and `ADDDATE`, which takes a number of days too")
        .takes(ANY, ANY, STRING)
        .aligns(DateArithmetic::operands)
        .returns(DateArithmetic::sumType)
        .as(in -> add(in, 1));
    table
        .define("date_sub")
        .about("d, INTERVAL n unit", "An earlier time. Also `d - INTERVAL n unit`, and `SUBDATE`")
        .takes(ANY, ANY, STRING)
        .aligns(DateArithmetic::operands)
        .returns(DateArithmetic::sumType)
        .as(in -> add(in, -1));
    table
        .define("timestampadd")
        .about("unit, n, d", "As `DATE_ADD`")
        .takes(STRING, ANY, ANY)
        .rewrites(arguments -> table.resolve("date_add", arguments.reversed()));
    table
        .define("datediff")
        .about("later, earlier", "The days between two dates")
        .takes(DATE, DATE)
        .returns(SqlType.BIGINT)
        .as(in -> in.mapToLongs(row -> in.longAt(0, row) - in.longAt(1, row)));
    table
        .define("timestampdiff")
        .about("unit, earlier, later", "The whole units between two times")
        .takes(STRING, DATETIME, DATETIME)
        .returns(SqlType.BIGINT)
        .as(DateArithmetic::difference);
  }

  private static List<Expression> operands(List<Expression> arguments) {
    List<Unit> fields = Unit.fieldsOf(arguments.getLast());
    Expression value = arguments.getFirst();
    Accepts valueRule =
        switch (value.type().kind()) {
          case DATE -> fields.getLast().isBelowDay() ? DATETIME : DATE;
          case TIME -> fields.getLast().isBelowDay() ? TIME : DATETIME;
          case DATETIME, TIMESTAMP -> DATETIME;
          default -> STRING;
        };
    Expression amount = arguments.get(1);
    if (fields.size() > 1) {
      amount = STRING.convert(amount);
    } else if (fields.getFirst() == Unit.SECOND && !amount.type().isInteger()) {
      amount =
          Coercions.cast(
              amount, SqlType.decimal(SqlType.MAX_LONG_DIGITS, Accepts.secondsScale(amount)));
    } else {
      amount = INTEGER.convert(amount);
    }
    return List.of(valueRule.convert(value), amount, arguments.getLast());
  }

  private static SqlType sumType(List<Expression> arguments) {
    SqlType value = arguments.getFirst().type();
    boolean micros = Unit.fieldsOf(arguments.getLast()).getLast() == Unit.MICROSECOND;
    int scale =
        micros ? SqlType.MAX_TIME_SCALE : Math.max(value.scale(), arguments.get(1).type().scale());
    return switch (value.kind()) {
      case DATE -> value;
      case TIME -> SqlType.time(scale);
      case DATETIME, TIMESTAMP -> SqlType.datetime(scale);
      default -> DATETIME_TEXT;
    };
  }

  private static ColumnVector add(Arguments in, int sign) {
    Interval interval = new Interval(in, sign);
    return switch (in.resultType().kind()) {
      case DATE ->
          in.mapToLongs(
              row -> Temporals.dayOf(interval.addTo(in.longAt(0, row) * MICROS_PER_DAY, row)));
      case DATETIME -> in.mapToLongs(row -> interval.addTo(in.longAt(0, row), row));
      case TIME ->
          in.mapToLongs(row -> {
            long sum = interval.addTo(in.longAt(0, row), row);
            return Math.abs(sum) <= Temporals.MAX_TIME ? sum : TemporalCasts.overflow(in, row);
          });
      default -> addToText(in, interval);
    };
  }

  /** Text gives text: a date unless a time is involved, and a fraction only if there is one. */
  private static BytesVector addToText(Arguments in, Interval interval) {
    TemporalParser parser = in.workspace().newTemporalParser();
    SqlType whole = SqlType.datetime(0);
    SqlType fractional = SqlType.datetime(SqlType.MAX_TIME_SCALE);
    LongVector cell = LongVector.of(0);
    return in.mapToStrings((row, out) -> {
      long start = TemporalCasts.parseDateTime(parser, in.strings(0), in, row);
      long sum = in.isNull(row) ? 0 : interval.addTo(start, row);
      boolean hasTime = parser.hasTime() || interval.hasTime();
      cell.values()[0] = hasTime ? sum : Temporals.dayOf(sum);
      SqlType withTime = sum % Temporals.MICROS_PER_SECOND == 0 ? whole : fractional;
      out.appendValue(hasTime ? withTime : SqlType.DATE, cell, 0);
    });
  }

  private static LongVector difference(Arguments in) {
    Unit unit = Unit.fieldsOf(in.call().arguments().getFirst()).getLast();
    return in.mapToLongs(row -> {
      long from = in.longAt(1, row);
      long to = in.longAt(2, row);
      if (!unit.countsMonths()) {
        return (to - from) / unit.size();
      }
      return (from <= to ? wholeMonths(from, to) : -wholeMonths(to, from)) / unit.size();
    });
  }

  private static long wholeMonths(long earlier, long later) {
    long months =
        Interval.monthNumber(Temporals.dayOf(later))
            - Interval.monthNumber(Temporals.dayOf(earlier));
    return withinMonth(later) < withinMonth(earlier) ? months - 1 : months;
  }

  private static long withinMonth(long micros) {
    return Temporals.day(Temporals.dayOf(micros)) * MICROS_PER_DAY + Temporals.timeOfDay(micros);
  }
}
