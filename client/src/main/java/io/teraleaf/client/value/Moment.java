package io.teraleaf.client.value;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date, perhaps with a time, as a file spells it. It has a day for each order in which it can be
 * read; where the spelling leaves no choice, as in 2024-01-31 or 31 Jan 2024, they are the same.
 */
public record Moment(
    @Nullable LocalDate dayFirst,
    @Nullable LocalDate monthFirst,
    @Nullable LocalDate yearFirst,
    boolean dotted,
    boolean shortYear,
    @Nullable Clock clock) {
  private static final int MAX_LENGTH = 64;
  private static final String WEEKDAY = "(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?";
  private static final String DAY = "(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?";
  private static final String MONTH = "(?<month>[a-z]{3,9})\\.?";
  private static final String YEAR = "(?<year>\\d{4}|\\d\\d)(?![\\d:])";
  private static final List<Pattern> WITH_MONTH_NAMES =
      List.of(
          Pattern.compile(WEEKDAY + DAY + "[ /-]?" + MONTH + ",?[ /-]?" + YEAR),
          Pattern.compile(WEEKDAY + MONTH + "[ /-]" + DAY + ",?[ /-]" + YEAR),
          Pattern.compile("(?i)(?<year>\\d{4})[ /-]" + MONTH + "[ /-]" + DAY));

  public static @Nullable Moment parse(String text) {
    if (text.length() < 6 || text.length() > MAX_LENGTH) {
      return null;
    }
    int firstEnd = Numeral.endOfDigits(text, 0);
    if (firstEnd > 0 && firstEnd <= 4 && "-/.".indexOf(text.charAt(firstEnd)) >= 0) {
      int secondEnd = Numeral.endOfDigits(text, firstEnd + 1);
      if (secondEnd > firstEnd + 1) {
        return secondEnd > firstEnd + 3 ? null : inDigits(text, firstEnd, secondEnd);
      }
    }
    return withMonthName(text);
  }

  public @Nullable LocalDate date(DateOrder order) {
    return switch (order) {
      case DMY -> dayFirst;
      case MDY -> monthFirst;
      case YMD -> yearFirst;
    };
  }

  /** Whether two orders give different days. */
  public boolean isAmbiguous() {
    return differ(dayFirst, monthFirst)
        || differ(dayFirst, yearFirst)
        || differ(monthFirst, yearFirst);
  }

  private static boolean differ(@Nullable LocalDate one, @Nullable LocalDate other) {
    return one != null && other != null && !one.equals(other);
  }

  private static @Nullable Moment inDigits(String text, int firstEnd, int secondEnd) {
    char separator = text.charAt(firstEnd);
    if (secondEnd == text.length() || text.charAt(secondEnd) != separator) {
      return null;
    }
    int end = Numeral.endOfDigits(text, secondEnd + 1);
    int lastDigits = end - secondEnd - 1;
    if (lastDigits == 0 || lastDigits > 4) {
      return null;
    }
    int first = Integer.parseInt(text, 0, firstEnd, 10);
    int second = Integer.parseInt(text, firstEnd + 1, secondEnd, 10);
    int last = Integer.parseInt(text, secondEnd + 1, end, 10);
    boolean dotted = separator == '.';
    if (firstEnd == 4 && lastDigits <= 2) {
      LocalDate date = dateOf(first, second, last);
      return of(date, date, date, dotted, false, text, end);
    }
    boolean shortYear = lastDigits == 2;
    // Versions and section numbers look like 1.2.10.
    if (firstEnd > 2 || (lastDigits != 4 && !shortYear) || (dotted && shortYear && end != 8)) {
      return null;
    }
    int year = shortYear ? fullYear(last) : last;
    LocalDate yearFirst = shortYear && end == 8 ? dateOf(fullYear(first), second, last) : null;
    LocalDate dayFirst = dateOf(year, second, first);
    return of(dayFirst, dateOf(year, first, second), yearFirst, dotted, shortYear, text, end);
  }

  private static @Nullable Moment withMonthName(String text) {
    for (Pattern pattern : WITH_MONTH_NAMES) {
      Matcher parts = pattern.matcher(text);
      if (parts.lookingAt()) {
        boolean shortYear = parts.group("year").length() == 2;
        int year = Integer.parseInt(parts.group("year"));
        int day = Integer.parseInt(parts.group("day"));
        LocalDate date =
            dateOf(shortYear ? fullYear(year) : year, monthOf(parts.group("month")), day);
        return of(date, date, date, false, shortYear, text, parts.end());
      }
    }
    return null;
  }

  private static @Nullable Moment of(
      @Nullable LocalDate dayFirst,
      @Nullable LocalDate monthFirst,
      @Nullable LocalDate yearFirst,
      boolean dotted,
      boolean shortYear,
      String text,
      int end) {
    if (dayFirst == null && monthFirst == null && yearFirst == null) {
      return null;
    }
    Clock clock = null;
    if (end < text.length()) {
      if ("Tt ,".indexOf(text.charAt(end)) >= 0) {
        clock = Clock.parse(text, text.startsWith(" ", end + 1) ? end + 2 : end + 1);
      }
      if (clock == null) {
        return null;
      }
    }
    return new Moment(dayFirst, monthFirst, yearFirst, dotted, shortYear, clock);
  }

  /** As MySQL reads it. */
  private static int fullYear(int year) {
    return year + (year < 70 ? 2000 : 1900);
  }

  private static int monthOf(String name) {
    String start = name.toUpperCase(Locale.ROOT);
    for (Month month : Month.values()) {
      if (month.name().startsWith(start)) {
        return month.getValue();
      }
    }
    return 0;
  }

  private static @Nullable LocalDate dateOf(int year, int month, int day) {
    boolean exists =
        year >= 1
            && month >= 1
            && month <= 12
            && day >= 1
            && day <= Month.of(month).length(Year.isLeap(year));
    return exists ? LocalDate.of(year, month, day) : null;
  }
}
