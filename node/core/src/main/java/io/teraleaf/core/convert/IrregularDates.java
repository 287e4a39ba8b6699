package io.teraleaf.core.convert;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;

/**
 * The dates that MySQL stores although the calendar lacks them: those with a zero year, month or
 * day, and those such as 2010-02-31.
 *
 * <p>The days of the calendar leave no gaps, so these have numbers below the zero date's. Equality,
 * hashes and keys need know nothing of them, but whatever orders dates that may be irregular must
 * go by their {@link #rank}.
 */
public final class IrregularDates {
  private static final int MONTHS = 13;
  private static final int DAYS = 32;
  private static final int MAX_YEAR = 9999;

  /** The day of an irregular date is this plus its place among all dates that can be written. */
  private static final long BASE = Temporals.ZERO_DAY - (MAX_YEAR + 1L) * MONTHS * DAYS;

  private IrregularDates() {}

  /** The day that stands for these parts, or {@link TemporalParser#INVALID}. */
  static long dayOf(int year, int month, int day) {
    return year > MAX_YEAR || month >= MONTHS || day >= DAYS
        ? TemporalParser.INVALID
        : dayAt(place(year, month, day));
  }

  private static long place(int year, int month, int day) {
    return (year * (long) MONTHS + month) * DAYS + day;
  }

  private static long dayAt(long place) {
    int year = (int) (place / (MONTHS * DAYS));
    int month = (int) (place / DAYS % MONTHS);
    int day = (int) (place % DAYS);
    if (Temporals.isValidDate(year, month, day)) {
      return Temporals.epochDay(year, month, day);
    }
    return place == 0 ? Temporals.ZERO_DAY : BASE + place;
  }

  /** As {@link Temporals#civil}, for the zero date or an irregular one. */
  static int civil(long day) {
    int place = day == Temporals.ZERO_DAY ? 0 : (int) (day - BASE);
    return place / (MONTHS * DAYS) * 10_000 + place / DAYS % MONTHS * 100 + place % DAYS;
  }

  /** Whether values of a type may be irregular. */
  public static boolean occurIn(SqlType type) {
    return type.kind() == TypeKind.DATE || type.kind() == TypeKind.DATETIME;
  }

  /** Whether a value of any type is an irregular date. */
  public static boolean isOne(SqlType type, Value value) {
    return occurIn(type)
        && value instanceof Value.OfLong(long date)
        && date < Temporals.zero(type.kind());
  }

  public static boolean areDefaultIn(TableSchema table) {
    for (ColumnSchema column : table.columns()) {
      if (column.defaultValue() instanceof ColumnDefault.Constant(Value value)
          && isOne(column.type(), value)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a vector of any type holds one. */
  public static boolean occurIn(SqlType type, ColumnVector values) {
    if (occurIn(type) && values instanceof LongVector dates) {
      long zero = Temporals.zero(type.kind());
      long[] all = dates.values();
      for (int row = 0; row < dates.size(); row++) {
        if (all[row] < zero && !dates.isNull(row)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether a mode lets text or a number spell this DATETIME, which the calendar lacks. */
  public static boolean areAllowed(long micros, SqlMode mode) {
    int date = Temporals.civil(Temporals.dayOf(micros));
    int year = date / 10_000;
    int month = date / 100 % 100;
    int day = date % 100;
    if (date == 0) {
      return mode.allowsZeroDates();
    }
    if (month == 0 || day == 0) {
      return !mode.has(SqlMode.Flag.NO_ZERO_IN_DATE);
    }
    // MySQL's year 0 is no leap year.
    return mode.has(SqlMode.Flag.ALLOW_INVALID_DATES)
        || day <= Temporals.daysInMonth(Math.max(year, 1), month);
  }

  /** A number by which values of one kind, irregular or not, sort as they are written. */
  public static long rank(TypeKind kind, long value) {
    if (kind == TypeKind.DATE) {
      int date = Temporals.civil(value);
      return place(date / 10_000, date / 100 % 100, date % 100);
    }
    return rank(TypeKind.DATE, Temporals.dayOf(value)) * Temporals.MICROS_PER_DAY
        + Temporals.timeOfDay(value);
  }

  public static long ofRank(TypeKind kind, long rank) {
    return kind == TypeKind.DATE
        ? dayAt(rank)
        : dayAt(Temporals.dayOf(rank)) * Temporals.MICROS_PER_DAY + Temporals.timeOfDay(rank);
  }

  /** The first moment of the calendar after a DATETIME that it lacks. */
  public static long nextRegular(long micros) {
    long place = rank(TypeKind.DATE, Temporals.dayOf(micros));
    while (dayAt(place) < Temporals.MIN_DAY) {
      place++;
    }
    return dayAt(place) * Temporals.MICROS_PER_DAY;
  }

  /** Rounds a DATETIME that the calendar lacks, or gives INVALID if it would need a next day. */
  public static long round(long micros, int scale) {
    long rounded = Temporals.round(micros, scale);
    return Temporals.dayOf(rounded) == Temporals.dayOf(micros) ? rounded : TemporalParser.INVALID;
  }

  /** For a use that has no answer for one. */
  public static SqlException refusal(String use, SqlType type, long value) {
    return SqlException.notSupported(use + " the date " + ValueText.of(type, Value.of(value)));
  }
}
