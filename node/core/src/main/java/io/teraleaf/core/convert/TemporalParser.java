package io.teraleaf.core.convert;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.function.LongSupplier;

/**
 * Reads dates and times in MySQL's spellings, with a closing {@code Z}, and with the year last.
 * Results are in microseconds, or {@link #INVALID}; a seventh digit of a second rounds. For one
 * thread.
 */
public final class TemporalParser {
  public static final long INVALID = IsoDateTimes.INVALID;

  /** Two-digit years below this are in the 2000s. */
  private static final int FIRST_1900S_YEAR = 70;

  private static final int PARTS = 6;
  private static final int DATE_PARTS = 3;
  private static final int MAX_PART = 999_999_999;
  private static final int MIN_DATETIME_LENGTH = 12;
  private static final int OFFSET_LENGTH = 6;
  private static final long NO_OFFSET = Long.MIN_VALUE;

  private static final int MONTHS = 12;

  private final ZoneId zone;
  private final DateOrder dateOrder;
  private final IsoDateTimes isoDateTimes = new IsoDateTimes();
  private final int[] parts = new int[PARTS];
  private byte[] text = {};
  private int at;
  private int end;
  private long offsetMicros;
  private boolean junk;
  private boolean timeGiven;
  private boolean readsIrregular;
  private int fractionDigits;

  /** Text with an offset of its own is converted to this zone. */
  public TemporalParser(ZoneId zone, DateOrder dateOrder) {
    this.dateOrder = dateOrder;
    this.zone = zone;
  }

  /** Whether more than white space followed the value last read. */
  public boolean hasJunk() {
    return junk;
  }

  /** Whether the date last read came with a time of day. */
  public boolean hasTime() {
    return timeGiven;
  }

  /** How many digits of a second the text last read had, up to six. */
  public int fractionDigits() {
    return fractionDigits;
  }

  /** A date with or without a time, as local time. */
  public long parseDateTime(byte[] data, int from, int to) {
    long written = parseAsWritten(data, from, to);
    return written == INVALID || offsetMicros == NO_OFFSET
        ? written
        : inRange(Temporals.fromUtc(written - offsetMicros, zone));
  }

  /**
   * A date with or without a time, in UTC. An offset tells apart the two halves of a long night.
   */
  public long parseInstant(byte[] data, int from, int to) {
    long written = parseAsWritten(data, from, to);
    if (written == INVALID) {
      return INVALID;
    }
    return offsetMicros == NO_OFFSET ? Temporals.toUtc(written, zone) : written - offsetMicros;
  }

  /** As {@link #parseDateTime}, for {@link IrregularDates} that a mode allows. */
  public long parseIrregular(byte[] data, int from, int to, SqlMode mode) {
    return irregular(() -> parseLoosely(data, from, to), mode);
  }

  /** As {@link #parseIrregular}, for a number that has all four digits of its year. */
  long irregularOfNumber(BigDecimal number, SqlMode mode) {
    int digits = number.precision() - number.scale();
    offsetMicros = NO_OFFSET;
    return digits == 8 || digits == 14 ? irregular(() -> dateTimeOfNumber(number), mode) : INVALID;
  }

  private long irregular(LongSupplier reading, SqlMode mode) {
    readsIrregular = true;
    long micros = reading.getAsLong();
    readsIrregular = false;
    return micros != INVALID
            && micros < Temporals.MIN_DATETIME
            && !junk
            && offsetMicros == NO_OFFSET
            && IrregularDates.areAllowed(micros, mode)
        ? micros
        : INVALID;
  }

  private long parseAsWritten(byte[] data, int from, int to) {
    boolean utc = to - from > 19 && data[to - 1] == 'Z';
    int isoTo = utc ? to - 1 : to;
    long iso = isoDateTimes.parse(data, from, isoTo);
    if (iso == INVALID) {
      return parseLoosely(data, from, to);
    }
    offsetMicros = utc ? 0 : NO_OFFSET;
    junk = false;
    timeGiven = isoTo - from > 10;
    fractionDigits = Math.max(0, isoTo - from - 20);
    return iso;
  }

  private long parseLoosely(byte[] data, int from, int to) {
    start(data, from, to);
    int runTo = at;
    while (runTo < end && (Digits.isDigit(text[runTo]) || text[runTo] == 'T')) {
      runTo++;
    }
    boolean compact =
        Digits.skipSpaces(text, runTo, end) == end
            || (runTo - at > 4 && (text[runTo] == '.' || text[runTo] == 'Z'));
    int count = compact ? readCompactParts(runTo - at) : readDelimitedParts();
    timeGiven = count > DATE_PARTS;
    long fraction = 0;
    if (count == PARTS) {
      fraction = readFraction();
      readOffset();
    }
    finish();
    return count < DATE_PARTS ? INVALID : dateTimeOfParts(fraction);
  }

