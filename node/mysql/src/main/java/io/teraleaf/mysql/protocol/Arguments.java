package io.teraleaf.mysql.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.convert.Utf8;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.mysql.handler.Argument;
import io.teraleaf.mysql.packet.PayloadReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Optional;

/** Reads the values of COM_STMT_EXECUTE. Each gets the type that it would have as a literal. */
final class Arguments {
  private static final int TYPE_MASK = 0xFF;
  private static final int UNSIGNED = 0x8000;
  private static final int MAX_DECIMAL_TEXT_BYTES = 1024;
  private static final int SHOWN_CHARACTERS = 64;
  private static final int DATE_BYTES = 4;
  private static final int DATETIME_BYTES = 7;
  private static final int TIME_BYTES = 8;
  private static final int FRACTION_BYTES = 4;

  private record Clock(long hours, long minutes, long seconds, long fraction) {
    static final Clock ZERO = new Clock(0, 0, 0, 0);

    static Clock read(PayloadReader in, long days, boolean withFraction) {
      return new Clock(
          24 * days + in.fixed(1),
          in.fixed(1),
          in.fixed(1),
          withFraction ? in.fixed(FRACTION_BYTES) : 0);
    }

    boolean isAtMost(long micros) {
      return hours <= micros / Temporals.MICROS_PER_HOUR
          && minutes < 60
          && seconds < 60
          && micros() <= micros;
    }

    long micros() {
      return ((hours * 60 + minutes) * 60 + seconds) * Temporals.MICROS_PER_SECOND + fraction;
    }

    int scale() {
      return fraction == 0 ? 0 : SqlType.MAX_TIME_SCALE;
    }

    String text() {
      String whole = String.format(Locale.ROOT, "%02d:%02d:%02d", hours, minutes, seconds);
      return fraction == 0 ? whole : whole + String.format(Locale.ROOT, ".%06d", fraction);
    }
  }

  private Arguments() {}

  /** Reads a value whose type is the two bytes that the client bound. */
  static Argument read(PayloadReader in, int boundType, CharacterSet set) {
    boolean unsigned = (boundType & UNSIGNED) != 0;
    return switch (boundType & TYPE_MASK) {
      case WireTypes.NULL -> Argument.NULL;
      case WireTypes.TINY, WireTypes.BOOL -> integer(in, 1, unsigned);
      case WireTypes.SHORT, WireTypes.YEAR -> integer(in, 2, unsigned);
      case WireTypes.LONG, WireTypes.INT24 -> integer(in, 4, unsigned);
      case WireTypes.LONG_LONG -> integer(in, 8, unsigned);
      case WireTypes.FLOAT -> real(Float.intBitsToFloat((int) in.fixed(4)));
      case WireTypes.DOUBLE -> real(Double.longBitsToDouble(in.fixed(8)));
      case WireTypes.DECIMAL, WireTypes.OLD_DECIMAL -> decimal(in.bytes(in.number()));
      case WireTypes.DATE -> dateTime(in, true);
      case WireTypes.DATETIME, WireTypes.TIMESTAMP -> dateTime(in, false);
      case WireTypes.TIME -> time(in);
      default -> string(in.bytes(in.number()), boundType, set);
    };
  }

  /** Text that is not valid in its character set is a binary string, as it is between quotes. */
  static Argument string(byte[] bytes, int boundType, CharacterSet set) {
    int type = boundType & TYPE_MASK;
    if (!WireTypes.isText(type) && !WireTypes.isBinary(type)) {
      throw incorrect();
    }
    Optional<Argument> text =
        WireTypes.isText(type) ? ClientText.decode(set, bytes) : Optional.empty();
    return text.orElseGet(() -> ClientText.string(bytes, bytes.length, Collation.BINARY));
  }

  static SqlException incorrect() {
    return new SqlException(ErrorCode.BAD_ARGUMENTS, "Incorrect arguments to mysqld_stmt_execute");
  }

  private static Argument integer(PayloadReader in, int width, boolean unsigned) {
    long bits = in.fixed(width);
    if (unsigned && bits < 0) {
      return new Argument(
          SqlType.BIGINT_UNSIGNED, Value.of(new BigInteger(Long.toUnsignedString(bits))));
    }
    int unused = Long.SIZE - Byte.SIZE * width;
    return new Argument(SqlType.BIGINT, Value.of(unsigned ? bits : (bits << unused) >> unused));
  }

  private static Argument real(double value) {
    if (!Double.isFinite(value)) {
      throw new SqlException(
          ErrorCode.ILLEGAL_VALUE_FOR_TYPE,
          "Illegal double '" + value + "' value found during parsing");
    }
    return new Argument(SqlType.DOUBLE, Value.of(value));
  }

