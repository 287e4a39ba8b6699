package io.teraleaf.execution.function.time;

import static io.teraleaf.execution.function.call.Accepts.ANY;
import static io.teraleaf.execution.function.call.Accepts.DATE;
import static io.teraleaf.execution.function.call.Accepts.DATETIME;
import static io.teraleaf.execution.function.call.Accepts.INTEGER;
import static io.teraleaf.execution.function.call.Accepts.NUMBER;
import static io.teraleaf.execution.function.call.Accepts.STRING;
import static io.teraleaf.execution.function.call.Accepts.TIME;

import io.teraleaf.core.convert.IrregularDates;
import io.teraleaf.core.convert.TemporalParser;
import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.convert.Years;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.function.call.Accepts;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.Definition;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.cast.TemporalCasts;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Call;
import java.util.List;
import java.util.Locale;
import java.util.function.LongUnaryOperator;

/** The functions that take dates and times apart. */
public final class CalendarFunctions {
  /** TO_DAYS of 1970-01-01. */
  private static final long EPOCH_DAY_NUMBER = 719_528;

  private static final SqlType NAME = SqlType.varchar(9);

  private CalendarFunctions() {}

  public static void declare(FunctionTable table) {
    table.define("date").about("d", "The DATE").takes(DATE).rewrites(List::getFirst);
    table.define("time").about("d", "The TIME").takes(TIME).rewrites(List::getFirst);
    table
        .define("from_days")
        .about("n", "The reverse of `TO_DAYS`")
        .takes(INTEGER)
        .returns(SqlType.DATE)
        .as(in -> in.mapToLongs(row -> dayAfter(-EPOCH_DAY_NUMBER, in.longAt(0, row), in, row)));
    table
        .define("makedate")
        .about("year, day", "The DATE of a day of the year")
        .takes(INTEGER, INTEGER)
        .returns(SqlType.DATE)
        .as(CalendarFunctions::makeDate);
    table
        .define("year")
        .about("d", "The year")
        .takes(DATE)
        .returns(SqlType.BIGINT)
        .as(CalendarFunctions::year);
    table
        .define(Coercions.FULL_YEAR)
        .takes(INTEGER)
        .as(in ->
            in.mapToLongs(row -> {
              long year = Years.ofNumber(in.longAt(0, row));
              return year == Years.INVALID ? in.longAt(0, row) : year;
            }));
    ofDay(table.define("quarter").about("d", "From 1 to 4"), Unit.QUARTER::ofDay);
    ofDay(table.define("month").about("d", "From 1 to 12"), Unit.MONTH::ofDay);
    ofDay(table.define("day", "dayofmonth").about("d", "The day of the month"), Unit.DAY::ofDay);
    ofDay(table.define("weekday").about("d", "From 0 for Monday to 6"), Weeks::weekday);
    ofDay(
        table.define("dayofweek").about("d", "From 1 for Sunday to 7"),
        day -> Weeks.weekday(day + 1) + 1);
    ofDay(table.define("dayofyear").about("d", "From 1 to 366"), Weeks::dayOfYear);
    ofDay(table.define("weekofyear").about("d", "The week by ISO 8601"), day -> Weeks.week(day, 3));
    ofDay(
        table.define("to_days").about("d", "The days since the start of year 0"),
        day -> day + EPOCH_DAY_NUMBER);
    table
        .define("to_seconds")
        .about("d", "The seconds since the start of year 0")
        .takes(DATETIME)
        .returns(SqlType.BIGINT)
        .as(in ->
            in.mapToLongs(row ->
                (in.longAt(0, row) + EPOCH_DAY_NUMBER * Temporals.MICROS_PER_DAY)
                    / Temporals.MICROS_PER_SECOND));
    table
        .define("maketime")
        .about("hour, minute, second", "The TIME of these parts")
        .takes(INTEGER, INTEGER, NUMBER)
        .rewrites(arguments -> {
          Expression seconds = arguments.getLast();
          return new Call(
              "$maketime",
              List.of(arguments.get(0), arguments.get(1), ClockFunctions.asMicros(seconds)),
              SqlType.time(Accepts.secondsScale(seconds)),
              true);
        });
    table.define("$maketime").takes(INTEGER, INTEGER, INTEGER).as(CalendarFunctions::makeTime);
    table
        .define("week")
        .about("d[, mode]", "The week, in one of MySQL's eight modes")
        .takes(DATE)
        .optional(INTEGER)
        .returns(SqlType.BIGINT)
        .as(in -> in.mapToLongs(row -> Weeks.week(in.longAt(0, row), in.longAt(1, row, 0))));
    table
        .define("yearweek")
        .about("d[, mode]", "The year and the week as YYYYWW")
        .takes(DATE)
        .optional(INTEGER)
        .returns(SqlType.BIGINT)
        .as(in -> in.mapToLongs(row -> Weeks.yearAndWeek(in.longAt(0, row), in.longAt(1, row, 0))));
    table
        .define("dayname")
        .about("d", "The weekday's English name")
        .takes(DATE)
        .returns(NAME)
        .as(in ->
            in.mapToStrings((row, out) ->
                out.appendAscii(Weeks.DAY_NAMES.get(Weeks.weekday(in.longAt(0, row))))));
    table
        .define("monthname")
        .about("d", "The month's English name")
        .takes(DATE)
        .returns(NAME)
        .as(CalendarFunctions::monthName);
    table
        .define("last_day")
        .about("d", "The last day of the month")
        .takes(DATE)
        .as(in -> in.mapToLongs(row -> lastDay(in, row)));

    ofTime(table.define("hour").about("time", "The hours, which in a TIME may pass 23"), Unit.HOUR);
    ofTime(table.define("minute").about("time", "From 0 to 59"), Unit.MINUTE);
    ofTime(table.define("second").about("time", "From 0 to 59"), Unit.SECOND);
    ofTime(table.define("microsecond").about("time", "From 0 to 999,999"), Unit.MICROSECOND);
    table
        .define("time_to_sec")
        .about("time", "A TIME in seconds")
        .takes(TIME)
        .returns(SqlType.BIGINT)
        .as(in -> in.mapToLongs(row -> in.longAt(0, row) / Temporals.MICROS_PER_SECOND));
    table
        .define("sec_to_time")
        .about("seconds", "Seconds as a TIME")
        .takes(NUMBER)
        .rewrites(arguments ->
            ClockFunctions.ofSeconds("$sec_to_time", arguments.getFirst(), SqlType::time));
    table.define("$sec_to_time").takes(ANY).as(CalendarFunctions::timeOfSeconds);
    table
        .define("extract")
        .about(
            "unit FROM d",
            "A part of a date or a time; a compound unit such as `YEAR_MONTH` joins their digits")
        .takes(STRING, ANY)
        .rewrites(arguments -> {
          List<Unit> fields = Unit.fieldsOf(arguments.getFirst());
          return fields.size() == 1 && !fields.getFirst().isBelowDay()
              ? table.call(fields.getFirst().name().toLowerCase(Locale.ROOT), arguments.getLast())
              : table.resolve("$extract", arguments);
        });
    table
        .define("$extract")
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

  /** Reports group by it, so it has a loop of its own. The slot of a NULL does no harm. */
  private static LongVector year(Arguments in) {
    long[] days = in.longs(0);
    long[] years = new long[in.size()];
    for (int row = 0; row < years.length; row++) {
      years[row] = Temporals.year(days[row]);
    }
    return new LongVector(years, in.nulls(), years.length);
  }

  private static LongVector makeTime(Arguments in) {
    long tooManyHours = Temporals.MAX_TIME / Temporals.MICROS_PER_HOUR + 1;
    return in.mapToLongs(row -> {
      long hours = in.longAt(0, row);
      long minutes = in.longAt(1, row);
      long micros = in.longAt(2, row);
      if (minutes < 0 || minutes > 59 || micros < 0 || micros >= Temporals.MICROS_PER_MINUTE) {
        return in.nullAt(row);
      }
      long span =
          Math.abs(Math.clamp(hours, -tooManyHours, tooManyHours)) * Temporals.MICROS_PER_HOUR
              + minutes * Temporals.MICROS_PER_MINUTE
              + micros;
      return TemporalCasts.clampTime(hours < 0 ? -span : span, in, () -> hours + " hours");
    });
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

  private static BytesVector monthName(Arguments in) {
    return in.mapToStrings((row, out) -> {
      int month = Temporals.month(in.longAt(0, row));
      if (month == 0) {
        in.nullAt(row);
      } else {
        out.appendAscii(Weeks.MONTH_NAMES.get(month - 1));
      }
    });
  }

  private static long lastDay(Arguments in, int row) {
    int date = Temporals.civil(in.longAt(0, row));
    int year = date / 10_000;
    int month = date / 100 % 100;
    if (month == 0) {
      return in.nullAt(row);
    }
    if (year == 0) {
      throw IrregularDates.refusal("counting days from", SqlType.DATE, in.longAt(0, row));
    }
    return Temporals.epochDay(year, month, Temporals.daysInMonth(year, month));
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
