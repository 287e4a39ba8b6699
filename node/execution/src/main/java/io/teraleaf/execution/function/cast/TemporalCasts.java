package io.teraleaf.execution.function.cast;

import io.teraleaf.core.convert.Decimals;
import io.teraleaf.core.convert.IrregularDates;
import io.teraleaf.core.convert.TemporalParser;
import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.convert.Years;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.function.call.Rows;
import java.math.BigDecimal;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;

/** Casts to dates and times. What is no date becomes NULL, and a TIME stops at its limits. */
public final class TemporalCasts {
  private TemporalCasts() {}

  static LongVector apply(ColumnVector values, SqlType from, SqlType to, Rows rows) {
    if (to.kind() == TypeKind.TIME) {
      IntToLongFunction time = timeReader(values, from, rows);
      return rows.mapToLongs(row ->
          clampTime(
              Temporals.roundTime(time.applyAsLong(row), to.scale()),
              rows,
              () -> shown(values, from, row)));
    }
    IntToLongFunction micros = dateTimeReader(values, from, rows);
    if (to.kind() == TypeKind.DATE) {
      return rows.mapToLongs(row -> Temporals.dayOf(micros.applyAsLong(row)));
    }
    return rows.mapToLongs(row -> {
      long given = micros.applyAsLong(row);
      if (given >= Temporals.MIN_DATETIME) {
        return dateTimeInRange(Temporals.round(given, to.scale()), rows, row);
      }
      long rounded = IrregularDates.round(given, to.scale());
      return rounded == TemporalParser.INVALID ? overflow(rows, row) : rounded;
    });
  }

  static LongVector toYear(ColumnVector values, SqlType from, Rows rows) {
    IntToLongFunction year;
    if (from.isTemporal()) {
      IntToLongFunction micros = dateTimeReader(values, from, rows);
      year = row -> Years.ofDate(SqlType.datetime(0), micros.applyAsLong(row));
    } else {
      long[] numbers =
          ((LongVector) NumberCasts.apply(values, from, SqlType.BIGINT, rows)).values();
      year =
          row ->
              values instanceof BytesVector text
                  ? Years.ofText(numbers[row], text.length(row))
                  : Years.ofNumber(numbers[row]);
    }
    return rows.mapToLongs(row -> {
      long result = year.applyAsLong(row);
      if (result != Years.INVALID) {
        return result;
      }
      Casts.warnOfTruncation(rows, "YEAR", shown(values, from, row));
      return rows.nullAt(row);
    });
  }

  /** The DATETIME in a row of text; if there is none, the row becomes NULL with a warning. */
  public static long parseDateTime(TemporalParser parser, BytesVector strings, Rows rows, int row) {
    long micros = parser.parseDateTime(strings.data(), strings.starts()[row], strings.ends()[row]);
    if (micros == TemporalParser.INVALID) {
      return noDate(rows, row, Rows.excerpt(strings, row));
    }
    if (parser.hasJunk()) {
      Casts.warnOfTruncation(rows, "datetime", Rows.excerpt(strings, row));
    }
    return micros;
  }

  /** The TIME in a row of text, perhaps out of range; otherwise as {@link #parseDateTime}. */
  public static long parseTime(TemporalParser parser, BytesVector strings, Rows rows, int row) {
    long micros = parser.parseTime(strings.data(), strings.starts()[row], strings.ends()[row]);
    if (micros == TemporalParser.INVALID || parser.hasJunk()) {
      Casts.warnOfTruncation(rows, "time", Rows.excerpt(strings, row));
    }
    return micros == TemporalParser.INVALID ? rows.nullAt(row) : micros;
  }

  /** The DATETIME if it is within the calendar; otherwise the row becomes NULL with a warning. */
  public static long dateTimeInRange(long micros, Rows rows, int row) {
    return micros >= Temporals.MIN_DATETIME && micros <= Temporals.MAX_DATETIME
        ? micros
        : overflow(rows, row);
  }

  public static long overflow(Rows rows, int row) {
    return rows.nullAt(
        row, ErrorCode.DATETIME_OVERFLOW, "Datetime function: datetime field overflow");
  }

  /** The nearest TIME, with a warning that shows the source if that is another. */
  public static long clampTime(long micros, Rows rows, Supplier<String> source) {
    long clamped = Math.clamp(micros, -Temporals.MAX_TIME, Temporals.MAX_TIME);
    if (clamped != micros) {
      Casts.warnOfTruncation(rows, "time", source.get());
    }
    return clamped;
  }

  private static IntToLongFunction dateTimeReader(ColumnVector values, SqlType from, Rows rows) {
    if (from.isTemporal()) {
      long[] given = ((LongVector) values).values();
      return switch (from.kind()) {
        case DATE -> row -> given[row] * Temporals.MICROS_PER_DAY;
        case TIME -> {
          long midnight =
              Temporals.dayOf(rows.workspace().localMicros()) * Temporals.MICROS_PER_DAY;
          yield row -> midnight + given[row];
        }
        default -> row -> given[row];
      };
    }
    TemporalParser parser = rows.workspace().newTemporalParser();
    if (values instanceof BytesVector strings) {
      return row -> parseDateTime(parser, strings, rows, row);
    }
    return row -> {
      long micros = parser.dateTimeOfNumber(number(values, from, row));
      return micros == TemporalParser.INVALID
          ? noDate(rows, row, shown(values, from, row))
          : micros;
    };
  }

  private static IntToLongFunction timeReader(ColumnVector values, SqlType from, Rows rows) {
    if (from.isTemporal()) {
      long[] given = ((LongVector) values).values();
      return switch (from.kind()) {
        case DATE -> _ -> 0;
        case TIME -> row -> given[row];
        default -> row -> Temporals.timeOfDay(given[row]);
      };
    }
    TemporalParser parser = rows.workspace().newTemporalParser();
    if (values instanceof BytesVector strings) {
      return row -> parseTime(parser, strings, rows, row);
    }
    return row -> {
      long micros = parser.timeOfNumber(number(values, from, row));
      if (micros != TemporalParser.INVALID) {
        return micros;
      }
      Casts.warnOfTruncation(rows, "time", shown(values, from, row));
      return rows.nullAt(row);
    };
  }

  private static long noDate(Rows rows, int row, String shown) {
    return rows.nullAt(
        row, ErrorCode.TRUNCATED_WRONG_VALUE, "Incorrect datetime value: '" + shown + "'");
  }

  private static BigDecimal number(ColumnVector values, SqlType type, int row) {
    return values instanceof DoubleVector doubles
        ? BigDecimal.valueOf(doubles.values()[row])
        : Decimals.toBigDecimal(values, row, type.scale());
  }

  private static String shown(ColumnVector values, SqlType type, int row) {
    return values instanceof BytesVector strings
        ? Rows.excerpt(strings, row)
        : ValueText.of(type, values.get(row));
  }
}
