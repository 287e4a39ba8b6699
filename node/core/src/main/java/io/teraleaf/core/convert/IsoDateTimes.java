package io.teraleaf.core.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.type.SqlType;

/** Reads {@code YYYY-MM-DD[ HH:MM:SS[.ffffff]]} a word at a time. For one thread. */
final class IsoDateTimes {
  static final long INVALID = Long.MIN_VALUE;

  private static final int DATE_LENGTH = 10;
  private static final int DATETIME_LENGTH = 19;

  // A word that is XORed with its shape holds 0 to 9 at each digit and 0 at each separator.
  private static final long YEAR_MONTH_SHAPE = shape("0000-00-");
  private static final long YEAR_MONTH_LIMITS = limits("0000-00-");
  private static final long MONTH_DAY_SHAPE = shape("00-00-00");
  private static final long CLOCK_SHAPE = shape("00:00:00");
  private static final long THREE_PAIRS_LIMITS = limits("00:00:00");

  // Neighbouring rows mostly share their date.
  private long lastHead;
  private long lastTail;
  private long lastMidnight = INVALID;

  private static long shape(String text) {
    return Digits.word(text.getBytes(UTF_8), 0);
  }

  /** What sets the high bit of each byte that is above its limit. */
  private static long limits(String text) {
    return shape(text.replaceAll("\\D", "\u007F").replace('0', (char) 0x76));
  }

  /** Microseconds since 1970, or {@link #INVALID} for a wrong date or any other spelling. */
  long parse(byte[] data, int from, int to) {
    int length = to - from;
    if (length != DATE_LENGTH && length < DATETIME_LENGTH) {
      return INVALID;
    }
    long head = Digits.word(data, from);
    long tail = Digits.word(data, from + 2);
    if (((head ^ lastHead) | (tail ^ lastTail)) != 0) {
      lastHead = head;
      lastTail = tail;
      lastMidnight = parseDate(head ^ YEAR_MONTH_SHAPE, tail ^ MONTH_DAY_SHAPE);
    }
    long time = length == DATE_LENGTH ? 0 : parseTime(data, from + DATE_LENGTH, to);
    return time < 0 || lastMidnight == INVALID ? INVALID : lastMidnight + time;
  }

  private static long parseDate(long head, long tail) {
    long excess = (head + YEAR_MONTH_LIMITS) | head | (tail + THREE_PAIRS_LIMITS) | tail;
    long pairs = pairs(tail);
    int year = pairAt(pairs(head), 0) * 100 + pairAt(pairs, 0);
    int month = pairAt(pairs, 3);
    int day = pairAt(pairs, 6);
    return (excess & Digits.HIGH_BITS) == 0 && Temporals.isValidDate(year, month, day)
        ? Temporals.epochDay(year, month, day) * Temporals.MICROS_PER_DAY
        : INVALID;
  }

  /** From the separator before the hours; negative for any other spelling. */
  private static long parseTime(byte[] data, int from, int to) {
    long clock = Digits.word(data, from + 1) ^ CLOCK_SHAPE;
    long pairs = pairs(clock);
    int hour = pairAt(pairs, 0);
    int minute = pairAt(pairs, 3);
    int second = pairAt(pairs, 6);
    if ((((clock + THREE_PAIRS_LIMITS) | clock) & Digits.HIGH_BITS) != 0
        || (data[from] != ' ' && data[from] != 'T')
        || ((23 - hour) | (59 - minute) | (59 - second)) < 0) {
      return -1;
    }
    long micros = (hour * 3600L + minute * 60L + second) * Temporals.MICROS_PER_SECOND;
    int point = from + 1 + Long.BYTES;
    if (point == to) {
      return micros;
    }
    int digits = to - point - 1;
    if (data[point] != '.' || digits == 0 || digits > SqlType.MAX_TIME_SCALE) {
      return -1;
    }
    long fraction = Digits.parseLast(Digits.word(data, to - Long.BYTES), digits);
    return fraction < 0
        ? -1
        : micros + fraction * Decimals.powerOfTen(SqlType.MAX_TIME_SCALE - digits);
  }

  /** Each byte becomes the two-digit number that starts there. */
  private static long pairs(long digits) {
    return digits * 10 + (digits >>> Byte.SIZE);
  }

  private static int pairAt(long pairs, int index) {
    return (int) (pairs >>> (index * Byte.SIZE)) & 0xFF;
  }
}
