package io.teraleaf.core.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import it.unimi.dsi.fastutil.ints.IntList;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Assigns to a DATE, TIME, DATETIME or TIMESTAMP column. */
final class TemporalConversion implements Assignment.Conversion {
  private static final long INVALID = TemporalParser.INVALID;

  private static final Pattern IRREGULAR_START =
      Pattern.compile("\\s*(?!0+\\D0+\\D0+(?!\\d))\\d+\\p{Punct}\\d+\\p{Punct}\\d");

  private final ColumnSchema column;
  private final TypeKind kind;
  private final ZoneId zone;
  private final long statementMicros;
  private final TemporalParser parser;
  private final IsoDateTimes isoDateTimes = new IsoDateTimes();

  /** Whether a date and time is stored as it is written. */
  private final boolean isUnshifted;

  private final long minimum;
  private final long maximum;

  private final SqlMode mode;

  TemporalConversion(
      ColumnSchema column, ZoneId zone, DateOrder dateOrder, long statementMicros, SqlMode mode) {
    this.mode = mode;
    this.column = column;
    this.zone = zone;
    this.statementMicros = statementMicros;
    kind = column.type().kind();
    parser = new TemporalParser(zone, dateOrder);
    isUnshifted =
        kind != TypeKind.TIME && (kind != TypeKind.TIMESTAMP || zone.equals(ZoneOffset.UTC));
    minimum =
        switch (kind) {
          case TIME -> -Temporals.MAX_TIME;
          case TIMESTAMP -> Temporals.MIN_TIMESTAMP;
          default -> Temporals.MIN_DATETIME;
        };
    maximum =
        switch (kind) {
          case TIME -> Temporals.MAX_TIME;
          case TIMESTAMP -> Temporals.MAX_TIMESTAMP;
          default -> Temporals.MAX_DATETIME;
        };
  }

  @Override
  public ColumnVector convert(SqlType from, ColumnVector values, IntList shortenedRows) {
    int scale = column.type().scale();
    boolean[] nulls = values.nulls();
    long[] result = new long[values.size()];
    for (int row = 0; row < result.length; row++) {
      if (nulls != null && nulls[row]) {
        continue;
      }
      long micros = values instanceof BytesVector text ? parse(text, row) : read(from, values, row);
      if (micros != INVALID) {
        micros =
            kind == TypeKind.TIME
                ? Temporals.roundTime(micros, scale)
                : Temporals.round(micros, scale);
      }
      if (micros < minimum || micros > maximum) {
        if (kind != TypeKind.TIME && isZeroDate(from, values, row)) {
          result[row] = Temporals.zero(kind);
          continue;
        }
        micros = IrregularDates.occurIn(column.type()) ? irregular(from, values, row) : INVALID;
        if (micros == INVALID) {
          String what =
              kind == TypeKind.TIMESTAMP ? "datetime" : kind.name().toLowerCase(Locale.ROOT);
          throw RejectedValue.incorrect(
              ErrorCode.TRUNCATED_WRONG_VALUE, what, column, from, values, row);
        }
      }
      result[row] = kind == TypeKind.DATE ? Temporals.dayOf(micros) : micros;
      if (kind == TypeKind.DATE && Temporals.timeOfDay(micros) != 0) {
        shortenedRows.add(row);
      }
    }
    return new LongVector(result, nulls, result.length);
  }

  /** Like the zero date, one that is stored already may be copied in any mode. */
  private long irregular(SqlType from, ColumnVector values, int row) {
    long micros = INVALID;
    if (values instanceof BytesVector text) {
      micros = parser.parseIrregular(text.data(), text.starts()[row], text.ends()[row], mode);
    } else if (IrregularDates.occurIn(from)) {
      micros = read(from, values, row);
    } else if (from.isExact()) {
      micros = parser.irregularOfNumber(Decimals.toBigDecimal(values, row, from.scale()), mode);
    }
    return micros == INVALID || micros >= Temporals.MIN_DATETIME
        ? INVALID
        : IrregularDates.round(micros, column.type().scale());
  }

