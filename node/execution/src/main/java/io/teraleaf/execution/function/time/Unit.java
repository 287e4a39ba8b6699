package io.teraleaf.execution.function.time;

import static io.teraleaf.core.convert.Temporals.MICROS_PER_DAY;
import static io.teraleaf.core.convert.Temporals.MICROS_PER_HOUR;
import static io.teraleaf.core.convert.Temporals.MICROS_PER_MINUTE;
import static io.teraleaf.core.convert.Temporals.MICROS_PER_SECOND;

import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.execution.function.call.Literals;
import io.teraleaf.sql.expression.Expression;
import java.util.List;

/**
 * The simple units of INTERVAL and EXTRACT. A compound one, such as DAY_SECOND, is a run of them.
 */
enum Unit {
  QUARTER(3),
  WEEK(7 * MICROS_PER_DAY),
  YEAR(12),
  MONTH(1),
  DAY(MICROS_PER_DAY),
  HOUR(MICROS_PER_HOUR),
  MINUTE(MICROS_PER_MINUTE),
  SECOND(MICROS_PER_SECOND),
  MICROSECOND(1);

  private final long size;

  Unit(long size) {
    this.size = size;
  }

  /** The fields of the unit that a literal names, largest first. */
  static List<Unit> fieldsOf(Expression literal) {
    String name = Literals.text(literal).orElse("");
    List<Unit> all = List.of(values());
    List<String> names = all.stream().map(Unit::name).toList();
    int separator = name.indexOf('_');
    int first = names.indexOf(separator < 0 ? name : name.substring(0, separator));
    int last = names.indexOf(name.substring(separator + 1));
    boolean compound = name.equals("YEAR_MONTH") || (first >= names.indexOf("DAY") && last > first);
    if (first < 0 || (separator >= 0 && !compound)) {
      throw new SqlException(ErrorCode.SYNTAX, "Unknown unit of time '" + name + "'");
    }
    return all.subList(first, last + 1);
  }

  /** In months for those that {@link #countsMonths}, and otherwise in microseconds. */
  long size() {
    return size;
  }

  boolean countsMonths() {
    return this == YEAR || this == QUARTER || this == MONTH;
  }

  boolean isBelowDay() {
    return compareTo(DAY) > 0;
  }

  /** This field of a date. */
  long ofDay(long epochDay) {
    return switch (this) {
      case YEAR -> Temporals.year(epochDay);
      case QUARTER -> (Temporals.month(epochDay) + 2) / 3;
      case MONTH -> Temporals.month(epochDay);
      case WEEK -> Weeks.week(epochDay, 0);
      case DAY -> Temporals.day(epochDay);
      default -> throw new IllegalStateException(this + " is no part of a date");
    };
  }

  /** This field of a span that is not negative. */
  long ofTime(long micros) {
    return switch (this) {
      case HOUR -> micros / MICROS_PER_HOUR;
      case MINUTE -> micros / MICROS_PER_MINUTE % 60;
      case SECOND -> micros / MICROS_PER_SECOND % 60;
      case MICROSECOND -> micros % MICROS_PER_SECOND;
      default -> throw new IllegalStateException(this + " is no part of a time");
    };
  }
}
