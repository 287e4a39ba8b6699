package io.teraleaf.execution.function.time;

import io.teraleaf.core.convert.Temporals;
import java.time.LocalDate;
import java.util.List;

/** Weeks as the eight modes of MySQL's WEEK count them, and the names of days and months. */
final class Weeks {
  static final List<String> DAY_NAMES =
      List.of("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday");
  static final List<String> MONTH_NAMES =
      List.of(
          "January",
          "February",
          "March",
          "April",
          "May",
          "June",
          "July",
          "August",
          "September",
          "October",
          "November",
          "December");

  private static final int STARTS_ON_MONDAY = 1;

  /** Without this, the days before week 1 are week 0. */
  private static final int WHOLE_WEEKS = 2;

  /** Swaps the rule for week 1: four days in the year, or else its first day in the year. */
  private static final int OTHER_FIRST_WEEK = 4;

  private Weeks() {}

  /** Monday is 0. */
  static int weekday(long epochDay) {
    return Math.floorMod(epochDay + 3, 7);
  }

  static long dayOfYear(long epochDay) {
    return epochDay - Temporals.epochDay(Temporals.year(epochDay), 1, 1) + 1;
  }

  static long week(long epochDay, long mode) {
    int year = (mode & WHOLE_WEEKS) == 0 ? Temporals.year(epochDay) : yearOfWeek(epochDay, mode);
    return Math.floorDiv(epochDay - startOfFirstWeek(year, mode), 7) + 1;
  }

  /** The year to which the whole week of a day belongs. */
  static int yearOfWeek(long epochDay, long mode) {
    int year = Temporals.year(epochDay);
    if (epochDay < startOfFirstWeek(year, mode)) {
      return year - 1;
    }
    return epochDay < startOfFirstWeek(year + 1, mode) ? year : year + 1;
  }

  static long yearAndWeek(long epochDay, long mode) {
    return 100L * yearOfWeek(epochDay, mode) + week(epochDay, mode | WHOLE_WEEKS);
  }

  /** The day of a numbered week; Monday is weekday 0. */
  static long day(int year, int week, int weekday, long mode) {
    int daysIntoWeek = (mode & STARTS_ON_MONDAY) != 0 ? weekday : (weekday + 1) % 7;
    return startOfFirstWeek(year, mode) + 7L * (week - 1) + daysIntoWeek;
  }

  private static long startOfFirstWeek(int year, long mode) {
    boolean monday = (mode & STARTS_ON_MONDAY) != 0;
    long newYear = LocalDate.of(year, 1, 1).toEpochDay();
    int daysBefore = (weekday(newYear) + (monday ? 0 : 1)) % 7;
    int mostDaysBefore = monday == ((mode & OTHER_FIRST_WEEK) == 0) ? 3 : 0;
    return newYear - daysBefore + (daysBefore <= mostDaysBefore ? 0 : 7);
  }
}