  /** One that is stored already may be copied in any mode. */
  private boolean isZeroDate(SqlType from, ColumnVector values, int row) {
    if (from.isTemporal()) {
      return ((LongVector) values).values()[row] == Temporals.zero(from.kind())
          && from.kind() != TypeKind.TIME;
    }
    return mode.allowsZeroDates()
        && (values instanceof BytesVector text
            ? TemporalParser.isZeroDate(text.data(), text.starts()[row], text.ends()[row])
            : values instanceof LongVector numbers && numbers.values()[row] == 0);
  }

  /** A TIME stops at its limits. A date loses what follows it, and a bad one becomes zero. */
  @Override
  public @Nullable Value nearest(SqlType from, ColumnVector values, int row) {
    if (kind != TypeKind.TIME) {
      return nearestDate(from, values, row);
    }
    long micros =
        values instanceof BytesVector text
            ? parser.parseTime(text.data(), text.starts()[row], text.ends()[row])
            : read(from, values, row);
    return Value.of(
        micros == INVALID
            ? 0
            : Math.clamp(Temporals.roundTime(micros, column.type().scale()), minimum, maximum));
  }

  private @Nullable Value nearestDate(SqlType from, ColumnVector values, int row) {
    if (from.isTemporal()) {
      return Value.of(Temporals.zero(kind));
    }
    String written = ValueText.of(from, values.get(row));
    byte[] text = written.getBytes(UTF_8);
    long micros =
        kind == TypeKind.TIMESTAMP
            ? parser.parseInstant(text, 0, text.length)
            : parser.parseDateTime(text, 0, text.length);
    if (!parser.hasJunk()) {
      return Value.of(Temporals.zero(kind));
    }
    if (micros == INVALID) {
      // MySQL might keep an irregular date here.
      return IRREGULAR_START.matcher(written).lookingAt() ? null : Value.of(Temporals.zero(kind));
    }
    micros = Temporals.round(micros, column.type().scale());
    if (micros < minimum || micros > maximum) {
      return Value.of(Temporals.zero(kind));
    }
    return Value.of(kind == TypeKind.DATE ? Temporals.dayOf(micros) : micros);
  }

  private long parse(BytesVector text, int row) {
    int from = text.starts()[row];
    int to = text.ends()[row];
    long micros = isUnshifted ? isoDateTimes.parse(text.data(), from, to) : INVALID;
    return micros != INVALID ? micros : parseAnySpelling(text, from, to);
  }

  private long parseAnySpelling(BytesVector text, int from, int to) {
    long micros;
    if (kind == TypeKind.TIME) {
      micros = parser.parseTime(text.data(), from, to);
    } else if (kind == TypeKind.TIMESTAMP) {
      micros = parser.parseInstant(text.data(), from, to);
    } else {
      micros = parser.parseDateTime(text.data(), from, to);
    }
    return parser.hasJunk() ? INVALID : micros;
  }

  private long read(SqlType from, ColumnVector values, int row) {
    long local =
        from.isTemporal()
            ? ofTemporal(from.kind(), ((LongVector) values).values()[row])
            : ofNumber(
                values instanceof DoubleVector doubles
                    ? BigDecimal.valueOf(doubles.values()[row])
                    : Decimals.toBigDecimal(values, row, from.scale()));
    return kind == TypeKind.TIMESTAMP && local != INVALID ? Temporals.toUtc(local, zone) : local;
  }

  private long ofTemporal(TypeKind from, long value) {
    if (from == TypeKind.TIME) {
      long today = Temporals.dayOf(Temporals.fromUtc(statementMicros, zone));
      return kind == TypeKind.TIME ? value : today * Temporals.MICROS_PER_DAY + value;
    }
    long micros = from == TypeKind.DATE ? value * Temporals.MICROS_PER_DAY : value;
    return kind == TypeKind.TIME ? Temporals.timeOfDay(micros) : micros;
  }

  private long ofNumber(BigDecimal number) {
    long micros =
        kind == TypeKind.TIME ? parser.timeOfNumber(number) : parser.dateTimeOfNumber(number);
    return parser.hasJunk() ? INVALID : micros;
  }
}
