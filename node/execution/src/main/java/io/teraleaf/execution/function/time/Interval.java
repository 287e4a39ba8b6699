package io.teraleaf.execution.function.time;

import io.teraleaf.core.convert.Decimals;
import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.cast.TemporalCasts;
import java.util.List;

/** The amounts and the unit of one batch of DATE_ADD or DATE_SUB. */
final class Interval {
  /**
   * More months or microseconds than the calendar spans, and few enough to add without overflow.
   */
  private static final long TOO_MUCH = 1L << 59;

  private static final long MALFORMED = Long.MIN_VALUE;

  private final Arguments in;
  private final int sign;
  private final List<Unit> fields;
  private final long[] numbers;

  Interval(Arguments in, int sign) {
    this.in = in;
    this.sign = sign;
    fields = Unit.fieldsOf(in.call().arguments().getLast());
    numbers = new long[fields.size()];
  }

  /** Months since the start of year 0. */
  static long monthNumber(long epochDay) {
    return Temporals.year(epochDay) * 12L + Temporals.month(epochDay) - 1;
  }

  boolean hasTime() {
    return fields.getLast().isBelowDay();
  }

  /** A sum outside the calendar makes the row NULL. A day that the month lacks becomes its last. */
  long addTo(long micros, int row) {
    long amount =
        in.vector(1) instanceof BytesVector text
            ? parse(text.data(), text.starts()[row], text.ends()[row])
            : times(
                in.longAt(1, row),
                fields.getFirst().size() / Decimals.powerOfTen(in.type(1).scale()));
    if (amount == MALFORMED) {
      return in.nullAt(row);
    }
    if (!fields.getFirst().countsMonths()) {
      return TemporalCasts.dateTimeInRange(micros + sign * amount, in, row);
    }
    long months = monthNumber(Temporals.dayOf(micros)) + sign * amount;
    if (months < monthNumber(Temporals.MIN_DAY) || months > monthNumber(Temporals.MAX_DAY)) {
      return TemporalCasts.overflow(in, row);
    }
    return inMonth(micros, months);
  }

  /** The same day and time in the month with this number, or its last day if it is too short. */
  static long inMonth(long micros, long months) {
    long day = Temporals.dayOf(micros);
    int year = (int) (months / 12);
    int month = (int) (months % 12) + 1;
    long newDay =
        Temporals.epochDay(
            year, month, Math.min(Temporals.day(day), Temporals.daysInMonth(year, month)));
    return micros + (newDay - day) * Temporals.MICROS_PER_DAY;
  }

  /** Numbers between any punctuation. If there are too few, the largest fields are left out. */
  private long parse(byte[] data, int from, int to) {
    int count = 0;
    int lastDigits = 0;
    boolean negative = false;
    for (int at = from; at < to; at++) {
      if (!isDigit(data[at])) {
        negative |= count == 0 && data[at] == '-';
        continue;
      }
      if (at == from || !isDigit(data[at - 1])) {
        if (count == numbers.length) {
          return MALFORMED;
        }
        numbers[count++] = 0;
        lastDigits = 0;
      }
      numbers[count - 1] = times(numbers[count - 1], 10) + (data[at] - '0');
      lastDigits++;
    }
    if (count > 0 && fields.getLast() == Unit.MICROSECOND && lastDigits < SqlType.MAX_TIME_SCALE) {
      numbers[count - 1] *= Decimals.powerOfTen(SqlType.MAX_TIME_SCALE - lastDigits);
    }
    long total = 0;
    for (int i = 0; i < count; i++) {
      total += times(numbers[i], fields.get(fields.size() - count + i).size());
    }
    return negative ? -total : total;
  }

  private static boolean isDigit(byte character) {
    return character >= '0' && character <= '9';
  }

  private static long times(long count, long size) {
    return Math.clamp(count, -TOO_MUCH / size, TOO_MUCH / size) * size;
  }
}
