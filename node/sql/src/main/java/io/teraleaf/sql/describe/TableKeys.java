package io.teraleaf.sql.describe;

import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** What MySQL's conventions say about the keys of a table. */
public final class TableKeys {
  private TableKeys() {}

  /** The columns of the primary key, if there is one. The shard and sort keys default to them. */
  public static List<Integer> primaryColumns(TableSchema table) {
    return table.primaryKey().map(IndexSchema::columns).orElse(List.of());
  }

  public static boolean hasNullableColumn(TableSchema table, IndexSchema index) {
    return index.columns().stream().anyMatch(column -> table.columns().get(column).nullable());
  }

  /** The primary key, the unique keys that allow no NULL, the other unique keys, and the rest. */
  public static List<IndexSchema> inOrder(TableSchema table, List<IndexSchema> indexes) {
    return indexes.stream()
        .sorted(
            Comparator.comparing(IndexSchema::kind)
                .thenComparing(index ->
                    index.kind() == IndexSchema.Kind.UNIQUE && hasNullableColumn(table, index)))
        .toList();
  }

  /** The indexes that are not still being built, in order. */
  public static List<IndexSchema> ready(TableSchema table) {
    return inOrder(table, table.indexes()).stream()
        .filter(index -> index.state() == IndexSchema.State.READY)
        .toList();
  }

  /** What DESCRIBE shows under Key for each column: PRI, UNI, MUL or nothing. */
  public static List<String> roles(TableSchema table) {
    String[] roles = new String[table.columns().size()];
    Arrays.fill(roles, "");
    List<IndexSchema> indexes = ready(table);
    indexes.forEach(index -> roles[index.columns().getFirst()] = "MUL");
    indexes.stream()
        .filter(index -> index.isUnique() && index.columns().size() == 1)
        .forEach(index -> roles[index.columns().getFirst()] = "UNI");
    // The first unique key that allows no NULL stands in for a missing primary key.
    indexes.stream()
        .filter(index -> index.isUnique() && !hasNullableColumn(table, index))
        .limit(1)
        .forEach(index -> index.columns().forEach(column -> roles[column] = "PRI"));
    return List.of(roles);
  }

  /** What SHOW INDEX says under Comment. */
  public static String activity(IndexSchema index) {
    return switch (index.state()) {
      case BUILDING, CHECKING -> "being built";
      case DROPPING -> "being dropped";
      case READY ->
          switch (index.builder()) {
            case BACKGROUND -> "";
            case STATEMENT -> "being altered";
            case DEFERRED -> "deferred";
          };
    };
  }

  /** The rows of SHOW INDEX. */
  public static TextTable describe(TableSchema table) {
    List<List<Value>> rows = new ArrayList<>();
    for (IndexSchema index : inOrder(table, table.indexes())) {
      for (int part = 0; part < index.columns().size(); part++) {
        ColumnSchema column = table.columns().get(index.columns().get(part));
        rows.add(
            List.of(
                Value.of(table.name()),
                Value.of(index.kind() == IndexSchema.Kind.PLAIN ? 1 : 0),
                Value.of(index.name()),
                Value.of(part + 1),
                Value.of(column.name()),
                index.hash() ? Value.NULL : Value.of("A"),
                Value.NULL,
                Value.NULL,
                Value.NULL,
                Value.of(column.nullable() ? "YES" : ""),
                Value.of(index.hash() ? "HASH" : "BTREE"),
                Value.of(activity(index)),
                Value.of(index.comment()),
                Value.of("YES"),
                Value.NULL,
                index.condition() == null ? Value.NULL : Value.of(index.condition().text())));
      }
    }
    return new TextTable(
        List.of(
            "Table",
            "Non_unique",
            "Key_name",
            "Seq_in_index",
            "Column_name",
            "Collation",
            "Cardinality",
            "Sub_part",
            "Packed",
            "Null",
            "Index_type",
            "Comment",
            "Index_comment",
            "Visible",
            "Expression",
            "Condition"),
        rows);
  }
}
