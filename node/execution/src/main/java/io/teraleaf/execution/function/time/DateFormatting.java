package io.teraleaf.execution.function.time;

import static io.teraleaf.execution.function.call.Accepts.DATETIME;
import static io.teraleaf.execution.function.call.Accepts.STRING;
import static io.teraleaf.execution.function.call.Accepts.TIME;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.call.Literals;
import io.teraleaf.execution.function.call.TextBuilder;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.CommonTypes;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.expression.Expression.When;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** DATE_FORMAT and its kin. */
public final class DateFormatting {
  /** The most characters that one character of a format gives: {@code %r} gives eleven. */
  private static final int MAX_GROWTH = 6;

  /** The specifiers that need a day of the calendar, and those that need only a month. */
  private static final Pattern NEEDS_CALENDAR = Pattern.compile("%[jWawUuVvXx]");

  private static final Pattern NEEDS_MONTH = Pattern.compile("%[Mb]");

  static final byte[] TWELVE_HOUR_TIME = "%h:%i:%s %p".getBytes(UTF_8);
  static final byte[] FULL_TIME = "%H:%i:%s".getBytes(UTF_8);

  /** For each standard, the formats of a date, of a time, and of both. */
  private static final Map<String, List<String>> STANDARDS =
      Map.of(
          "USA", List.of("%m.%d.%Y", "%h:%i:%s %p", "%Y-%m-%d %H.%i.%s"),
          "JIS", List.of("%Y-%m-%d", "%H:%i:%s", "%Y-%m-%d %H:%i:%s"),
          "ISO", List.of("%Y-%m-%d", "%H:%i:%s", "%Y-%m-%d %H:%i:%s"),
          "EUR", List.of("%d.%m.%Y", "%H.%i.%s", "%Y-%m-%d %H.%i.%s"),
          "INTERNAL", List.of("%Y%m%d", "%H%i%s", "%Y%m%d%H%i%s"));

  private DateFormatting() {}

  public static void declare(FunctionTable table) {
    table
        .define("date_format")
        .about("d, format", "Text, by MySQL's specifiers such as `%Y-%m-%d`")
        .takes(DATETIME, STRING)
        .returns(DateFormatting::type)
        .as(in -> {
          BytesVector formats = in.strings(1);
          return in.mapToStrings((row, out) -> {
            if (formats.length(row) == 0
                || (in.longAt(0, row) < Temporals.MIN_DATETIME
                    && lacksPart(in.longAt(0, row), formats.text(row).replace("%%", "")))) {
              in.nullAt(row);
              return;
            }
            format(
                in.longAt(0, row), formats.data(), formats.starts()[row], formats.ends()[row], out);
          });
        });
    table
        .define("time_format")
        .about("time, format", "As `DATE_FORMAT`, for a TIME, whose hours may pass 23")
        .takes(TIME, STRING)
        .returns(DateFormatting::type)
        .as(DateFormatting::formatTime);
    table
        .define("get_format")
        .about(
            "DATE or TIME or DATETIME, standard",
            "The format of `'ISO'`, `'USA'`, `'EUR'`, `'JIS'` or `'INTERNAL'`")
        .takes(STRING, STRING)
        .rewrites(arguments -> {
          String kind = Literals.text(arguments.getFirst()).orElse("");
          int position = kind.equals("DATE") ? 0 : kind.equals("TIME") ? 1 : 2;
          Function<String, Expression> format =
              standard -> Literals.of(requireNonNull(STANDARDS.get(standard)).get(position));
          // A literal lets STR_TO_DATE tell the type of its result.
          return Literals.text(arguments.getLast())
              .map(standard -> standard.toUpperCase(Locale.ROOT))
              .filter(STANDARDS::containsKey)
              .map(format)
              .orElseGet(() ->
                  Coercions.caseOf(
                      STANDARDS.keySet().stream()
                          .sorted()
                          .map(standard ->
                              new When(
                                  Coercions.compare(
                                      ComparisonOperator.EQUAL,
                                      arguments.getLast(),
                                      Literals.of(standard)),
                                  format.apply(standard)))
                          .toList(),
                      new Literal(Value.NULL, SqlType.NULL)));
        });
  }

  private static boolean lacksPart(long micros, String format) {
    return NEEDS_CALENDAR.matcher(format).find()
        || (Temporals.month(Temporals.dayOf(micros)) == 0 && NEEDS_MONTH.matcher(format).find());
  }

