package io.teraleaf.client.value;

import java.time.DateTimeException;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A time of day as a file spells it: 9:30, 09:30:00.25, 9:30 PM, 09:30:00Z, 09:30:00 +01:00.
 *
 * @param fractionDigits as written, with trailing zeros
 */
public record Clock(
    LocalTime time, boolean hasSeconds, int fractionDigits, @Nullable ZoneOffset offset) {
  private static final Pattern ENDING =
      Pattern.compile(
          "(?i)\\h?(?:([ap])\\.?m\\.?)?\\h?(Z|UTC|GMT)?(?:([+-])(\\d\\d)(?::?(\\d\\d))?)?");

  /** Reads from {@code start} to the end. */
  public static @Nullable Clock parse(String text, int start) {
    int at = Numeral.endOfDigits(text, start);
    if (at == start || at > start + 2 || !hasPair(text, at)) {
      return null;
    }
    int hour = Integer.parseInt(text, start, at, 10);
    int minute = Integer.parseInt(text, at + 1, at + 3, 10);
    at += 3;
    boolean hasSeconds = hasPair(text, at);
    int second = hasSeconds ? Integer.parseInt(text, at + 1, at + 3, 10) : 0;
    at += hasSeconds ? 3 : 0;
    int digits = 0;
    int nanos = 0;
    if (hasSeconds && (text.startsWith(".", at) || text.startsWith(",", at))) {
      digits = Numeral.endOfDigits(text, at + 1) - at - 1;
      if (digits == 0 || digits > 9) {
        return null;
      }
      nanos = Integer.parseInt(text, at + 1, at + 1 + digits, 10) * Math.powExact(10, 9 - digits);
      at += digits + 1;
    }
    try {
      ZoneOffset offset = null;
      if (at == text.length() - 1 && text.charAt(at) == 'Z') {
        offset = ZoneOffset.UTC;
      } else if (at < text.length()) {
        Matcher ending = ENDING.matcher(text).region(at, text.length());
        if (!ending.matches() || (ending.group(1) != null && (hour < 1 || hour > 12))) {
          return null;
        }
        if (ending.group(1) != null) {
          hour = hour % 12 + (ending.group(1).equalsIgnoreCase("p") ? 12 : 0);
        }
        offset = offsetOf(ending);
      }
      return new Clock(LocalTime.of(hour, minute, second, nanos), hasSeconds, digits, offset);
    } catch (DateTimeException _) {
      return null;
    }
  }

  /** Whether a column with this many digits for fractions of a second would round it. */
  public boolean exceedsScale(int places) {
    return time.toNanoOfDay() % Math.powExact(10, 9 - Math.min(places, 9)) != 0;
  }

  private static boolean hasPair(String text, int at) {
    return text.startsWith(":", at) && Numeral.endOfDigits(text, at + 1) == at + 3;
  }

  private static @Nullable ZoneOffset offsetOf(Matcher ending) {
    if (ending.group(3) == null) {
      return ending.group(2) == null ? null : ZoneOffset.UTC;
    }
    return ZoneOffset.of(
        ending.group(3) + ending.group(4) + Objects.requireNonNullElse(ending.group(5), ""));
  }
}
