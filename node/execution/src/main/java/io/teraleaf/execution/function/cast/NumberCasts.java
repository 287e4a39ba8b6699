package io.teraleaf.execution.function.cast;

import io.teraleaf.core.convert.Decimals;
import io.teraleaf.core.convert.NumberParser;
import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.function.call.Rows;
import io.teraleaf.execution.function.exact.Narrow;
import io.teraleaf.execution.function.exact.WideNumber;
import java.math.BigDecimal;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Casts to numbers. Every integer type stands for BIGINT, signed or unsigned. */
final class NumberCasts {
  private NumberCasts() {}

  static ColumnVector apply(ColumnVector values, SqlType from, SqlType to, Rows rows) {
    if (from.isTemporal()) {
      return ofTemporal((LongVector) values, from, to, rows);
    }
    if (to.isFloating()) {
      DoubleVector doubles = toDouble(values, from, rows);
      return to.kind() == TypeKind.FLOAT ? toFloat(doubles, rows) : doubles;
    }
    if (!to.isInteger()) {
      return toDecimal(values, from, to, rows);
    }
    IntToLongFunction bits = integerBits(values, from, to, rows);
    return to.layout() == Layout.WIDE ? rows.mapToUnsigned(bits) : rows.mapToLongs(bits);
  }

  private static ColumnVector ofTemporal(LongVector times, SqlType from, SqlType to, Rows rows) {
    // An integer is made of the rounded time, so that 59.6 seconds carry into the minute.
    int scale = to.isInteger() ? 0 : from.scale();
    SqlType digits = SqlType.decimal(14 + scale, scale);
    WideNumber fraction = new WideNumber();
    ColumnVector numbers =
        rows.mapToExact(
            digits.layout(),
            (row, number) -> {
              long value = times.values()[row];
              if (from.kind() == TypeKind.DATE) {
                number.set(Temporals.civil(value));
                return;
              }
              boolean isTime = from.kind() == TypeKind.TIME;
              long micros = Temporals.round(isTime ? Math.abs(value) : value, scale);
              long clock = isTime ? micros : Temporals.timeOfDay(micros);
              long date = isTime ? 0 : Temporals.civil(Temporals.dayOf(micros));
              fraction
                  .set(clock % Temporals.MICROS_PER_SECOND)
                  .shift(scale - SqlType.MAX_TIME_SCALE);
              number.set(date * 1_000_000 + Temporals.clock(clock)).shift(scale).add(fraction);
              if (isTime && value < 0) {
                number.negate();
              }
            });
    return apply(numbers, digits, to, rows);
  }

  private static DoubleVector toDouble(ColumnVector values, SqlType from, Rows rows) {
    if (values instanceof DoubleVector doubles) {
      return doubles;
    }
    if (!(values instanceof BytesVector strings)) {
      return rows.mapToDoubles(row -> Decimals.toDouble(values, row, from.scale()));
    }
    NumberParser parser = new NumberParser();
    return rows.mapToDoubles(row -> {
      boolean valid = parse(parser, strings, row) || strings.length(row) == 0;
      double number = parser.toDouble();
      if (!valid || Double.isInfinite(number)) {
        Casts.warnOfTruncation(rows, "DOUBLE", Rows.excerpt(strings, row));
      }
      return Math.clamp(number, -Double.MAX_VALUE, Double.MAX_VALUE);
    });
  }

  private static DoubleVector toFloat(DoubleVector doubles, Rows rows) {
    return rows.mapToDoubles(row -> {
      double value = doubles.values()[row];
      if (Math.abs(value) > Float.MAX_VALUE) {
        throw new SqlException(
            ErrorCode.VALUE_OUT_OF_RANGE,
            "DOUBLE value is out of range in 'cast("
                + ValueText.of(SqlType.DOUBLE, Value.of(value))
                + " as float)'");
      }
      return (float) value;
    });
  }

  private static ColumnVector toDecimal(ColumnVector values, SqlType from, SqlType to, Rows rows) {
    ColumnVector widened =
        Casts.isHarmless(from, to)
            ? widenNarrow(values, to.scale() - from.scale(), to.layout())
            : null;
    if (widened != null) {
      return widened;
    }
    Rows.ExactRow read = decimalReader(values, from, to.scale(), rows);
    return rows.mapToExact(
        to.layout(),
        (row, number) -> {
          read.compute(row, number);
          if (!number.fits(to)) {
            rows.workspace()
                .warn(ErrorCode.COLUMN_OUT_OF_RANGE, "Out of range value for a cast to " + to);
            number.set(number.signum() < 0 ? Decimals.minimum(to) : Decimals.maximum(to));
          }
        });
  }

