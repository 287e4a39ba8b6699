package io.teraleaf.core.convert;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.vector.LongVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The calendar on days and microseconds since 1970, for the years 1 to 9999; and time zones. */
public final class Temporals {
  public static final long MICROS_PER_SECOND = 1_000_000;
  public static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
  public static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;
  public static final long MICROS_PER_DAY = 24 * MICROS_PER_HOUR;

  public static final long MIN_DAY = epochDay(1, 1, 1);
  public static final long MAX_DAY = epochDay(9999, 12, 31);
  public static final long MIN_DATETIME = MIN_DAY * MICROS_PER_DAY;
  public static final long MAX_DATETIME = (MAX_DAY + 1) * MICROS_PER_DAY - 1;

  /** Stands for 0000-00-00. Below it lie only {@link IrregularDates}. */
  public static final long ZERO_DAY = -719_528;

  /** Stands for 0000-00-00 00:00:00, in every time zone. */
  public static final long ZERO_DATETIME = ZERO_DAY * MICROS_PER_DAY;

  public static final long MIN_TIMESTAMP = MICROS_PER_SECOND;
  public static final long MAX_TIMESTAMP = (Integer.MAX_VALUE + 1L) * MICROS_PER_SECOND - 1;

  /** 838:59:59; the least TIME is its negative. */
  public static final long MAX_TIME = 839 * MICROS_PER_HOUR - MICROS_PER_SECOND;

  static final int MAX_OFFSET_MINUTES = 14 * 60;

  /** Counting years from March puts the leap day last. */
  private static final int DAYS_FROM_MARCH_OF_YEAR_0 = 719_468;

  private static final int DAYS_PER_400_YEARS = 146_097;
  private static final int DAYS_PER_4_YEARS = 1461;
  private static final Pattern OFFSET = Pattern.compile("([+-])(\\d{1,2}):([0-5]?\\d)");

  /** Loaded when the first region is named. */
  private static final class Regions {
    static final Map<String, String> BY_LOWER_CASE =
        ZoneId.getAvailableZoneIds().stream()
            .collect(Collectors.toUnmodifiableMap(id -> id.toLowerCase(Locale.ROOT), id -> id));

    private Regions() {}
  }

  private Temporals() {}

  public static boolean isLeapYear(int year) {
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  }

  public static int daysInMonth(int year, int month) {
    if (month == 2) {
      return isLeapYear(year) ? 29 : 28;
    }
    return 30 + ((month + (month >> 3)) & 1);
  }

  public static boolean isValidDate(int year, int month, int day) {
    return year >= 1
        && year <= 9999
        && month >= 1
        && month <= 12
        && day >= 1
        && (day <= 28 || day <= daysInMonth(year, month));
  }

  /** Days since 1970 of a valid date. */
  public static long epochDay(int year, int month, int day) {
    int marchYear = month <= 2 ? year - 1 : year;
    int marchMonth = month <= 2 ? month + 9 : month - 3;
    int leapDays = marchYear / 4 - marchYear / 100 + marchYear / 400;
    return 365L * marchYear
        + leapDays
        + (153 * marchMonth + 2) / 5
        + (day - 1)
        - DAYS_FROM_MARCH_OF_YEAR_0;
  }

  /** The date as the number YYYYMMDD. */
  public static int civil(long epochDay) {
    if (epochDay <= ZERO_DAY) {
      return IrregularDates.civil(epochDay);
    }
    int quarterDays = 4 * (int) (epochDay + DAYS_FROM_MARCH_OF_YEAR_0) + 3;
    int century = quarterDays / DAYS_PER_400_YEARS;
    int inCentury = (quarterDays % DAYS_PER_400_YEARS) | 3;
    int marchYear = 100 * century + inCentury / DAYS_PER_4_YEARS;
    int dayOfYear = inCentury % DAYS_PER_4_YEARS / 4;
    int marchMonth = (5 * dayOfYear + 2) / 153;
    int day = dayOfYear - (153 * marchMonth + 2) / 5 + 1;
    return marchMonth < 10
        ? marchYear * 10_000 + (marchMonth + 3) * 100 + day
        : (marchYear + 1) * 10_000 + (marchMonth - 9) * 100 + day;
  }

  public static int year(long epochDay) {
    return civil(epochDay) / 10_000;
  }

  public static int month(long epochDay) {
    return civil(epochDay) / 100 % 100;
  }

  public static int day(long epochDay) {
    return civil(epochDay) % 100;
  }

  /** The day on which a DATETIME falls. */
  public static long dayOf(long micros) {
    return Math.floorDiv(micros, MICROS_PER_DAY);
  }

  public static long timeOfDay(long micros) {
    return Math.floorMod(micros, MICROS_PER_DAY);
  }

  /** A span that is not negative as the number HHMMSS, without its fraction. */
  public static long clock(long micros) {
    long seconds = micros / MICROS_PER_SECOND;
    return seconds / 3600 * 10_000 + seconds / 60 % 60 * 100 + seconds % 60;
  }

