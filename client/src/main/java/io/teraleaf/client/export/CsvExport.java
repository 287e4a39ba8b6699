package io.teraleaf.client.export;

import io.teraleaf.client.display.Heading;
import io.teraleaf.client.value.CsvFields;
import java.io.IOException;
import java.io.Writer;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes a result, whose session is in UTC, as CSV that an import reads as the same values. */
final class CsvExport {
  private interface Field {
    @Nullable String read(ResultSet row, int column) throws SQLException;
  }

  private CsvExport() {}

  static void write(ResultSet result, Writer out) throws SQLException, IOException {
    ResultSetMetaData columns = result.getMetaData();
    Field[] fields = new Field[columns.getColumnCount()];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = fieldOf(columns, i + 1);
      out.append(i == 0 ? "" : ",").append(CsvFields.ofText(columns.getColumnLabel(i + 1)));
    }
    out.write('\n');

    StringBuilder line = new StringBuilder();
    while (result.next()) {
      line.setLength(0);
      for (int i = 0; i < fields.length; i++) {
        line.append(Objects.requireNonNullElse(fields[i].read(result, i + 1), ""));
        line.append(i == fields.length - 1 ? '\n' : ',');
      }
      // A row of nothing but NULLs would be a blank one, which is skipped.
      out.append(line.length() == fields.length ? "\\N" : "").append(line);
    }
  }

  private static Field fieldOf(ResultSetMetaData columns, int column) throws SQLException {
    String typeName = columns.getColumnTypeName(column);
    if (typeName.equals("BIT")) {
      return bytes(bits -> new BigInteger(1, bits).toString());
    }
    return switch (columns.getColumnType(column)) {
      case Types.TIMESTAMP -> moments(typeName.equals("TIMESTAMP"), columns.getScale(column));
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
          bytes(CsvFields::ofBytes);
      case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB -> CsvExport::text;
      default -> ResultSet::getString;
    };
  }

  private static Field moments(boolean zoned, int scale) {
    Heading heading = new Heading("", Heading.Kind.DATE_AND_TIME, scale);
    return (row, column) -> {
      String value = heading.read(row, column);
      return zoned && value != null ? value.replace(' ', 'T') + 'Z' : value;
    };
  }

  private static @Nullable String text(ResultSet row, int column) throws SQLException {
    String value = row.getString(column);
    return value == null ? null : CsvFields.ofText(value);
  }

  private static Field bytes(Function<byte[], String> spelling) {
    return (row, column) -> {
      byte[] value = row.getBytes(column);
      return value == null ? null : spelling.apply(value);
    };
  }
}