  private int readCompactParts(int length) {
    boolean longYear = length == 8 || length >= 14;
    int count = 0;
    while (count < PARTS && isDigitAt(at)) {
      parts[count] = readNumber(count == 0 && longYear ? 4 : 2);
      if (++count == DATE_PARTS && isAt('T') && isDigitAt(at + 1)) {
        at++;
      }
    }
    parts[0] = longYear ? parts[0] : fullYear(parts[0]);
    return count;
  }

  private int readDelimitedParts() {
    int count = 0;
    int first = at;
    int next = at;
    while (count < PARTS && isDigitAt(next)) {
      at = next;
      int number = readNumber(Integer.MAX_VALUE);
      parts[count] = count == 0 && at - next == 2 ? fullYear(number) : number;
      boolean beforeTime = ++count == DATE_PARTS;
      int firstDigits = Digits.skipDigits(text, first, end) - first;
      if (beforeTime && at - next == 4 && number >= 1000 && firstDigits <= 2 && !readsIrregular) {
        putYearFirst((int) Digits.parse(text, first, first + firstDigits), first);
      }
      next = at;
      if (beforeTime && isAt('T')) {
        next++;
      } else {
        while (next < end
            && (isPunctuation(text[next]) || (beforeTime && Digits.isSpace(text[next])))) {
          next++;
        }
      }
    }
    return count;
  }

  /** For a date whose third part is its year. MySQL reads no such date, so none changes meaning. */
  private void putYearFirst(int first, int from) {
    int second = parts[1];
    boolean ambiguous =
        first != second && Math.min(first, second) >= 1 && Math.max(first, second) <= MONTHS;
    if (ambiguous && dateOrder == DateOrder.NONE) {
      throw new SqlException(
          ErrorCode.TRUNCATED_WRONG_VALUE,
          "Ambiguous date '%s': the day or the month may come first. Write the year first, or SET date_order = 'DMY' or 'MDY'"
              .formatted(new String(text, from, Math.min(at - from, 40), US_ASCII)));
    }
    boolean dayFirst = ambiguous ? dateOrder == DateOrder.DMY : first > MONTHS;
    parts[0] = parts[2];
    parts[1] = dayFirst ? second : first;
    parts[2] = dayFirst ? first : second;
  }

  private void readOffset() {
    if (isAt('Z')) {
      at++;
      offsetMicros = 0;
    } else if ((isAt('+') || isAt('-')) && at + OFFSET_LENGTH <= end && text[at + 3] == ':') {
      long hours = Digits.parse(text, at + 1, at + 3);
      long minutes = Digits.parse(text, at + 4, at + OFFSET_LENGTH);
      long total = hours * 60 + minutes;
      if (hours >= 0 && minutes >= 0 && minutes < 60 && total <= Temporals.MAX_OFFSET_MINUTES) {
        offsetMicros = (isAt('-') ? -total : total) * Temporals.MICROS_PER_MINUTE;
        at += OFFSET_LENGTH;
      }
    }
  }

  /**
   * A TIME, or the time of day of a date with a time. The result may lie beyond {@link
   * Temporals#MAX_TIME}, which the caller refuses or clamps.
   */
  public long parseTime(byte[] data, int from, int to) {
    if (hasDateShape(data, from, to)) {
      long dateTime = parseDateTime(data, from, to);
      if (dateTime != INVALID && timeGiven) {
        return Temporals.timeOfDay(dateTime);
      }
    }
    start(data, from, to);
    boolean negative = isAt('-');
    at += negative ? 1 : 0;
    if (!isDigitAt(at) && !((isAt('.') || isAt(':')) && isDigitAt(at + 1))) {
      return INVALID;
    }
    long first = readNumber(Integer.MAX_VALUE);
    long hours = first;
    int afterDays = Digits.skipSpaces(text, at, end);
    boolean hasDays = afterDays > at && isDigitAt(afterDays);
    if (hasDays) {
      at = afterDays;
      hours = first * 24 + readNumber(Integer.MAX_VALUE);
    }
    long time;
    if (hasDays || (isAt(':') && isDigitAt(at + 1))) {
      int minutes = readAfterColon();
      time = span(hours, minutes, readAfterColon());
    } else {
      time = spanOfClock(first);
    }
    long fraction = readFraction();
    finish();
    if (time == INVALID) {
      return INVALID;
    }
    return negative ? -(time + fraction) : time + fraction;
  }

  /** Tells a date with a time from a TIME such as 10:11:12.131415, which could be read as one. */
  public static boolean hasDateShape(byte[] data, int from, int to) {
    if (to - from < MIN_DATETIME_LENGTH) {
      return false;
    }
    int first = Digits.skipSpaces(data, from, to);
    int index = Digits.skipDigits(data, first, to);
    if (index - first >= MIN_DATETIME_LENGTH) {
      return true;
    }
    if (index < to && Digits.isSpace(data[index])) {
      // Days, as in 1 02:03:04.5.
      return false;
    }
    while (index < to - 1 && !Digits.isSpace(data[index]) && data[index] != 'T') {
      index++;
    }
    return index < to - 1 && Digits.isDigit(data[index + 1]);
  }