  /** The numbers of a date are zeros, and its names make the row NULL. */
  private static BytesVector formatTime(Arguments in) {
    BytesVector formats = in.strings(1);
    return in.mapToStrings((row, out) -> {
      long time = Math.abs(in.longAt(0, row));
      if (formats.length(row) == 0) {
        in.nullAt(row);
      } else if (in.longAt(0, row) < 0) {
        out.append('-');
      }
      int at = formats.starts()[row];
      while (at < formats.ends()[row]) {
        byte next = formats.data()[at++];
        if (next != '%' || at == formats.ends()[row]) {
          out.append(next);
          continue;
        }
        byte specifier = formats.data()[at++];
        switch (specifier) {
          case 'H', 'k' -> out.appendDigits(Unit.HOUR.ofTime(time), specifier == 'H' ? 2 : 1);
          case 'T' -> {
            out.appendDigits(Unit.HOUR.ofTime(time), 2);
            format(time, FULL_TIME, "%H".length(), FULL_TIME.length, out);
          }
          case 'Y' -> out.appendAscii("0000");
          case 'y', 'm', 'd' -> out.appendAscii("00");
          case 'c', 'e' -> out.append('0');
          case 'M', 'b', 'D', 'j', 'W', 'a', 'w', 'U', 'u', 'V', 'v', 'X', 'x' -> in.nullAt(row);
          default -> appendField(time, specifier, out);
        }
      }
    });
  }

  private static SqlType type(List<Expression> arguments) {
    SqlType format = arguments.getLast().type();
    return CommonTypes.string(MAX_GROWTH * format.length(), format.collation());
  }

  private static void format(long micros, byte[] format, int from, int to, TextBuilder out) {
    int at = from;
    while (at < to) {
      byte next = format[at++];
      if (next == '%' && at < to) {
        appendField(micros, format[at++], out);
      } else {
        out.append(next);
      }
    }
  }

  private static void appendField(long micros, int specifier, TextBuilder out) {
    long day = Temporals.dayOf(micros);
    long time = Temporals.timeOfDay(micros);
    long hour = Unit.HOUR.ofTime(time);
    switch (specifier) {
      case 'Y' -> out.appendDigits(Temporals.year(day), 4);
      case 'y' -> out.appendDigits(Temporals.year(day) % 100, 2);
      case 'm', 'c' -> out.appendDigits(Temporals.month(day), specifier == 'm' ? 2 : 1);
      case 'M' -> out.appendAscii(Weeks.MONTH_NAMES.get(Temporals.month(day) - 1));
      case 'b' -> out.appendAscii(Weeks.MONTH_NAMES.get(Temporals.month(day) - 1).substring(0, 3));
      case 'd', 'e' -> out.appendDigits(Temporals.day(day), specifier == 'd' ? 2 : 1);
      case 'D' -> appendOrdinal(Temporals.day(day), out);
      case 'j' -> out.appendDigits(Weeks.dayOfYear(day), 3);
      case 'W' -> out.appendAscii(Weeks.DAY_NAMES.get(Weeks.weekday(day)));
      case 'a' -> out.appendAscii(Weeks.DAY_NAMES.get(Weeks.weekday(day)).substring(0, 3));
      case 'w' -> out.appendDigits(Weeks.weekday(day + 1), 1);
      case 'U', 'u', 'V', 'v' -> out.appendDigits(Weeks.week(day, "UuVv".indexOf(specifier)), 2);
      case 'X', 'x' -> out.appendDigits(Weeks.yearOfWeek(day, specifier == 'X' ? 2 : 3), 4);
      case 'H', 'k' -> out.appendDigits(hour, specifier == 'H' ? 2 : 1);
      case 'h', 'I', 'l' -> out.appendDigits((hour + 11) % 12 + 1, specifier == 'l' ? 1 : 2);
      case 'p' -> out.appendAscii(hour < 12 ? "AM" : "PM");
      case 'i' -> out.appendDigits(Unit.MINUTE.ofTime(time), 2);
      case 's', 'S' -> out.appendDigits(Unit.SECOND.ofTime(time), 2);
      case 'f' -> out.appendDigits(Unit.MICROSECOND.ofTime(time), SqlType.MAX_TIME_SCALE);
      case 'r' -> format(micros, TWELVE_HOUR_TIME, 0, TWELVE_HOUR_TIME.length, out);
      case 'T' -> format(micros, FULL_TIME, 0, FULL_TIME.length, out);
      default -> out.append(specifier);
    }
  }

  private static void appendOrdinal(int day, TextBuilder out) {
    out.appendDigits(day, 1);
    out.appendAscii(
        switch (day) {
          case 1, 21, 31 -> "st";
          case 2, 22 -> "nd";
          case 3, 23 -> "rd";
          default -> "th";
        });
  }
}
