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

/** The system tables that list indexes and constraints. */
final class KeyListings {
  private record Key(TableSchema table, IndexSchema index) {
    Stream<Part> parts() {
      return IntStream.range(0, index.columns().size())
          .mapToObj(place -> new Part(table, index, place));
    }
  }

  private record Part(TableSchema table, IndexSchema index, int place) {
    ColumnSchema column() {
      return table.columns().get(index.columns().get(place));
    }
  }

  private KeyListings() {}

  static SystemTable statistics(Supplier<Stream<TableSchema>> tables) {
    return new ListedTable<Part>("STATISTICS", () -> keys(tables).flatMap(Key::parts))
        .name("TABLE_CATALOG", _ -> ListedTable.CATALOG)
        .name("TABLE_SCHEMA", part -> part.table.database())
        .name("TABLE_NAME", part -> part.table.name())
        .number("NON_UNIQUE", part -> part.index.kind() == IndexSchema.Kind.PLAIN ? 1 : 0)
        .name("INDEX_SCHEMA", part -> part.table.database())
        .word("INDEX_NAME", part -> part.index.name())
        .number("SEQ_IN_INDEX", part -> part.place + 1)
        .word("COLUMN_NAME", part -> part.column().name())
        .word("COLLATION", part -> part.index.hash() ? null : "A")
        .unknown("CARDINALITY", SqlType.BIGINT)
        .unknown("SUB_PART", SqlType.BIGINT)
        .unknownWord("PACKED")
        .word("NULLABLE", part -> part.column().nullable() ? "YES" : "")
        .word("INDEX_TYPE", part -> part.index.hash() ? "HASH" : "BTREE")
        .word("COMMENT", part -> TableKeys.activity(part.index))
        .text("INDEX_COMMENT", part -> part.index.comment())
        .word("IS_VISIBLE", _ -> "YES")
        .unknownWord("EXPRESSION");
  }

  static SystemTable tableConstraints(Supplier<Stream<TableSchema>> tables) {
    return new ListedTable<Key>("TABLE_CONSTRAINTS", () -> constraints(tables))
        .name("CONSTRAINT_CATALOG", _ -> ListedTable.CATALOG)
        .name("CONSTRAINT_SCHEMA", key -> key.table.database())
        .word("CONSTRAINT_NAME", key -> key.index.name())
        .name("TABLE_SCHEMA", key -> key.table.database())
        .name("TABLE_NAME", key -> key.table.name())
        .word(
            "CONSTRAINT_TYPE",
            key -> key.index.kind() == IndexSchema.Kind.PRIMARY ? "PRIMARY KEY" : "UNIQUE")
        .word("ENFORCED", _ -> "YES");
  }

  static SystemTable keyColumnUsage(Supplier<Stream<TableSchema>> tables) {
    return new ListedTable<Part>("KEY_COLUMN_USAGE", () -> constraints(tables).flatMap(Key::parts))
        .name("CONSTRAINT_CATALOG", _ -> ListedTable.CATALOG)
        .name("CONSTRAINT_SCHEMA", part -> part.table.database())
        .word("CONSTRAINT_NAME", part -> part.index.name())
        .name("TABLE_CATALOG", _ -> ListedTable.CATALOG)
        .name("TABLE_SCHEMA", part -> part.table.database())
        .name("TABLE_NAME", part -> part.table.name())
        .word("COLUMN_NAME", part -> part.column().name())
        .number("ORDINAL_POSITION", part -> part.place + 1)
        .unknown("POSITION_IN_UNIQUE_CONSTRAINT", SqlType.BIGINT)
        .unknownWord("REFERENCED_TABLE_SCHEMA")
        .unknownWord("REFERENCED_TABLE_NAME")
        .unknownWord("REFERENCED_COLUMN_NAME");
  }

  /** Empty, since no table has a foreign key; frameworks read it to find that out. */
  static SystemTable referentialConstraints() {
    return new ListedTable<Key>("REFERENTIAL_CONSTRAINTS", Stream::empty)
        .name("CONSTRAINT_CATALOG", _ -> null)
        .name("CONSTRAINT_SCHEMA", _ -> null)
        .unknownWord("CONSTRAINT_NAME")
        .name("UNIQUE_CONSTRAINT_CATALOG", _ -> null)
        .name("UNIQUE_CONSTRAINT_SCHEMA", _ -> null)
        .unknownWord("UNIQUE_CONSTRAINT_NAME")
        .unknownWord("MATCH_OPTION")
        .unknownWord("UPDATE_RULE")
        .unknownWord("DELETE_RULE")
        .name("TABLE_NAME", _ -> null)
        .name("REFERENCED_TABLE_NAME", _ -> null);
  }

  private static Stream<Key> keys(Supplier<Stream<TableSchema>> tables) {
    return tables
        .get()
        .flatMap(table ->
            TableKeys.inOrder(table, table.indexes()).stream().map(index -> new Key(table, index)));
  }

  private static Stream<Key> constraints(Supplier<Stream<TableSchema>> tables) {
    return keys(tables).filter(key -> key.index.isUnique());
  }
}
