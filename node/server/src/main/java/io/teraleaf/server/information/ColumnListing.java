package io.teraleaf.server.information;

import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.describe.SchemaText;
import io.teraleaf.sql.describe.TextTable;
import io.teraleaf.sql.session.SystemTable;
import java.time.ZoneId;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code COLUMNS}, which says what DESCRIBE does, and takes the type apart. */
final class ColumnListing {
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
    ListedTable<Column> listing =
        new ListedTable<Column>("COLUMNS", tables, table -> columnsOf(table, zone))
            .name("TABLE_CATALOG", _ -> ListedTable.CATALOG)
            .name("TABLE_SCHEMA", column -> column.table.database())
            .name("TABLE_NAME", column -> column.table.name())
            .word("COLUMN_NAME", column -> column.described("Field"))
            .ordinal("ORDINAL_POSITION", column -> column.position + 1)
            .text("COLUMN_DEFAULT", column -> column.described("Default"))
            .word("IS_NULLABLE", column -> column.described("Null"));
    return TypeColumns.add(listing, Column::type, SqlType.BIGINT_UNSIGNED, SqlType.BIGINT_UNSIGNED)
        .text("COLUMN_TYPE", column -> column.described("Type"))
        .word("COLUMN_KEY", column -> column.described("Key"))
        .word("EXTRA", column -> column.described("Extra"))
        .word(
            "PRIVILEGES",
            column ->
                SystemTable.isDatabase(column.table.database())
                    ? "select"
                    : column.described("Privileges"))
        .text("COLUMN_COMMENT", column -> column.described("Comment"))
        .document(
            "GENERATION_EXPRESSION",
            column ->
                column.table.columns().get(column.position).defaultValue()
                        instanceof ColumnDefault.Generated generated
                    ? generated.expression().text()
                    : "")
        .unknown("SRS_ID", ListedTable.INT_UNSIGNED);
  }

  private static Stream<Column> columnsOf(TableSchema table, ZoneId zone) {
    TextTable description = new SchemaText(zone).describe(table, true);
    return IntStream.range(0, description.rows().size())
        .mapToObj(position -> new Column(table, position, description));
  }
}
