package io.teraleaf.sql.text;

import io.teraleaf.core.convert.Decimals;
import io.teraleaf.core.convert.Transcoding;
import io.teraleaf.core.convert.Utf8;
import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.CommonTypes;
import io.teraleaf.sql.expression.Expression.Literal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.HexFormat;

/** The values and types that literal tokens spell. */
public final class Literals {
  public static final Literal NULL = new Literal(Value.NULL, SqlType.NULL);

  private static final int MAX_QUOTED_DIGITS = 192;

  private Literals() {}

  public static Literal of(long value) {
    return new Literal(Value.of(value), SqlType.BIGINT);
  }

  public static Literal of(String text) {
    return new Literal(
        Value.of(text),
        CommonTypes.string(text.codePointCount(0, text.length()), Collation.DEFAULT));
  }

  public static Literal of(byte[] bytes) {
    return new Literal(Value.of(bytes), CommonTypes.string(bytes.length, Collation.BINARY));
  }

  /** An integer, a DECIMAL, or a DOUBLE if it has an exponent or more digits than a DECIMAL. */
  public static Literal number(String token) {
    if (token.indexOf('e') >= 0 || token.indexOf('E') >= 0) {
      return approximate(token);
    }
    int point = token.indexOf('.');
    if (point < 0 && token.length() <= SqlType.MAX_LONG_DIGITS) {
      return of(Long.parseLong(token));
    }
    int first = 0;
    while (first < token.length() - 1
        && token.charAt(first) == '0'
        && token.charAt(first + 1) != '.') {
      first++;
    }
    int integerDigits = (point < 0 ? token.length() : point) - first;
    if (integerDigits > SqlType.MAX_DECIMAL_DIGITS) {
      return approximate(token);
    }
    if (point < 0) {
      return integer(new BigInteger(token.substring(first)));
    }
    int scale = token.length() - point - 1;
    int keptScale =
        Math.min(
            scale, Math.min(SqlType.MAX_DECIMAL_SCALE, SqlType.MAX_DECIMAL_DIGITS - integerDigits));
    BigDecimal value =
        new BigDecimal(token.substring(first, Math.min(token.length(), point + keptScale + 2)));
    BigDecimal kept = value.setScale(keptScale, RoundingMode.HALF_UP);
    // Digits beyond a DECIMAL's are rounded away only where a DOUBLE would keep fewer.
    boolean tooSmall = keptScale < scale && kept.precision() < 17;
    if (tooSmall || kept.precision() > SqlType.MAX_DECIMAL_DIGITS) {
      return approximate(token);
    }
    return exact(
        kept.unscaledValue(),
        SqlType.decimal(Math.max(kept.precision(), keptScale + 1), keptScale));
  }

  private static Literal approximate(String token) {
    double value = Double.parseDouble(token);
    if (Double.isInfinite(value)) {
      throw new SqlException(
          ErrorCode.ILLEGAL_VALUE_FOR_TYPE,
          "Illegal double '%s' value found during parsing"
              .formatted(SqlText.excerpt(token, 0, token.length(), MAX_QUOTED_DIGITS)));
    }
    return new Literal(Value.of(value), SqlType.DOUBLE);
  }

  private static Literal integer(BigInteger value) {
    if (value.bitLength() < Long.SIZE) {
      return of(value.longValue());
    }
    boolean unsigned = value.signum() > 0 && value.bitLength() == Long.SIZE;
    return exact(
        value,
        unsigned ? SqlType.BIGINT_UNSIGNED : SqlType.decimal(new BigDecimal(value).precision(), 0));
  }

  private static Literal exact(BigInteger unscaled, SqlType type) {
    return new Literal(Decimals.value(type, unscaled), type);
  }

  /** Minus a literal that {@link #number} gave. */
  public static Literal negated(Literal number) {
    SqlType type = number.type();
    return switch (number.value()) {
      case Value.OfLong(long value) -> new Literal(Value.of(-value), type);
      case Value.OfDouble(double value) -> new Literal(Value.of(-value), type);
      case Value.OfWide(BigInteger value) ->
          type.isInteger() ? integer(value.negate()) : exact(value.negate(), type);
      case Value.Null _, Value.OfBytes _ ->
          throw new IllegalArgumentException(number + " is no number");
    };
  }

  /** The bytes of a hexadecimal or bit token. */
  public static byte[] bits(String token) {
    boolean quoted = token.endsWith("'");
    String digits = token.substring(2, token.length() - (quoted ? 1 : 0));
    if (Character.toLowerCase(token.charAt(quoted ? 0 : 1)) == 'x') {
      return HexFormat.of().parseHex(digits.length() % 2 == 0 ? digits : "0" + digits);
    }
    byte[] bytes = new byte[Math.ceilDiv(digits.length(), Byte.SIZE)];
    for (int bit = 0; bit < digits.length(); bit++) {
      if (digits.charAt(digits.length() - 1 - bit) == '1') {
        bytes[bytes.length - 1 - bit / Byte.SIZE] |= (byte) (1 << (bit % Byte.SIZE));
      }
    }
    return bytes;
  }

  /** A hexadecimal or bit literal: a number where it meets a number, and otherwise bytes. */
  public static Literal bitsMeeting(byte[] bytes, SqlType other) {
    if (!other.isNumeric()) {
      return of(bytes);
    }
    BigInteger value = new BigInteger(1, bytes);
    if (value.bitLength() > Long.SIZE) {
      throw new SqlException(
          ErrorCode.VALUE_OUT_OF_RANGE,
          "BIGINT UNSIGNED value is out of range in a hexadecimal or bit literal");
    }
    return integer(value);
  }

  /** A hexadecimal or bit literal as the widest BIT. */
  public static Literal asBit(byte[] bytes) {
    Value number = bitsMeeting(bytes, SqlType.BIGINT).value();
    return exact(Decimals.toBigDecimal(number, 0).toBigInteger(), SqlType.bit(Long.SIZE));
  }

  /** A string that follows the name of its character set, as in {@code _binary'a'}. */
  public static Literal introduced(String characterSet, byte[] bytes) {
    CharacterSet set = CharacterSets.named(characterSet);
    if (set == CharacterSet.BINARY) {
      return of(bytes);
    }
    byte[] text = Transcoding.decode(set, bytes);
    if (text == null) {
      throw new SqlException(
          ErrorCode.INVALID_CHARACTER_STRING,
          "Invalid %s character string: '%s'"
              .formatted(
                  set.sqlName(),
                  HexFormat.of().withUpperCase().formatHex(bytes, 0, Math.min(bytes.length, 32))));
    }
    return new Literal(
        Value.of(text),
        CommonTypes.string(Utf8.characters(text, 0, text.length), set.defaultCollation()));
  }

  /** A literal that a column of this type reads as this value. */
  public static String quote(Value value, SqlType type) {
    if (value instanceof Value.OfBytes(byte[] bytes) && type.collation() == Collation.BINARY) {
      return bytes.length == 0 ? "''" : "0x" + HexFormat.of().withUpperCase().formatHex(bytes);
    }
    if (type.kind() == TypeKind.BIT && !value.isNull()) {
      return "b'" + Decimals.toBigDecimal(value, 0).toBigInteger().toString(2) + "'";
    }
    return value.isNull() ? "NULL" : SqlText.quoteString(ValueText.shown(type, value));
  }
}
