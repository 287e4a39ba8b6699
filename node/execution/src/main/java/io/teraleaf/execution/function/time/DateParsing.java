package io.teraleaf.execution.function.time;

import static io.teraleaf.execution.function.call.Accepts.STRING;

import io.teraleaf.core.convert.Decimals;
import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.call.Literals;
import io.teraleaf.execution.function.call.Rows;
import io.teraleaf.sql.expression.Expression;
import java.util.List;
import java.util.function.IntPredicate;

/** STR_TO_DATE. One instance reads the rows of one batch. */
public final class DateParsing {
  private static final String DATE_SPECIFIERS = "YymcMbdeDjWawUuVvXx";
  private static final String TIME_SPECIFIERS = "HkhIlpisSfrT";

  private final BytesVector text;
  private int at;
  private int end;
  private boolean failed;
  private int year;
  private int month;
  private int day;
  private int dayOfYear;

  /** Monday is 0; negative until it has been read, as the week is. */
  private int weekday;

  private int week;
  private int weekMode;
  private int hour;
  private long belowHour;
  private boolean twelveHours;
  private boolean afternoon;

  private DateParsing(BytesVector text) {
    this.text = text;
  }

  public static void declare(FunctionTable table) {
    table
        .define("str_to_date")
        .about(
            "s, format",
            "The reverse of `DATE_FORMAT`; NULL, with a warning, if the text does not fit")
        .takes(STRING, STRING)
        .returns(DateParsing::type)
        .as(in -> {
          DateParsing parsing = new DateParsing(in.strings(0));
          return in.mapToLongs(row -> parsing.read(in, row));
        });
  }

  private static SqlType type(List<Expression> arguments) {
    String format = Literals.text(arguments.getLast()).orElse("%Y%f").replace("%%", "");
    int scale = uses(format, "f") ? SqlType.MAX_TIME_SCALE : 0;
    if (!uses(format, TIME_SPECIFIERS)) {
      return SqlType.DATE;
    }
    return uses(format, DATE_SPECIFIERS) ? SqlType.datetime(scale) : SqlType.time(scale);
  }

  private static boolean uses(String format, String specifiers) {
    return specifiers.chars().anyMatch(specifier -> format.contains("%" + (char) specifier));
  }

  private long read(Arguments in, int row) {
    reset(row);
    BytesVector formats = in.strings(1);
    follow(formats.data(), formats.starts()[row], formats.ends()[row]);
    TypeKind kind = in.resultType().kind();
    long epochDay = epochDay();
    if (failed
        || (kind != TypeKind.TIME
            && (epochDay < Temporals.MIN_DAY || epochDay > Temporals.MAX_DAY))) {
      return in.nullAt(
          row,
          ErrorCode.WRONG_VALUE_FOR_FUNCTION,
          "Incorrect datetime value: '" + Rows.excerpt(text, row) + "' for function str_to_date");
    }
    if (skipSpaces()) {
      in.workspace()
          .warn(
              ErrorCode.TRUNCATED_WRONG_VALUE,
              "Truncated incorrect datetime value: '" + Rows.excerpt(text, row) + "'");
    }
    long time = (hour + (afternoon ? 12 : 0)) * Temporals.MICROS_PER_HOUR + belowHour;
    return switch (kind) {
      case DATE -> epochDay;
      case TIME -> time;
      default -> epochDay * Temporals.MICROS_PER_DAY + time;
    };
  }

  /** The day that the fields name; if they name none, one before the calendar. */
  private long epochDay() {
    if (year > 0 && week >= 0 && weekday >= 0) {
      return Weeks.day(year, week, weekday, weekMode);
    }
    if (year > 0 && dayOfYear > 0) {
      return Temporals.epochDay(year, 1, 1) + dayOfYear - 1;
    }
    return Temporals.isValidDate(year, month, day)
        ? Temporals.epochDay(year, month, day)
        : Long.MIN_VALUE;
  }

  private void skipWhile(IntPredicate test) {
    while (at < end && test.test(text.data()[at])) {
      at++;
    }
  }