  /** A number such as YYYYMMDD, YYMMDD or YYYYMMDDHHMMSS.ffffff, as local time. */
  public long dateTimeOfNumber(BigDecimal number) {
    junk = false;
    if (number.signum() <= 0 || number.precision() - number.scale() > 14) {
      return INVALID;
    }
    long whole = number.longValue();
    timeGiven = whole > 99_991_231;
    long fraction = fractionOf(number);
    junk = !timeGiven && fraction != 0;
    long rest = timeGiven ? whole : whole * 1_000_000;
    for (int part = PARTS - 1; part > 0; part--, rest /= 100) {
      parts[part] = (int) (rest % 100);
    }
    parts[0] = rest < 100 ? fullYear((int) rest) : (int) rest;
    return dateTimeOfParts(timeGiven ? fraction : 0);
  }

  /** A number such as HHMMSS.ffffff, with the range of {@link #parseTime}. */
  public long timeOfNumber(BigDecimal number) {
    junk = false;
    if (number.precision() - number.scale() > 10) {
      long dateTime = dateTimeOfNumber(number);
      return dateTime == INVALID ? INVALID : Temporals.timeOfDay(dateTime);
    }
    long time = spanOfClock(Math.abs(number.longValue()));
    return time == INVALID ? INVALID : number.signum() * (time + fractionOf(number.abs()));
  }

  private static long fractionOf(BigDecimal number) {
    return Decimals.unscaled(number.remainder(BigDecimal.ONE), SqlType.MAX_TIME_SCALE).longValue();
  }

  private long dateTimeOfParts(long fraction) {
    long time = parts[3] < 24 ? span(parts[3], parts[4], parts[5]) : INVALID;
    if (time == INVALID) {
      return INVALID;
    }
    if (!Temporals.isValidDate(parts[0], parts[1], parts[2])) {
      long day = readsIrregular ? IrregularDates.dayOf(parts[0], parts[1], parts[2]) : INVALID;
      return day == INVALID || time + fraction >= Temporals.MICROS_PER_DAY
          ? INVALID
          : day * Temporals.MICROS_PER_DAY + time + fraction;
    }
    long day = Temporals.epochDay(parts[0], parts[1], parts[2]);
    return inRange(day * Temporals.MICROS_PER_DAY + time + fraction);
  }

  private static long inRange(long micros) {
    return micros < Temporals.MIN_DATETIME || micros > Temporals.MAX_DATETIME ? INVALID : micros;
  }

  private static long spanOfClock(long clock) {
    return span(clock / 10_000, clock / 100 % 100, clock % 100);
  }

  private static long span(long hours, long minutes, long seconds) {
    return minutes > 59 || seconds > 59
        ? INVALID
        : (Math.min(hours, MAX_PART) * 3600 + minutes * 60 + seconds) * Temporals.MICROS_PER_SECOND;
  }

  /** Whether text spells MySQL's zero date, which this parser takes for no date. */
  public static boolean isZeroDate(byte[] data, int from, int to) {
    int zeros = 0;
    for (int index = from; index < to; index++) {
      if (data[index] == '0') {
        zeros++;
      } else if (!isPunctuation(data[index]) && !Digits.isSpace(data[index])) {
        return false;
      }
    }
    return zeros >= PARTS;
  }

  public static int fullYear(int twoDigits) {
    return twoDigits + (twoDigits < FIRST_1900S_YEAR ? 2000 : 1900);
  }

  private void start(byte[] data, int from, int to) {
    text = data;
    end = to;
    at = Digits.skipSpaces(data, from, to);
    offsetMicros = NO_OFFSET;
    junk = false;
    fractionDigits = 0;
    Arrays.fill(parts, 0);
  }

  private void finish() {
    junk = Digits.skipSpaces(text, at, end) < end;
  }

  private int readNumber(int maxDigits) {
    long number = 0;
    for (int count = 0; count < maxDigits && isDigitAt(at); count++) {
      number = Math.min(number * 10 + (text[at++] - '0'), MAX_PART);
    }
    return (int) number;
  }

  private int readAfterColon() {
    if (!isAt(':') || !isDigitAt(at + 1)) {
      return 0;
    }
    at++;
    return readNumber(Integer.MAX_VALUE);
  }

  private long readFraction() {
    if (!isAt('.')) {
      return 0;
    }
    int first = ++at;
    long digits = readNumber(SqlType.MAX_TIME_SCALE);
    fractionDigits = at - first;
    long roundUp = isDigitAt(at) && text[at] >= '5' ? 1 : 0;
    at = Digits.skipDigits(text, at, end);
    return digits * Decimals.powerOfTen(SqlType.MAX_TIME_SCALE - fractionDigits) + roundUp;
  }

  private boolean isAt(char character) {
    return at < end && text[at] == character;
  }

  private boolean isDigitAt(int index) {
    return index < end && Digits.isDigit(text[index]);
  }

  private static boolean isPunctuation(byte character) {
    return character > ' ' && character < 0x7F && !Character.isLetterOrDigit(character);
  }
}
