package io.teraleaf.core.type;

import java.util.Locale;

/**
 * A SQL type.
 *
 * @param length digits of a DECIMAL, characters of a CHAR or VARCHAR, bytes of a TEXT, 1 for
 *     BOOLEAN (which is TINYINT(1)), and otherwise 0
 * @param scale digits after the point, of a DECIMAL or of the seconds of a time
 * @param collation {@link Collation#BINARY} for all but text
 */
public record SqlType(
    TypeKind kind, long length, int scale, boolean unsigned, Collation collation) {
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
    return new SqlType(kind, length, scale, unsigned, other);
  }

  public Layout layout() {
    return switch (kind) {
      case BIGINT -> unsigned ? Layout.WIDE : Layout.LONG;
      case DECIMAL -> length > MAX_LONG_DIGITS ? Layout.WIDE : Layout.LONG;
      case FLOAT, DOUBLE -> Layout.DOUBLE;
      case CHAR, VARCHAR, TEXT -> Layout.BYTES;
      default -> Layout.LONG;
    };
  }

  public boolean isInteger() {
    return switch (kind) {
      case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT -> true;
      default -> false;
    };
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

  /** Whether this is text or a binary string. */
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
    String sign = unsigned ? " unsigned" : "";
    return switch (kind) {
      case DECIMAL -> name + "(" + length + "," + scale + ")" + sign;
      case CHAR -> (binary ? "binary" : name) + "(" + length + ")";
      case VARCHAR -> (binary ? "varbinary" : name) + "(" + length + ")";
      case TEXT -> textSize() + (binary ? "blob" : name);
      case TIME, DATETIME, TIMESTAMP -> scale == 0 ? name : name + "(" + scale + ")";
      default -> name + (length == 1 ? "(1)" : "") + sign;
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
