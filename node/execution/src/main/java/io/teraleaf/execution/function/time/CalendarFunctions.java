package io.teraleaf.execution.function.time;

import static io.teraleaf.execution.function.call.Accepts.ANY;
import static io.teraleaf.execution.function.call.Accepts.DATE;
import static io.teraleaf.execution.function.call.Accepts.DATETIME;
import static io.teraleaf.execution.function.call.Accepts.INTEGER;
import static io.teraleaf.execution.function.call.Accepts.NUMBER;
import static io.teraleaf.execution.function.call.Accepts.STRING;
import static io.teraleaf.execution.function.call.Accepts.TIME;

import io.teraleaf.core.convert.TemporalParser;
import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.Definition;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.cast.TemporalCasts;
import io.teraleaf.sql.expression.Expression;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** The functions that take dates and times apart. */
public final class CalendarFunctions {
  /** TO_DAYS of 1970-01-01. */
  private static final long EPOCH_DAY_NUMBER = 719_528;

  private static final SqlType NAME = SqlType.varchar(9);

  private CalendarFunctions() {}

  public static void declare(FunctionTable table) {
    table.define("date").takes(DATE).rewrites(List::getFirst);
    table.define("time").takes(TIME).rewrites(List::getFirst);
    table
        .define("from_days")
        .takes(INTEGER)
        .returns(SqlType.DATE)
        .as(in -> in.mapToLongs(row -> dayAfter(-EPOCH_DAY_NUMBER, in.longAt(0, row), in, row)));
    table
        .define("makedate")
        .takes(INTEGER, INTEGER)
        .returns(SqlType.DATE)
        .as(CalendarFunctions::makeDate);
    ofDay(table.define("year"), Unit.YEAR::ofDay);
    ofDay(table.define("quarter"), Unit.QUARTER::ofDay);
    ofDay(table.define("month"), Unit.MONTH::ofDay);
    ofDay(table.define("day", "dayofmonth"), Unit.DAY::ofDay);
    ofDay(table.define("weekday"), Weeks::weekday);
    ofDay(table.define("dayofweek"), day -> Weeks.weekday(day + 1) + 1);
    ofDay(table.define("dayofyear"), Weeks::dayOfYear);
    ofDay(table.define("weekofyear"), day -> Weeks.week(day, 3));
    ofDay(table.define("to_days"), day -> day + EPOCH_DAY_NUMBER);
    table
        .define("week")
        .takes(DATE)
        .optional(INTEGER)
        .returns(SqlType.BIGINT)
        .as(in -> in.mapToLongs(row -> Weeks.week(in.longAt(0, row), in.longAt(1, row, 0))));
    table
        .define("yearweek")
        .takes(DATE)
        .optional(INTEGER)
        .returns(SqlType.BIGINT)
        .as(in -> in.mapToLongs(row -> Weeks.yearAndWeek(in.longAt(0, row), in.longAt(1, row, 0))));
    table
        .define("dayname")
        .takes(DATE)
        .returns(NAME)
        .as(in ->
            in.mapToStrings((row, out) ->
                out.appendAscii(Weeks.DAY_NAMES.get(Weeks.weekday(in.longAt(0, row))))));
    table
        .define("monthname")
        .takes(DATE)
        .returns(NAME)
        .as(in ->
            in.mapToStrings((row, out) ->
                out.appendAscii(Weeks.MONTH_NAMES.get(Temporals.month(in.longAt(0, row)) - 1))));
    table.define("last_day").takes(DATE).as(in -> in.mapToLongs(row -> lastDay(in.longAt(0, row))));

    ofTime(table.define("hour"), Unit.HOUR);
    ofTime(table.define("minute"), Unit.MINUTE);
    ofTime(table.define("second"), Unit.SECOND);
    ofTime(table.define("microsecond"), Unit.MICROSECOND);
    table
        .define("time_to_sec")
        .takes(TIME)
        .returns(SqlType.BIGINT)
        .as(in -> in.mapToLongs(row -> in.longAt(0, row) / Temporals.MICROS_PER_SECOND));
    table
        .define("sec_to_time")
        .takes(NUMBER)
        .rewrites(arguments ->
            ClockFunctions.ofSeconds("$sec_to_time", arguments.getFirst(), SqlType::time));
    table.define("$sec_to_time").takes(ANY).as(CalendarFunctions::timeOfSeconds);
    table
        .define("extract")
        .takes(STRING, ANY)
        .aligns(CalendarFunctions::extractOperands)
        .returns(SqlType.BIGINT)
        .as(CalendarFunctions::extract);
  }

  private static void ofDay(Definition definition, LongUnaryOperator function) {
    definition
        .takes(DATE)
        .returns(SqlType.BIGINT)
        .as(in -> in.mapToLongs(row -> function.applyAsLong(in.longAt(0, row))));
  }

  private static void ofTime(Definition definition, Unit unit) {
    definition
        .takes(TIME)
        .returns(SqlType.BIGINT)
        .as(in -> in.mapToLongs(row -> unit.ofTime(Math.abs(in.longAt(0, row)))));
  }

  private static LongVector makeDate(Arguments in) {
    return in.mapToLongs(row -> {
      long year = in.longAt(0, row);
      if (year < 0 || year > Temporals.year(Temporals.MAX_DAY) || in.longAt(1, row) < 1) {
        return in.nullAt(row);
      }
      int fullYear = year < 100 ? TemporalParser.fullYear((int) year) : (int) year;
      return dayAfter(Temporals.epochDay(fullYear, 1, 1) - 1, in.longAt(1, row), in, row);
    });
  }

  /** A day outside the calendar makes the row NULL. */
  private static long dayAfter(long start, long days, Arguments in, int row) {
    return days >= Temporals.MIN_DAY - start && days <= Temporals.MAX_DAY - start
        ? start + days
        : in.nullAt(row);
  }

  private static long lastDay(long day) {
    return day
        - Temporals.day(day)
        + Temporals.daysInMonth(Temporals.year(day), Temporals.month(day));
  }

  private static LongVector timeOfSeconds(Arguments in) {
    return in.mapToLongs(row ->
        TemporalCasts.clampTime(
            in.longAt(0, row), in, () -> ValueText.of(in.type(0), in.vector(0).get(row))));
  }

  private static List<Expression> extractOperands(List<Expression> arguments) {
    List<Unit> fields = Unit.fieldsOf(arguments.getFirst());
    Expression value = arguments.getLast();
    boolean ofTime =
        fields.getFirst().isBelowDay()
            || (fields.getLast().isBelowDay() && value.type().kind() == TypeKind.TIME);
    return List.of(arguments.getFirst(), (ofTime ? TIME : DATETIME).convert(value));
  }

  private static LongVector extract(Arguments in) {
    Unit[] fields = Unit.fieldsOf(in.call().arguments().getFirst()).toArray(Unit[]::new);
    boolean isTime = in.type(1).kind() == TypeKind.TIME;
    return in.mapToLongs(row -> {
      long micros = in.longAt(1, row);
      long clock = isTime ? Math.abs(micros) : Temporals.timeOfDay(micros);
      long digits = 0;
      for (Unit field : fields) {
        digits *= field == Unit.MICROSECOND ? Temporals.MICROS_PER_SECOND : 100;
        if (field.isBelowDay()) {
          digits += field.ofTime(clock);
        } else if (!isTime) {
          digits += field.ofDay(Temporals.dayOf(micros));
        }
      }
      return isTime && micros < 0 ? -digits : digits;
    });
  }
}
