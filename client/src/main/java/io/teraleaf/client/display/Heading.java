package io.teraleaf.client.display;

import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A column of a result.
 *
 * @param scale the digits after the point
 */
public record Heading(String label, Kind kind, int scale) {
  private static final int MAX_FRACTION_DIGITS = 6;
  private static final DateTimeFormatter MOMENT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

  /** What the formats tell apart. */
  public enum Kind {
    NUMBER,
    /** A date or a time alone. */
    TIME,
    DATE_AND_TIME,
    TEXT,
    JSON,
    /** Read as hexadecimal digits. */
    BYTES,
    /** Read as a number. */
    BITS
  }

  public static List<Heading> of(ResultSetMetaData columns) throws SQLException {
    List<Heading> headings = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      Kind kind = kindOf(columns.getColumnType(i), columns.getColumnTypeName(i));
      headings.add(new Heading(columns.getColumnLabel(i), kind, columns.getScale(i)));
    }
    return headings;
  }

  private static Kind kindOf(int type, String typeName) {
    if (typeName.equals("BIT") || typeName.equals("JSON")) {
      return typeName.equals("BIT") ? Kind.BITS : Kind.JSON;
    }
    return switch (type) {
      case Types.TINYINT,
          Types.SMALLINT,
          Types.INTEGER,
          Types.BIGINT,
          Types.DECIMAL,
          Types.REAL,
          Types.FLOAT,
          Types.DOUBLE ->
          Kind.NUMBER;
      case Types.DATE, Types.TIME -> Kind.TIME;
      case Types.TIMESTAMP -> Kind.DATE_AND_TIME;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Kind.BYTES;
      default -> Kind.TEXT;
    };
  }

  /** This column's value in the current row. */
  public @Nullable String read(ResultSet row, int column) throws SQLException {
    if (kind == Kind.DATE_AND_TIME) {
      return momentIn(row, column);
    }
    if (kind != Kind.BYTES && kind != Kind.BITS) {
      return row.getString(column);
    }
    byte[] bytes = row.getBytes(column);
    if (bytes == null) {
      return null;
    }
    return kind == Kind.BITS
        ? new BigInteger(1, bytes).toString()
        : HexFormat.of().formatHex(bytes);
  }

  /** The driver's own text loses the zeros that a fraction starts with. */
  private @Nullable String momentIn(ResultSet row, int column) throws SQLException {
    LocalDateTime moment = row.getObject(column, LocalDateTime.class);
    if (moment == null && row.getString(column) == null) {
      return null;
    }
    String text = moment == null ? "0000-00-00 00:00:00.000000" : MOMENT.format(moment);
    int unused = MAX_FRACTION_DIGITS - Math.min(scale, MAX_FRACTION_DIGITS) + (scale == 0 ? 1 : 0);
    return text.substring(0, text.length() - unused);
  }

  boolean isNumber() {
    return kind == Kind.NUMBER || kind == Kind.BITS;
  }

  /** A value for a person to read. It may have several lines. */
  String shown(@Nullable String value) {
    if (value == null) {
      return "NULL";
    }
    return kind == Kind.BYTES ? "0x" + value.toUpperCase(Locale.ROOT) : Harmless.lines(value);
  }
}
