package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Display;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.TypeNode;
import io.teraleaf.sql.expression.CommonTypes;
import io.teraleaf.sql.text.CharacterSets;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Turns types as written into types, within MySQL's bounds. */
final class Types {
  private static final int MAX_CHAR_LENGTH = 255;
  private static final int MAX_DISPLAY_WIDTH = 255;
  private static final int DEFAULT_DECIMAL_DIGITS = 10;
  private static final int FLOAT_BITS = 24;
  private static final int DOUBLE_BITS = 53;
  private static final int OLD_TIMESTAMP_WIDTH = 14;
  private static final int FLOAT_WIDTH = 12;
  private static final int DOUBLE_WIDTH = 22;

  private Types() {}

  static SqlType ofColumn(StatementNode.ColumnNode column, Collation inherited) {
    return ofColumn(column, inherited, Leniency.NONE);
  }

  static SqlType ofColumn(StatementNode.ColumnNode column, Collation inherited, Leniency leniency) {
    SqlType type = withoutDisplay(column, inherited, leniency);
    return type.withDisplay(display(column.type(), type, column.name()));
  }

  private static Display display(TypeNode written, SqlType type, String name) {
    if (type.isFloating() && written.scale().isPresent()) {
      long digits = written.length().orElseThrow();
      checkWidth(digits, MAX_DISPLAY_WIDTH, name);
      checkScale(written.scale().getAsLong(), digits, name);
      if (digits > 0) {
        return new Display((int) digits, (int) written.scale().getAsLong(), written.zeroFill());
      }
    }
    if (!written.zeroFill()) {
      return Display.PLAIN;
    }
    long given = written.length().orElse(0);
    long width =
        switch (type.kind()) {
          case FLOAT -> FLOAT_WIDTH;
          case DOUBLE -> DOUBLE_WIDTH;
          case DECIMAL -> type.length() + Integer.signum(type.scale());
          default -> given == 0 ? type.precision() : given;
        };
    return new Display((int) width, Display.FREE, true);
  }

  private static SqlType withoutDisplay(
      StatementNode.ColumnNode column, Collation inherited, Leniency leniency) {
    TypeNode type = column.type();
    Collation collation = collation(type, column.collation(), inherited);
    String name = column.name();
    return switch (type.name()) {
      case "BOOLEAN" -> SqlType.BOOLEAN;
      case "TINYINT", "SMALLINT", "MEDIUMINT", "INT", "BIGINT" -> integer(type, name);
      case "CHAR", "BINARY" ->
          bounded(TypeKind.CHAR, type.length().orElse(1), MAX_CHAR_LENGTH, collation, name);
      case "VARCHAR", "VARBINARY" ->
          varying(type.length().orElse(SqlType.MAX_VARCHAR_LENGTH), collation, name, leniency);
      case "TINYTEXT", "TINYBLOB" ->
          SqlType.string(TypeKind.TEXT, SqlType.TINY_TEXT_BYTES, collation);
      case "TEXT", "BLOB" ->
          SqlType.string(TypeKind.TEXT, textBytes(type.length().orElse(0), collation), collation);
      case "MEDIUMTEXT", "MEDIUMBLOB" ->
          SqlType.string(TypeKind.TEXT, SqlType.MEDIUM_TEXT_BYTES, collation);
      case "LONGTEXT", "LONGBLOB" ->
          SqlType.string(TypeKind.TEXT, SqlType.LONG_TEXT_BYTES, collation);
      case "ENUM", "SET" ->
          ListedTypes.of(TypeKind.valueOf(type.name()), type.members(), collation, name, leniency);
      case "BIT" -> bit(type.length().orElse(1), name);
      default -> scalar(type, name);
    };
  }

  /** The type of a CAST of an operand of a type. */
  static SqlType ofCast(TypeNode type, SqlType operand) {
    return switch (type.name()) {
      case "SIGNED" -> SqlType.BIGINT;
      case "UNSIGNED" -> SqlType.BIGINT_UNSIGNED;
      case "CHAR", "BINARY" -> {
        Collation collation = collation(type, null, Collation.DEFAULT);
        if (type.length().isEmpty()) {
          yield CommonTypes.string(CommonTypes.textLength(operand, collation), collation);
        }
        // Only CHAR pads, and a cast pads only bytes.
        TypeKind kind = collation == Collation.BINARY ? TypeKind.CHAR : TypeKind.VARCHAR;
        yield bounded(
            kind, type.length().getAsLong(), SqlType.MAX_VARCHAR_LENGTH, collation, "CAST");
      }
      default -> scalar(type, "CAST");
    };
  }

  private static Collation collation(
      TypeNode type, @Nullable String collation, Collation inherited) {
    if (type.name().endsWith("BINARY") || type.name().endsWith("BLOB")) {
      return CharacterSets.choose("binary", collation, inherited);
    }
    Collation chosen = CharacterSets.choose(type.characterSet(), collation, inherited);
    return type.binary() && collation == null ? chosen.toExact() : chosen;
  }

