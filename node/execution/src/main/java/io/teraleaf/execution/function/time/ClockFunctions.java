package io.teraleaf.execution.function.time;

import static io.teraleaf.execution.function.call.Accepts.ANY;
import static io.teraleaf.execution.function.call.Accepts.DATETIME;
import static io.teraleaf.execution.function.call.Accepts.NUMBER;
import static io.teraleaf.execution.function.call.Accepts.STRING;

import io.teraleaf.core.convert.Decimals;
import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.function.call.Accepts;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.Definition;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.call.Literals;
import io.teraleaf.execution.function.call.Readings;
import io.teraleaf.execution.function.call.Workspace;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Call;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;

/** The time of the statement, Unix time, and time zones. */
public final class ClockFunctions {
  /** The end of 3001-01-18 UTC, beyond which MySQL has no Unix time. */
  private static final long MAX_UNIX_MICROS = 32_536_771_200L * Temporals.MICROS_PER_SECOND - 1;

  private static final int UNIX_SECONDS_DIGITS = 12;

  private ClockFunctions() {}

  public static void declare(FunctionTable table) {
    ToLongFunction<Workspace> utc = workspace -> workspace.context().bindings().statementMicros();
    dateTime(
        table
            .define("now", "current_timestamp", "localtime", "localtimestamp", "sysdate")
            .about("[places]", "The start of the statement, in the connection's `time_zone`"),
        Workspace::localMicros);
    dateTime(
        table.define("utc_timestamp").about("[places]", "The start of the statement in UTC"), utc);
    date(
        table.define("curdate", "current_date").about("", "The date of `NOW`"),
        Workspace::localMicros);
    date(table.define("utc_date").about("", "The date of `UTC_TIMESTAMP`"), utc);
    time(
        table.define("curtime", "current_time").about("[places]", "The time of `NOW`"),
        Workspace::localMicros);
    time(table.define("utc_time").about("[places]", "The time of `UTC_TIMESTAMP`"), utc);

    table
        .define("unix_timestamp")
        .about("[d]", "The seconds since 1970 in UTC")
        .optional(DATETIME)
        .returns(ClockFunctions::unixType)
        .as(ClockFunctions::unixTime);
    table
        .define("from_unixtime")
        .about("seconds[, format]", "The local time of a Unix time")
        .takes(NUMBER)
        .optional(STRING)
        .rewrites(arguments -> {
          Expression local = ofSeconds("$from_unixtime", arguments.getFirst(), SqlType::datetime);
          return arguments.size() == 1
              ? local
              : table.call("date_format", local, arguments.getLast());
        });
    table.define("$from_unixtime").takes(ANY).as(ClockFunctions::fromUnixTime);
    table
        .define("convert_tz")
        .about(
            "d, from, to",
            "A time in another zone, such as `'+02:00'` or `'Europe/Paris'`; NULL for an unknown zone")
        .takes(DATETIME, STRING, STRING)
        .returns(arguments -> SqlType.datetime(arguments.getFirst().type().scale()))
        .as(ClockFunctions::convertZone);
    table
        .define("$from_utc")
        .takes(DATETIME, STRING)
        .as(in ->
            Temporals.fromUtc((LongVector) in.vector(0), Temporals.zone(in.strings(1).text(0))));
  }

  /** A call that is given a number of seconds as microseconds, and keeps the number's scale. */
  static Expression ofSeconds(
      String function, Expression seconds, IntFunction<SqlType> typeOfScale) {
    return new Call(
        function,
        List.of(asMicros(seconds)),
        typeOfScale.apply(Accepts.secondsScale(seconds)),
        true);
  }

  /** A number whose unscaled digits are the microseconds. */
  static Expression asMicros(Expression seconds) {
    return Coercions.cast(
        seconds, SqlType.decimal(SqlType.MAX_LONG_DIGITS, SqlType.MAX_TIME_SCALE));
  }

  private static void dateTime(Definition definition, ToLongFunction<Workspace> clock) {
    definition
        .optional(ANY)
        .returns(arguments -> SqlType.datetime(precision(arguments)))
        .as(in ->
            in.repeat(
                Temporals.truncate(clock.applyAsLong(in.workspace()), in.resultType().scale())));
  }

  private static void date(Definition definition, ToLongFunction<Workspace> clock) {
    definition
        .returns(SqlType.DATE)
        .as(in -> in.repeat(Temporals.dayOf(clock.applyAsLong(in.workspace()))));
  }

  private static void time(Definition definition, ToLongFunction<Workspace> clock) {
    definition
        .optional(ANY)
        .returns(arguments -> SqlType.time(precision(arguments)))
        .as(in ->
            in.repeat(
                Temporals.timeOfDay(
                    Temporals.truncate(
                        clock.applyAsLong(in.workspace()), in.resultType().scale()))));
  }

  private static int precision(List<Expression> arguments) {
    long digits = arguments.isEmpty() ? 0 : Literals.integer(arguments.getFirst()).orElse(-1);
    if (digits < 0) {
      throw new SqlException(
          ErrorCode.SYNTAX, "The precision of the current time must be a number from 0 to 6");
    }
    if (digits > SqlType.MAX_TIME_SCALE) {
      throw new SqlException(
          ErrorCode.PRECISION_TOO_BIG,
          "Too-big precision " + digits + " specified for the current time. Maximum is 6.");
    }
    return (int) digits;
  }

  private static SqlType unixType(List<Expression> arguments) {
    int scale = arguments.isEmpty() ? 0 : arguments.getFirst().type().scale();
    return scale == 0 ? SqlType.BIGINT : SqlType.decimal(UNIX_SECONDS_DIGITS + scale, scale);
  }

  private static LongVector unixTime(Arguments in) {
    long unit = Decimals.powerOfTen(SqlType.MAX_TIME_SCALE - in.resultType().scale());
    if (in.count() == 0) {
      return in.repeat(in.workspace().context().bindings().statementMicros() / unit);
    }
    ZoneId zone = in.workspace().zone();
    return in.mapToLongs(row -> {
      long utc = Temporals.toUtc(in.longAt(0, row), zone);
      return isUnixTime(utc) ? utc / unit : 0;
    });
  }

  private static LongVector fromUnixTime(Arguments in) {
    ZoneId zone = in.workspace().zone();
    return in.mapToLongs(row -> {
      long utc = in.longAt(0, row);
      return utc >= 0 && utc <= MAX_UNIX_MICROS ? Temporals.fromUtc(utc, zone) : in.nullAt(row);
    });
  }

  /** A time outside Unix time is left as it is, and an unknown zone gives NULL. */
  private static LongVector convertZone(Arguments in) {
    var sources = new Readings<>(in.strings(1), ClockFunctions::knownZone);
    var targets = new Readings<>(in.strings(2), ClockFunctions::knownZone);
    return in.mapToLongs(row -> {
      ZoneId source = sources.at(row).orElse(null);
      ZoneId target = targets.at(row).orElse(null);
      if (source == null || target == null) {
        return in.nullAt(row);
      }
      long utc = Temporals.toUtc(in.longAt(0, row), source);
      return isUnixTime(utc) ? Temporals.fromUtc(utc, target) : in.longAt(0, row);
    });
  }

  private static boolean isUnixTime(long utcMicros) {
    return utcMicros >= Temporals.MICROS_PER_SECOND && utcMicros <= MAX_UNIX_MICROS;
  }

  private static Optional<ZoneId> knownZone(String name) {
    try {
      return Optional.of(Temporals.zone(name));
    } catch (SqlException _) {
      return Optional.empty();
    }
  }
}