  private void reset(int row) {
    week = -1;
    weekday = -1;
    at = text.starts()[row];
    end = text.ends()[row];
    year = 0;
    month = 0;
    day = 0;
    dayOfYear = 0;
    hour = 0;
    belowHour = 0;
    failed = false;
    twelveHours = false;
    afternoon = false;
  }

  /** The text may end before the format does. */
  private void follow(byte[] format, int from, int to) {
    int formatAt = from;
    while (formatAt < to && !failed && skipSpaces()) {
      byte next = format[formatAt++];
      if (next == '%' && formatAt < to) {
        readField(format[formatAt++]);
      } else if (!Character.isWhitespace(next)) {
        failed = text.data()[at++] != next;
      }
    }
  }

  private void readField(int specifier) {
    int start = at;
    switch (specifier) {
      case 'Y', 'y' -> {
        year = number(specifier == 'Y' ? 4 : 2, 0, 9999);
        if (at - start <= 2) {
          year += year < 70 ? 2000 : 1900;
        }
      }
      case 'm', 'c' -> month = number(2, 0, 12);
      case 'M', 'b' -> month = name(Weeks.MONTH_NAMES, specifier == 'b') + 1;
      case 'd', 'e', 'D' -> {
        day = number(2, 0, 31);
        at = Math.min(end, at + (specifier == 'D' ? 2 : 0));
      }
      case 'j' -> dayOfYear = number(3, 1, 999);
      case 'W', 'a' -> weekday = name(Weeks.DAY_NAMES, specifier == 'a');
      case 'w' -> weekday = (number(1, 0, 6) + 6) % 7;
      case 'H', 'k' -> hour = number(2, 0, 23);
      case 'h', 'I', 'l' -> {
        hour = number(2, 1, 12) % 12;
        twelveHours = true;
      }
      case 'p' -> {
        afternoon = word("PM", 2);
        failed |= !twelveHours || !(afternoon || word("AM", 2));
      }
      case 'i' -> belowHour += number(2, 0, 59) * Temporals.MICROS_PER_MINUTE;
      case 's', 'S' -> belowHour += number(2, 0, 59) * Temporals.MICROS_PER_SECOND;
      case 'f' -> {
        int fraction = number(SqlType.MAX_TIME_SCALE, 0, 999_999);
        belowHour += fraction * Decimals.powerOfTen(SqlType.MAX_TIME_SCALE - (at - start));
      }
      case 'r' ->
          follow(DateFormatting.TWELVE_HOUR_TIME, 0, DateFormatting.TWELVE_HOUR_TIME.length);
      case 'T' -> follow(DateFormatting.FULL_TIME, 0, DateFormatting.FULL_TIME.length);
      case 'U', 'u', 'V', 'v' -> {
        weekMode = "UuVv".indexOf(specifier);
        week = number(2, weekMode / 2, 53);
      }
      case 'X', 'x' -> year = number(4, 0, 9999);
      case '#' -> skipWhile(Character::isDigit);
      case '@' -> skipWhile(Character::isLetter);
      case '.' -> skipWhile(next -> next > ' ' && !Character.isLetterOrDigit(next));
      default -> failed = true;
    }
  }

  /** Gives whether any text is left. */
  private boolean skipSpaces() {
    skipWhile(Character::isWhitespace);
    return at < end;
  }

  private int number(int maxDigits, int least, int greatest) {
    int start = at;
    int value = 0;
    while (at < end && at - start < maxDigits && Character.isDigit(text.data()[at])) {
      value = value * 10 + (text.data()[at++] - '0');
    }
    failed |= at == start || value < least || value > greatest;
    return value;
  }

  private int name(List<String> names, boolean abbreviated) {
    for (int i = 0; i < names.size(); i++) {
      if (word(names.get(i), abbreviated ? 3 : names.get(i).length())) {
        return i;
      }
    }
    failed = true;
    return 0;
  }

  /** Takes the first letters of a word, in either case, if they come next. */
  private boolean word(String word, int letters) {
    for (int i = 0; i < letters; i++) {
      if (at + i >= end || (text.data()[at + i] | 0x20) != (word.charAt(i) | 0x20)) {
        return false;
      }
    }
    at += letters;
    return true;
  }
}
