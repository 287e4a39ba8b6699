package io.teraleaf.execution.function.time;

import static io.teraleaf.core.convert.Temporals.MICROS_PER_DAY;
import static io.teraleaf.core.convert.Temporals.MICROS_PER_SECOND;
import static io.teraleaf.execution.function.call.Accepts.DATETIME;
import static io.teraleaf.execution.function.call.Accepts.STRING;

import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.call.Literals;
import io.teraleaf.execution.function.call.Readings;
import io.teraleaf.execution.function.cast.TemporalCasts;
import io.teraleaf.sql.expression.Expression;
import java.util.List;

/** DATE_TRUNC and TIME_BUCKET, which give the start of the span in which a time falls. */
public final class Buckets {
  /** A Monday, so that weeks begin on one. */
  private static final long DEFAULT_ORIGIN = Temporals.epochDay(2000, 1, 3) * MICROS_PER_DAY;

  private static final long MONTHS_ORIGIN = Temporals.epochDay(2000, 1, 1) * MICROS_PER_DAY;

  /** Centuries and millennia are counted from year 1. */
  private static final long CENTURIES_ORIGIN = Temporals.MIN_DATETIME;

  private Buckets() {}

  public static void declare(FunctionTable table) {
    table
        .define("date_trunc")
        .about(
            "'unit', d",
            "The DATETIME at which the unit around `d` begins: `microsecond`, `millisecond`, `second` to `year`, `decade`, `century` or `millennium`. Weeks begin on Monday")
        .takes(STRING, DATETIME)
        .returns(Buckets::truncatedType)
        .as(Buckets::truncate);
    table
        .define("time_bucket")
        .about(
            "width, d[, origin]",
            "The DATETIME at which the bucket around `d` begins. The width is like `'1h30m'`, `'5 minutes'`, `'PT5M'` or `INTERVAL 5 MINUTE`. Buckets are counted from Monday 2000-01-03, and those of months from 2000-01-01")
        .takes(STRING, DATETIME)
        .optional(DATETIME)
        .returns(arguments ->
            SqlType.datetime(
                arguments.stream()
                    .mapToInt(argument -> argument.type().scale())
                    .max()
                    .orElseThrow()))
        .as(Buckets::bucket);
  }

  private static SqlType truncatedType(List<Expression> arguments) {
    boolean wholeSeconds =
        Literals.text(arguments.getFirst())
            .map(Span::ofUnit)
            .filter(span -> span.micros() % MICROS_PER_SECOND == 0)
            .isPresent();
    return SqlType.datetime(wholeSeconds ? 0 : arguments.getLast().type().scale());
  }

  private static LongVector truncate(Arguments in) {
    var units = new Readings<>(in.strings(0), Span::ofUnit);
    long[] times = in.longs(1);
    return in.mapToLongs(row -> {
      Span unit = units.at(row);
      return start(
          times[row],
          unit,
          unit.months() >= 100 * 12 ? CENTURIES_ORIGIN : defaultOrigin(unit),
          in,
          row);
    });
  }

  private static LongVector bucket(Arguments in) {
    var widths = new Readings<>(in.strings(0), Span::parse);
    long[] times = in.longs(1);
    int scale = in.resultType().scale();
    return in.mapToLongs(row -> {
      Span width = widths.at(row);
      long start = start(times[row], width, in.longAt(2, row, defaultOrigin(width)), in, row);
      return Temporals.truncate(start, scale);
    });
  }

  private static long defaultOrigin(Span width) {
    return width.months() > 0 ? MONTHS_ORIGIN : DEFAULT_ORIGIN;
  }

  /** A start before year 1 makes the row NULL. */
  private static long start(long micros, Span width, long origin, Arguments in, int row) {
    if (width.months() == 0) {
      return TemporalCasts.dateTimeInRange(
          micros - Math.floorMod(micros - origin, width.micros()), in, row);
    }
    long first = Interval.monthNumber(Temporals.dayOf(origin));
    long month = Interval.monthNumber(Temporals.dayOf(micros));
    month -= Math.floorMod(month - first, width.months());
    // A bucket begins on the origin's day of the month, which may still be to come.
    for (; month >= Interval.monthNumber(Temporals.MIN_DAY); month -= width.months()) {
      long start = Interval.inMonth(origin, month);
      if (start <= micros) {
        return start;
      }
    }
    return TemporalCasts.overflow(in, row);
  }
}
