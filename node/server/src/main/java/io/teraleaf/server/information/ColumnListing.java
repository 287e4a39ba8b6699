package io.teraleaf.server.information;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.describe.SchemaText;
import io.teraleaf.sql.describe.TextTable;
import io.teraleaf.sql.session.SystemTable;
import io.teraleaf.sql.text.CharacterSets;
import java.time.ZoneId;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code COLUMNS}, which says what DESCRIBE does, and takes the type apart. */
final class ColumnListing {
  private static final int MAX_BYTES_PER_CHARACTER = 4;
  private static final int FLOAT_DIGITS = 12;
  private static final int DOUBLE_DIGITS = 22;

  private record Column(TableSchema table, int position, TextTable description) {
    SqlType type() {
      return table.columns().get(position).type();
    }

    @Nullable String described(String heading) {
      Value cell = description.rows().get(position).get(description.headings().indexOf(heading));
      return cell instanceof Value.OfBytes bytes ? bytes.text() : null;
    }
  }

  private ColumnListing() {}

  static SystemTable of(Supplier<Stream<TableSchema>> tables, ZoneId zone) {
    return new ListedTable<Column>(
            "COLUMNS", () -> tables.get().flatMap(table -> columnsOf(table, zone)))
        .name("TABLE_CATALOG", _ -> ListedTable.CATALOG)
        .name("TABLE_SCHEMA", column -> column.table.database())
        .name("TABLE_NAME", column -> column.table.name())
        .word("COLUMN_NAME", column -> column.described("Field"))
        .number("ORDINAL_POSITION", column -> column.position + 1)
        .text("COLUMN_DEFAULT", column -> column.described("Default"))
        .word("IS_NULLABLE", column -> column.described("Null"))
        .word("DATA_TYPE", column -> column.type().toString().replaceFirst("(?s)[( ].*", ""))
        .number(
            "CHARACTER_MAXIMUM_LENGTH",
            column -> hasLength(column.type()) ? column.type().length() : null)
        .number("CHARACTER_OCTET_LENGTH", column -> octetLength(column.type()))
        .number("NUMERIC_PRECISION", column -> precision(column.type()))
        .number("NUMERIC_SCALE", column -> hasScale(column.type()) ? column.type().scale() : null)
        .number(
            "DATETIME_PRECISION",
            column ->
                column.type().isTemporal() && column.type().kind() != TypeKind.DATE
                    ? column.type().scale()
                    : null)
        .word("CHARACTER_SET_NAME", column -> characterSet(column.described("Collation")))
        .word("COLLATION_NAME", column -> column.described("Collation"))
        .word("COLUMN_TYPE", column -> column.described("Type"))
        .word("COLUMN_KEY", column -> column.described("Key"))
        .word("EXTRA", column -> column.described("Extra"))
        .word(
            "PRIVILEGES",
            column ->
                SystemTable.isDatabase(column.table.database())
                    ? "select"
                    : column.described("Privileges"))
        .text("COLUMN_COMMENT", column -> column.described("Comment"))
        .text("GENERATION_EXPRESSION", _ -> "")
        .unknown("SRS_ID", SqlType.BIGINT);
  }

  private static Stream<Column> columnsOf(TableSchema table, ZoneId zone) {
    TextTable description = new SchemaText(zone).describe(table, true);
    return IntStream.range(0, table.columns().size())
        .mapToObj(position -> new Column(table, position, description));
  }

  private static @Nullable String characterSet(@Nullable String collation) {
    return collation == null ? null : CharacterSets.characterSetOf(collation);
  }

  private static boolean hasLength(SqlType type) {
    return type.isString() && !type.isJson();
  }

  private static boolean hasScale(SqlType type) {
    return type.isPlainInteger() || type.kind() == TypeKind.DECIMAL;
  }

  private static @Nullable Long octetLength(SqlType type) {
    if (!hasLength(type)) {
      return null;
    }
    boolean inBytes = type.kind() == TypeKind.TEXT || type.collation() == Collation.BINARY;
    return type.length() * (inBytes ? 1 : MAX_BYTES_PER_CHARACTER);
  }

  private static @Nullable Integer precision(SqlType type) {
    if (type.isFloating()) {
      return type.kind() == TypeKind.FLOAT ? FLOAT_DIGITS : DOUBLE_DIGITS;
    }
    if (type.kind() == TypeKind.BIT) {
      return (int) type.length();
    }
    return hasScale(type) ? type.precision() : null;
  }
}