  /** Rounds a DATETIME to this many digits of a second; it may pass {@link #MAX_DATETIME}. */
  public static long round(long micros, int scale) {
    return scale == SqlType.MAX_TIME_SCALE
        ? micros
        : truncate(micros + Decimals.powerOfTen(SqlType.MAX_TIME_SCALE - scale) / 2, scale);
  }

  /** Cuts a DATETIME to this many digits of a second. */
  public static long truncate(long micros, int scale) {
    return micros - Math.floorMod(micros, Decimals.powerOfTen(SqlType.MAX_TIME_SCALE - scale));
  }

  /** Rounds a TIME, half away from zero. */
  public static long roundTime(long micros, int scale) {
    return micros < 0 ? -round(-micros, scale) : round(micros, scale);
  }

  /** The number that a temporal value is in arithmetic, such as 20260105093000.5. */
  public static BigDecimal toNumber(SqlType type, long value) {
    if (type.kind() == TypeKind.DATE) {
      return BigDecimal.valueOf(civil(value));
    }
    boolean isTime = type.kind() == TypeKind.TIME;
    long time = isTime ? Math.abs(value) : timeOfDay(value);
    long whole = (isTime ? 0 : civil(dayOf(value)) * 1_000_000L) + clock(time);
    BigDecimal number =
        BigDecimal.valueOf(time % MICROS_PER_SECOND, SqlType.MAX_TIME_SCALE)
            .add(BigDecimal.valueOf(whole))
            .setScale(type.scale(), RoundingMode.DOWN);
    return isTime && value < 0 ? number.negate() : number;
  }

  /**
   * The zone that {@code time_zone} names: SYSTEM (which is UTC), an offset or a region. All names
   * of UTC give {@link ZoneOffset#UTC}.
   */
  public static ZoneId zone(String name) {
    if (name.equalsIgnoreCase("SYSTEM") || name.equalsIgnoreCase("UTC") || name.equals("+00:00")) {
      return ZoneOffset.UTC;
    }
    Matcher offset = OFFSET.matcher(name);
    if (offset.matches()) {
      int minutes = Integer.parseInt(offset.group(2)) * 60 + Integer.parseInt(offset.group(3));
      int signed = offset.group(1).equals("-") ? -minutes : minutes;
      if (signed > -MAX_OFFSET_MINUTES && signed <= MAX_OFFSET_MINUTES) {
        return ZoneOffset.ofTotalSeconds(signed * 60);
      }
    }
    return Optional.ofNullable(Regions.BY_LOWER_CASE.get(name.toLowerCase(Locale.ROOT)))
        .map(region -> ZoneId.of(region).normalized())
        .orElseThrow(() ->
            new SqlException(
                ErrorCode.UNKNOWN_TIME_ZONE, "Unknown or incorrect time zone: '" + name + "'"));
  }

  /** The value of a DATE, DATETIME or TIMESTAMP that stands for MySQL's zero date. */
  public static long zero(TypeKind kind) {
    return kind == TypeKind.DATE ? ZERO_DAY : ZERO_DATETIME;
  }

  public static long fromUtc(long micros, ZoneId zone) {
    if (micros == ZERO_DATETIME) {
      return micros;
    }
    ZoneOffset offset =
        zone instanceof ZoneOffset fixed
            ? fixed
            : zone.getRules()
                .getOffset(Instant.ofEpochSecond(Math.floorDiv(micros, MICROS_PER_SECOND)));
    return micros + offset.getTotalSeconds() * MICROS_PER_SECOND;
  }

  /** A local time that occurs twice is its first instant; a skipped one is the end of the gap. */
  public static long toUtc(long micros, ZoneId zone) {
    if (micros == ZERO_DATETIME) {
      return micros;
    }
    if (zone instanceof ZoneOffset fixed) {
      return micros - fixed.getTotalSeconds() * MICROS_PER_SECOND;
    }
    LocalDateTime local =
        LocalDateTime.ofEpochSecond(Math.floorDiv(micros, MICROS_PER_SECOND), 0, ZoneOffset.UTC);
    ZoneOffsetTransition change = zone.getRules().getTransition(local);
    return change != null && change.isGap()
        ? change.toEpochSecond() * MICROS_PER_SECOND
        : toUtc(micros, zone.getRules().getOffset(local));
  }

  public static LongVector fromUtc(LongVector instants, ZoneId zone) {
    return zone.equals(ZoneOffset.UTC) ? instants : shift(instants, utc -> fromUtc(utc, zone));
  }

  private static LongVector shift(LongVector times, LongUnaryOperator shift) {
    long[] shifted = new long[times.size()];
    for (int row = 0; row < shifted.length; row++) {
      shifted[row] = times.isNull(row) ? 0 : shift.applyAsLong(times.values()[row]);
    }
    return new LongVector(shifted, times.nulls(), shifted.length);
  }
}
