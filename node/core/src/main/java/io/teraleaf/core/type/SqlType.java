package io.teraleaf.core.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;

/**
 * A SQL type.
 *
 * @param length digits of a DECIMAL, characters of a CHAR or VARCHAR, bytes of a TEXT, bits of a
 *     BIT, characters of the longest ENUM or SET, 1 for BOOLEAN (which is TINYINT(1)), and
 *     otherwise 0
 * @param scale digits after the point, of a DECIMAL or of the seconds of a time
 * @param collation {@link Collation#BINARY} for all but text
 * @param members those of an ENUM or a SET
 */
public record SqlType(
    TypeKind kind,
    long length,
    int scale,
    boolean unsigned,
    Collation collation,
    Members members,
    Display display) {
  public static final int MAX_LONG_DIGITS = 18;
  public static final int MAX_DECIMAL_DIGITS = 65;
  public static final int MAX_DECIMAL_SCALE = 30;
  public static final int MAX_TIME_SCALE = 6;
  public static final long MAX_VARCHAR_LENGTH = 65_535;
  public static final long TINY_TEXT_BYTES = 0xFF;
  public static final long TEXT_BYTES = 0xFFFF;
  public static final long MEDIUM_TEXT_BYTES = 0xFF_FFFF;
  public static final long LONG_TEXT_BYTES = 0xFFFF_FFFFL;

  public static final SqlType NULL = plain(TypeKind.NULL, 0, 0);
  public static final SqlType BOOLEAN = plain(TypeKind.TINYINT, 1, 0);
  public static final SqlType INT = integer(TypeKind.INT, false);
  public static final SqlType BIGINT = integer(TypeKind.BIGINT, false);
  public static final SqlType BIGINT_UNSIGNED = integer(TypeKind.BIGINT, true);
  public static final SqlType FLOAT = plain(TypeKind.FLOAT, 0, 0);
  public static final SqlType DOUBLE = plain(TypeKind.DOUBLE, 0, 0);
  public static final SqlType DATE = plain(TypeKind.DATE, 0, 0);

  public static final SqlType YEAR = integer(TypeKind.YEAR, true);
  public static final SqlType JSON = string(TypeKind.JSON, LONG_TEXT_BYTES, Collation.UTF8MB4_BIN);

  public SqlType(TypeKind kind, long length, int scale, boolean unsigned, Collation collation) {
    this(kind, length, scale, unsigned, collation, Members.NONE, Display.PLAIN);
  }

  public static SqlType bit(int bits) {
    return new SqlType(TypeKind.BIT, bits, 0, true, Collation.BINARY);
  }

  /** An ENUM or a SET. */
  public static SqlType listed(TypeKind kind, List<String> names, Collation collation) {
    IntSummaryStatistics lengths =
        names.stream()
            .mapToInt(name ->
                collation == Collation.BINARY
                    ? name.getBytes(UTF_8).length
                    : name.codePointCount(0, name.length()))
            .summaryStatistics();
    long length = kind == TypeKind.ENUM ? lengths.getMax() : lengths.getSum() + names.size() - 1;
    return new SqlType(kind, length, 0, false, collation, new Members(names), Display.PLAIN);
  }

  private static SqlType plain(TypeKind kind, long length, int scale) {
    return new SqlType(kind, length, scale, false, Collation.BINARY);
  }

  public static SqlType integer(TypeKind kind, boolean unsigned) {
    return new SqlType(kind, 0, 0, unsigned, Collation.BINARY);
  }

  public static SqlType decimal(int precision, int scale) {
    return plain(TypeKind.DECIMAL, precision, scale);
  }

  public static SqlType time(int scale) {
    return plain(TypeKind.TIME, 0, scale);
  }

  public static SqlType datetime(int scale) {
    return plain(TypeKind.DATETIME, 0, scale);
  }

  public static SqlType timestamp(int scale) {
    return plain(TypeKind.TIMESTAMP, 0, scale);
  }

  public static SqlType string(TypeKind kind, long length, Collation collation) {
    return new SqlType(kind, length, 0, false, collation);
  }

  public static SqlType varchar(long length) {
    return string(TypeKind.VARCHAR, length, Collation.DEFAULT);
  }

  public SqlType withCollation(Collation other) {
    return new SqlType(kind, length, scale, unsigned, other, members, display);
  }

  public SqlType withDisplay(Display other) {
    return display.equals(other)
        ? this
        : new SqlType(kind, length, scale, unsigned, collation, members, other);
  }

  public Layout layout() {
    return switch (kind) {
      case BIGINT -> unsigned ? Layout.WIDE : Layout.LONG;
      case DECIMAL -> length > MAX_LONG_DIGITS ? Layout.WIDE : Layout.LONG;
      case FLOAT, DOUBLE -> Layout.DOUBLE;
      case BIT -> length == Long.SIZE ? Layout.WIDE : Layout.LONG;
      case CHAR, VARCHAR, TEXT, ENUM, SET, JSON -> Layout.BYTES;
      default -> Layout.LONG;
    };
  }

  public boolean isInteger() {
    return switch (kind) {
      case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, YEAR, BIT -> true;
      default -> false;
    };
  }

  /** Whether this is an integer type other than YEAR and BIT. */
  public boolean isPlainInteger() {
    return isInteger() && kind != TypeKind.YEAR && kind != TypeKind.BIT;
  }

  /** Whether this is an ENUM or a SET. */
  public boolean isListed() {
    return kind == TypeKind.ENUM || kind == TypeKind.SET;
  }

  public boolean isJson() {
    return kind == TypeKind.JSON;
  }

  /** Whether this is a string type other than ENUM, SET and JSON. */
  public boolean isPlainString() {
    return isString() && !isListed() && !isJson();
  }

  /** Whether a value's text is bytes, which need not be UTF-8. */
  public boolean hasBinaryText() {
    return kind == TypeKind.BIT || (isString() && collation == Collation.BINARY);
  }

  /** Whether this is an integer or a DECIMAL. */
  public boolean isExact() {
    return isInteger() || kind == TypeKind.DECIMAL;
  }

  public boolean isFloating() {
    return layout() == Layout.DOUBLE;
  }

  public boolean isNumeric() {
    return isExact() || isFloating();
  }

  /** Whether this is held as text or as a binary string. */
  public boolean isString() {
    return layout() == Layout.BYTES;
  }

  public boolean isTemporal() {
    return switch (kind) {
      case DATE, TIME, DATETIME, TIMESTAMP -> true;
      default -> false;
    };
  }

  /** The most decimal digits that a value of this exact type can have. */
  public int precision() {
    return switch (kind) {
      case TINYINT -> 3;
      case YEAR -> 4;
      case BIT -> (int) (length * Math.log10(2)) + 1;
      case SMALLINT -> 5;
      case MEDIUMINT -> unsigned ? 8 : 7;
      case INT -> 10;
      case BIGINT -> unsigned ? 20 : 19;
      case DECIMAL -> (int) length;
      default -> throw new IllegalStateException(this + " is not exact");
    };
  }

  /** The type as DESCRIBE writes it, such as {@code decimal(18,4)}. */
  @Override
  public String toString() {
    String name = kind.name().toLowerCase(Locale.ROOT);
    boolean binary = collation == Collation.BINARY;
    String sign = (unsigned ? " unsigned" : "") + (display.zeroFill() ? " zerofill" : "");
    return switch (kind) {
      case FLOAT, DOUBLE ->
          name
              + (display.fixesDecimals()
                  ? "(" + display.width() + "," + display.decimals() + ")"
                  : "")
              + sign;
      case DECIMAL -> name + "(" + length + "," + scale + ")" + sign;
      case CHAR -> (binary ? "binary" : name) + "(" + length + ")";
      case VARCHAR -> (binary ? "varbinary" : name) + "(" + length + ")";
      case TEXT -> textSize() + (binary ? "blob" : name);
      case TIME, DATETIME, TIMESTAMP -> scale == 0 ? name : name + "(" + scale + ")";
      case ENUM, SET -> name + members;
      case BIT -> name + "(" + length + ")";
      case YEAR, JSON -> name;
      default ->
          name
              + (display.zeroFill() ? "(" + display.width() + ")" : length == 1 ? "(1)" : "")
              + sign;
    };
  }

  private String textSize() {
    if (length <= TINY_TEXT_BYTES) {
      return "tiny";
    }
    if (length <= TEXT_BYTES) {
      return "";
    }
    return length <= MEDIUM_TEXT_BYTES ? "medium" : "long";
  }
}