  /** Null if a value needs more than 64 bits. */
  private static @Nullable ColumnVector widenNarrow(
      ColumnVector values, int digits, Layout layout) {
    if (digits == 0 && values.layout() == layout) {
      return values;
    }
    long[] narrow = Narrow.values(values);
    if (narrow == null || digits > SqlType.MAX_LONG_DIGITS) {
      return null;
    }
    try {
      return Narrow.inLayout(
          new LongVector(
              Narrow.scaleUp(narrow, values.size(), digits), values.nulls(), values.size()),
          layout);
    } catch (ArithmeticException _) {
      return null;
    }
  }

  private static Rows.ExactRow decimalReader(
      ColumnVector values, SqlType from, int scale, Rows rows) {
    if (values instanceof DoubleVector doubles) {
      return (row, number) -> {
        double value = doubles.values()[row];
        if (number.set(Decimals.unscaled(value, scale)).low() == Decimals.OVERFLOW) {
          number.set(Decimals.unscaled(BigDecimal.valueOf(value), scale));
        }
      };
    }
    if (values instanceof BytesVector strings) {
      NumberParser parser = new NumberParser();
      return (row, number) -> {
        if (!parse(parser, strings, row)) {
          Casts.warnOfTruncation(rows, "DECIMAL", Rows.excerpt(strings, row));
        }
        read(parser, scale, number);
      };
    }
    return (row, number) -> number.set(values, row).shift(scale - from.scale());
  }

  /**
   * An integer keeps its 64 bits whatever its sign; other numbers stop at the ends of the range.
   */
  private static IntToLongFunction integerBits(
      ColumnVector values, SqlType from, SqlType to, Rows rows) {
    WideNumber number = new WideNumber();
    if (values instanceof BytesVector strings) {
      NumberParser parser = new NumberParser();
      return row -> {
        int end = endOfInteger(strings.data(), strings.starts()[row], strings.ends()[row]);
        boolean valid =
            parser.parse(strings.data(), strings.starts()[row], end) == NumberParser.Outcome.VALID;
        read(parser, 0, number);
        boolean fits = number.fitsLong() || number.fitsUnsignedLong();
        if (!valid || !fits || end < strings.ends()[row]) {
          Casts.warnOfTruncation(rows, "INTEGER", Rows.excerpt(strings, row));
        }
        return fits ? number.low() : nearestEnd(number, true);
      };
    }
    if (values instanceof DoubleVector doubles) {
      return row -> {
        double whole = Math.rint(doubles.values()[row]);
        return to.unsigned() && whole >= 0x1p63
            ? (long) (whole - 0x1p63) | Long.MIN_VALUE
            : (long) whole;
      };
    }
    return row -> {
      number.set(values, row).shift(-from.scale());
      if (from.isInteger() || number.fitsLong() || (to.unsigned() && number.fitsUnsignedLong())) {
        return number.low();
      }
      Casts.warnOfTruncation(rows, "DECIMAL", ValueText.of(from, values.get(row)));
      return nearestEnd(number, to.unsigned());
    };
  }

  private static long nearestEnd(WideNumber outOfRange, boolean unsigned) {
    if (outOfRange.signum() < 0) {
      return Long.MIN_VALUE;
    }
    return unsigned ? -1 : Long.MAX_VALUE;
  }

  /** An integer in text ends before a point or an exponent. */
  private static int endOfInteger(byte[] data, int from, int to) {
    int at = from;
    while (at < to && data[at] != '.' && data[at] != 'e' && data[at] != 'E') {
      at++;
    }
    return at;
  }

  private static boolean parse(NumberParser parser, BytesVector strings, int row) {
    return parser.parse(strings.data(), strings.starts()[row], strings.ends()[row])
        == NumberParser.Outcome.VALID;
  }

  private static void read(NumberParser parser, int scale, WideNumber number) {
    if (number.set(parser.toLong(scale)).low() == Decimals.OVERFLOW) {
      number.set(parser.toBigInteger(scale));
    }
  }
}