  /** Digits after the point that no DECIMAL can hold are rounded away. */
  private static Argument decimal(byte[] text) {
    BigDecimal number = parseDecimal(text);
    long wholeDigits = number.signum() == 0 ? 0 : (long) number.precision() - number.scale();
    if (wholeDigits <= SqlType.MAX_DECIMAL_DIGITS) {
      int maxScale =
          Math.clamp(SqlType.MAX_DECIMAL_DIGITS - wholeDigits, 0, SqlType.MAX_DECIMAL_SCALE);
      int scale = Math.clamp(number.scale(), 0, maxScale);
      // Rescaling costs as much as the exponent is large, which is for the client to choose.
      BigDecimal rounded =
          number.signum() == 0 || wholeDigits < -scale
              ? BigDecimal.valueOf(0, scale)
              : number.setScale(scale, RoundingMode.HALF_UP);
      int precision = Math.max(rounded.precision(), scale);
      if (precision <= SqlType.MAX_DECIMAL_DIGITS) {
        BigInteger digits = rounded.unscaledValue();
        return new Argument(
            SqlType.decimal(precision, scale),
            precision > SqlType.MAX_LONG_DIGITS ? Value.of(digits) : Value.of(digits.longValue()));
      }
    }
    throw new SqlException(
        ErrorCode.VALUE_OUT_OF_RANGE, "DECIMAL value is out of range in '" + excerpt(text) + "'");
  }

  private static BigDecimal parseDecimal(byte[] text) {
    if (text.length > MAX_DECIMAL_TEXT_BYTES) {
      throw notDecimal(text);
    }
    try {
      return new BigDecimal(new String(text, ISO_8859_1).strip());
    } catch (NumberFormatException _) {
      throw notDecimal(text);
    }
  }

  private static SqlException notDecimal(byte[] text) {
    return new SqlException(
        ErrorCode.TRUNCATED_WRONG_VALUE, "Incorrect DECIMAL value: '" + excerpt(text) + "'");
  }

  private static String excerpt(byte[] text) {
    return Utf8.excerpt(text, 0, text.length, SHOWN_CHARACTERS);
  }

  /** A date that does not exist goes on as text, which its use then refuses in its own words. */
  private static Argument dateTime(PayloadReader in, boolean dateOnly) {
    long length = in.fixed(1);
    boolean withFraction = length == DATETIME_BYTES + FRACTION_BYTES;
    if (length != 0 && length != DATE_BYTES && length != DATETIME_BYTES && !withFraction) {
      throw PayloadReader.malformed();
    }
    int year = length == 0 ? 0 : (int) in.fixed(2);
    int month = length == 0 ? 0 : (int) in.fixed(1);
    int day = length == 0 ? 0 : (int) in.fixed(1);
    Clock clock = length > DATE_BYTES ? readClock(in, 0, withFraction) : Clock.ZERO;
    if (!Temporals.isValidDate(year, month, day) || !clock.isAtMost(Temporals.MICROS_PER_DAY - 1)) {
      String date = String.format(Locale.ROOT, "%04d-%02d-%02d", year, month, day);
      return text(dateOnly ? date : date + " " + clock.text());
    }
    long epochDay = Temporals.epochDay(year, month, day);
    return dateOnly
        ? new Argument(SqlType.DATE, Value.of(epochDay))
        : new Argument(
            SqlType.datetime(clock.scale()),
            Value.of(epochDay * Temporals.MICROS_PER_DAY + clock.micros()));
  }

  private static Argument time(PayloadReader in) {
    long length = in.fixed(1);
    boolean withFraction = length == TIME_BYTES + FRACTION_BYTES;
    if (length != 0 && length != TIME_BYTES && !withFraction) {
      throw PayloadReader.malformed();
    }
    boolean negative = length != 0 && in.fixed(1) != 0;
    Clock clock = length == 0 ? Clock.ZERO : readClock(in, in.fixed(4), withFraction);
    if (!clock.isAtMost(Temporals.MAX_TIME)) {
      return text((negative ? "-" : "") + clock.text());
    }
    return new Argument(
        SqlType.time(clock.scale()), Value.of(negative ? -clock.micros() : clock.micros()));
  }

  private static Clock readClock(PayloadReader in, long days, boolean withFraction) {
    Clock clock = Clock.read(in, days, withFraction);
    if (clock.fraction() >= Temporals.MICROS_PER_SECOND) {
      throw PayloadReader.malformed();
    }
    return clock;
  }

  private static Argument text(String text) {
    return new Argument(SqlType.varchar(text.length()), Value.of(text));
  }
}