  private static SqlType scalar(TypeNode type, String name) {
    SqlType signed =
        switch (type.name()) {
          case "DECIMAL" -> decimal(type, name);
          case "FLOAT", "DOUBLE" -> floating(type, name);
          case "DATE" -> SqlType.DATE;
          case "YEAR" -> year(type.length().orElse(4));
          case "JSON" -> SqlType.JSON;
          case "TIME" ->
              SqlType.time(precision(type.length().orElse(0), SqlType.MAX_TIME_SCALE, name));
          case "DATETIME" ->
              SqlType.datetime(precision(type.length().orElse(0), SqlType.MAX_TIME_SCALE, name));
          // Up to MySQL 4.0 the number was how many digits to show.
          case "TIMESTAMP" ->
              type.length().orElse(0) == OLD_TIMESTAMP_WIDTH
                  ? SqlType.timestamp(0)
                  : SqlType.timestamp(
                      precision(type.length().orElse(0), SqlType.MAX_TIME_SCALE, name));
          default -> throw new AssertionError(type);
        };
    return new SqlType(
        signed.kind(),
        signed.length(),
        signed.scale(),
        signed.unsigned() || type.unsigned(),
        signed.collation());
  }

  private static SqlType year(long width) {
    if (width != 4) {
      throw new SqlException(ErrorCode.BAD_YEAR_WIDTH, "Invalid display width. Use YEAR instead.");
    }
    return SqlType.YEAR;
  }

  private static SqlType bit(long bits, String name) {
    if (bits == 0) {
      throw new SqlException(ErrorCode.BAD_COLUMN_SIZE, "Invalid size for column '" + name + "'.");
    }
    checkWidth(bits, Long.SIZE, name);
    return SqlType.bit((int) bits);
  }

  private static void checkWidth(long width, int maximum, String name) {
    if (width > maximum) {
      throw new SqlException(
          ErrorCode.DISPLAY_WIDTH_TOO_BIG,
          "Display width out of range for column '%s' (max = %s)".formatted(name, maximum));
    }
  }

  private static SqlType integer(TypeNode type, String name) {
    long width = type.length().orElse(0);
    checkWidth(width, MAX_DISPLAY_WIDTH, name);
    TypeKind kind = TypeKind.valueOf(type.name());
    return kind == TypeKind.TINYINT && width == 1 && !type.unsigned()
        ? SqlType.BOOLEAN
        : SqlType.integer(kind, type.unsigned());
  }

  private static SqlType decimal(TypeNode type, String name) {
    long scale = type.scale().orElse(0);
    checkScale(scale, type.length().orElse(0), name);
    int digits = precision(type.length().orElse(0), SqlType.MAX_DECIMAL_DIGITS, name);
    return SqlType.decimal(digits == 0 ? DEFAULT_DECIMAL_DIGITS : digits, (int) scale);
  }

  private static void checkScale(long scale, long digits, String name) {
    if (scale > SqlType.MAX_DECIMAL_SCALE) {
      throw new SqlException(
          ErrorCode.SCALE_TOO_BIG,
          "Too big scale %s specified for column '%s'. Maximum is %s."
              .formatted(scale, name, SqlType.MAX_DECIMAL_SCALE));
    }
    if (scale > digits) {
      throw new SqlException(
          ErrorCode.SCALE_ABOVE_PRECISION,
          "For float(M,D), double(M,D) or decimal(M,D), M must be >= D (column '" + name + "').");
    }
  }

  private static SqlType floating(TypeNode type, String name) {
    long bits = type.scale().isPresent() ? 0 : type.length().orElse(0);
    if (bits > DOUBLE_BITS) {
      throw new SqlException(
          ErrorCode.BAD_COLUMN_SPECIFIER, "Incorrect column specifier for column '" + name + "'");
    }
    return type.name().equals("FLOAT") && bits <= FLOAT_BITS ? SqlType.FLOAT : SqlType.DOUBLE;
  }

  private static int precision(long digits, int maximum, String name) {
    if (digits > maximum) {
      throw new SqlException(
          ErrorCode.PRECISION_TOO_BIG,
          "Too-big precision %s specified for '%s'. Maximum is %s."
              .formatted(digits, name, maximum));
    }
    return (int) digits;
  }

  private static SqlType varying(long length, Collation collation, String name, Leniency leniency) {
    return length > SqlType.MAX_VARCHAR_LENGTH
            && leniency.allows(
                "Column '" + name + "' became TEXT or BLOB, as it is too long for its type")
        ? SqlType.string(TypeKind.TEXT, textBytes(length, collation), collation)
        : bounded(TypeKind.VARCHAR, length, SqlType.MAX_VARCHAR_LENGTH, collation, name);
  }

  private static SqlType bounded(
      TypeKind kind, long length, long maximum, Collation collation, String name) {
    if (length > maximum) {
      throw new SqlException(
          ErrorCode.COLUMN_TOO_LONG,
          "Column length too big for column '%s' (max = %s); use BLOB or TEXT instead"
              .formatted(name, maximum));
    }
    return SqlType.string(kind, length, collation);
  }

  /** The size of the smallest TEXT or BLOB that holds this many characters. */
  private static long textBytes(long characters, Collation collation) {
    if (characters == 0) {
      return SqlType.TEXT_BYTES;
    }
    int characterBytes = collation.characterSet().maxBytes();
    return LongStream.of(SqlType.TINY_TEXT_BYTES, SqlType.TEXT_BYTES, SqlType.MEDIUM_TEXT_BYTES)
        .filter(bytes -> characters <= bytes / characterBytes)
        .findFirst()
        .orElse(SqlType.LONG_TEXT_BYTES);
  }
}
