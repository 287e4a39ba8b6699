package io.teraleaf.execution.function.time;

import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.text.SqlText;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The width of a bucket: whole months or microseconds, but not both. */
record Span(long months, long micros) {
  private static final Pattern PART = Pattern.compile("\\G\\s*+(\\d{1,12})\\s*+([a-z]++)[\\s,]*+");
  private static final Pattern ISO =
      Pattern.compile("p((?:\\d++[ymwd])*+)(?:t((?:\\d++[hms])++))?");
  private static final int MAX_TEXT_LENGTH = 128;
  private static final long MAX_MONTHS = 10_000 * 12;

  static Span ofUnit(String name) {
    Span span = unit(name.toLowerCase(Locale.ROOT));
    if (span == null) {
      throw incorrect("unit of time", name);
    }
    return span;
  }

  /** Amounts with their units, or a duration of ISO 8601. */
  static Span parse(String written) {
    if (written.length() > MAX_TEXT_LENGTH) {
      throw incorrect("bucket width", written);
    }
    String text = written.toLowerCase(Locale.ROOT);
    Matcher iso = ISO.matcher(text);
    if (iso.matches()) {
      text = iso.group(1).replace("m", "mon") + Objects.requireNonNullElse(iso.group(2), "");
    }
    long months = 0;
    long micros = 0;
    int end = 0;
    for (Matcher part = PART.matcher(text); part.find(); end = part.end()) {
      Span unit = unit(part.group(2));
      long amount = Long.parseLong(part.group(1));
      if (unit == null || amount > (Temporals.MAX_DATETIME - micros) / Math.max(1, unit.micros)) {
        throw incorrect("bucket width", written);
      }
      months += amount * unit.months;
      micros += amount * unit.micros;
    }
    if (end < text.length() || (months == 0) == (micros == 0) || months > MAX_MONTHS) {
      throw incorrect("bucket width", written);
    }
    return new Span(months, micros);
  }

  private static @Nullable Span unit(String name) {
    return switch (name) {
      case "us", "microsecond", "microseconds" -> new Span(0, 1);
      case "ms", "millisecond", "milliseconds" -> new Span(0, 1000);
      case "s", "sec", "secs", "second", "seconds" -> of(Unit.SECOND);
      case "m", "min", "mins", "minute", "minutes" -> of(Unit.MINUTE);
      case "h", "hour", "hours" -> of(Unit.HOUR);
      case "d", "day", "days" -> of(Unit.DAY);
      case "w", "week", "weeks" -> of(Unit.WEEK);
      case "mon", "month", "months" -> of(Unit.MONTH);
      case "quarter", "quarters" -> of(Unit.QUARTER);
      case "y", "year", "years" -> of(Unit.YEAR);
      case "decade" -> new Span(10 * 12, 0);
      case "century" -> new Span(100 * 12, 0);
      case "millennium" -> new Span(1000 * 12, 0);
      default -> null;
    };
  }

  private static Span of(Unit unit) {
    return unit.countsMonths() ? new Span(unit.size(), 0) : new Span(0, unit.size());
  }

  private static SqlException incorrect(String what, String text) {
    return new SqlException(
        ErrorCode.WRONG_VALUE,
        "Incorrect "
            + what
            + ": '"
            + SqlText.excerpt(text, 0, text.length(), MAX_TEXT_LENGTH)
            + "'");
  }
}
