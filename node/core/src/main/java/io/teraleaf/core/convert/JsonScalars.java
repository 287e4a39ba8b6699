package io.teraleaf.core.convert;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.json.Json;
import io.teraleaf.core.json.JsonStrings;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import java.util.Base64;

/** Goes between the values of SQL and those of JSON. */
public final class JsonScalars {
  private static final SqlType TIME = SqlType.time(SqlType.MAX_TIME_SCALE);
  private static final SqlType DATETIME = SqlType.datetime(SqlType.MAX_TIME_SCALE);

  /** The type of {@link #unquoted} values. */
  public static final SqlType TEXT =
      SqlType.string(TypeKind.TEXT, SqlType.LONG_TEXT_BYTES, Collation.UTF8MB4_BIN);

  private JsonScalars() {}

  /** Appends a row as JSON. NULL becomes null, and text becomes a string whatever it spells. */
  public static void write(ByteWriter out, SqlType type, ColumnVector values, int row) {
    if (values.isNull(row)) {
      Json.NULL.writeTo(out);
    } else if (type.hasBinaryText()) {
      writeBytes(out, type, values, row);
    } else if (values instanceof DoubleVector doubles) {
      writeDouble(out, doubles.values()[row]);
    } else if (type.isJson() || type.isExact()) {
      ValueText.append(out, type.kind() == TypeKind.YEAR ? SqlType.INT : type, values, row);
    } else if (values instanceof BytesVector text) {
      JsonStrings.quote(out, text.data(), text.starts()[row], text.ends()[row]);
    } else {
      out.writeByte('"');
      SqlType shown =
          switch (type.kind()) {
            case DATE -> type;
            case TIME -> TIME;
            default -> DATETIME;
          };
      ValueText.append(out, shown, values, row);
      out.writeByte('"');
    }
  }

  /** MySQL names the type by its number in the protocol. */
  private static void writeBytes(ByteWriter out, SqlType type, ColumnVector values, int row) {
    ByteWriter bytes = new ByteWriter();
    ValueText.append(bytes, type, values, row);
    int number =
        switch (type.kind()) {
          case BIT -> 16;
          case TEXT -> 252;
          case CHAR -> 254;
          default -> 15;
        };
    writeAscii(
        out,
        "\"base64:type"
            + number
            + ":"
            + Base64.getEncoder().encodeToString(bytes.toByteArray())
            + "\"");
  }

  /** A double is told from an integer by its point or its exponent. */
  static void writeDouble(ByteWriter out, double number) {
    int start = out.size();
    FloatingText.append(out, SqlType.DOUBLE, number);
    for (int at = start; at < out.size(); at++) {
      if (out.array()[at] == '.' || out.array()[at] == 'e') {
        return;
      }
    }
    writeAscii(out, ".0");
  }

  static void writeAscii(ByteWriter out, String text) {
    for (int at = 0; at < text.length(); at++) {
      out.writeByte(text.charAt(at));
    }
  }

  /**
   * Text to read a number or a time from: a string without its quotes, and 1 or 0 for a boolean.
   */
  public static BytesVector unquoted(BytesVector documents) {
    ByteWriter out = new ByteWriter();
    int[] starts = new int[documents.size()];
    int[] ends = new int[documents.size()];
    for (int row = 0; row < starts.length; row++) {
      if (documents.isNull(row)) {
        continue;
      }
      Json value = Json.of(documents, row);
      starts[row] = out.size();
      if (value.kind() == Json.Kind.BOOLEAN) {
        out.writeByte(value.isTrue() ? '1' : '0');
      } else {
        value.writeUnquoted(out);
      }
      ends[row] = out.size();
    }
    return new BytesVector(out.array(), starts, ends, documents.nulls(), starts.length);
  }
}
