package io.teraleaf.server.information;

import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.describe.TableKeys;
import io.teraleaf.sql.session.SystemTable;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code STATISTICS}, which lists the columns of indexes. */
final class IndexListing {
  private record Part(TableSchema table, IndexSchema index, int place) {
    ColumnSchema column() {
      return table.columns().get(index.columns().get(place));
    }
  }

  private IndexListing() {}

  static SystemTable of(Supplier<Stream<TableSchema>> tables) {
    return new ListedTable<Part>("STATISTICS", tables, IndexListing::parts)
        .name("TABLE_CATALOG", _ -> ListedTable.CATALOG)
        .name("TABLE_SCHEMA", part -> part.table.database())
        .name("TABLE_NAME", part -> part.table.name())
        .number(
            "NON_UNIQUE", SqlType.INT, part -> part.index.kind() == IndexSchema.Kind.PLAIN ? 1 : 0)
        .name("INDEX_SCHEMA", part -> part.table.database())
        .word("INDEX_NAME", part -> part.index.name())
        .ordinal("SEQ_IN_INDEX", part -> part.place + 1)
        .word("COLUMN_NAME", part -> TableKeys.columnName(part.column()))
        .word("COLLATION", part -> part.index.hash() ? null : "A")
        .unknown("CARDINALITY", SqlType.BIGINT)
        .number("SUB_PART", SqlType.BIGINT, part -> TableKeys.prefixLength(part.column()))
        .unknownWord("PACKED")
        .word("NULLABLE", part -> part.column().nullable() ? "YES" : "")
        .word("INDEX_TYPE", part -> part.index.hash() ? "HASH" : "BTREE")
        .word("COMMENT", part -> TableKeys.activity(part.index))
        .text("INDEX_COMMENT", part -> part.index.comment())
        .word("IS_VISIBLE", part -> part.index.invisible() ? "NO" : "YES")
        .text("EXPRESSION", part -> TableKeys.expression(part.column()));
  }

  private static Stream<Part> parts(TableSchema table) {
    return TableKeys.inOrder(table, table.indexes()).stream()
        .flatMap(index ->
            IntStream.range(0, index.columns().size())
                .mapToObj(place -> new Part(table, index, place)));
  }
}
