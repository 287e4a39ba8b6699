package io.teraleaf.sql.describe;

import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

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

  /** Whether MyISAM would count an AUTO_INCREMENT column for each value of those before it. */
  public static boolean numbersWithinGroups(TableSchema table) {
    return IntStream.range(0, table.columns().size())
        .anyMatch(column -> table.columns().get(column).autoIncrement() && !table.leadsKey(column));
  }

  /** The name that users know a key's column by; null for an expression. */
  public static @Nullable String columnName(ColumnSchema part) {
    return switch (part.visibility()) {
      case VISIBLE, INVISIBLE -> part.name();
      case KEY_PREFIX -> part.keyExpression().columns().getFirst();
      case KEY_EXPRESSION -> null;
    };
  }

  public static @Nullable Long prefixLength(ColumnSchema part) {
    return part.visibility() == ColumnSchema.Visibility.KEY_PREFIX
        ? Long.valueOf(part.type().length())
        : null;
  }

  public static @Nullable String expression(ColumnSchema part) {
    return part.visibility() == ColumnSchema.Visibility.KEY_EXPRESSION
        ? part.keyExpression().text()
        : null;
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
    indexes.forEach(index -> roles[shownFirst(table, index)] = "MUL");
    indexes.stream()
        .filter(index -> index.isUnique() && index.columns().size() == 1)
        .forEach(index -> roles[shownFirst(table, index)] = "UNI");
    // The first unique key that allows no NULL stands in for a missing primary key.
    indexes.stream()
        .filter(index -> index.isUnique() && !hasNullableColumn(table, index))
        .limit(1)
        .forEach(index -> index.columns().forEach(column -> roles[column] = "PRI"));
    return List.of(roles);
  }

  private static int shownFirst(TableSchema table, IndexSchema index) {
    int first = index.columns().getFirst();
    String name = columnName(table.columns().get(first));
    return name == null ? first : table.indexOf(name).orElseThrow();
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
                Optional.ofNullable(columnName(column)).map(Value::of).orElse(Value.NULL),
                index.hash() ? Value.NULL : Value.of("A"),
                Value.NULL,
                Optional.ofNullable(prefixLength(column)).map(Value::of).orElse(Value.NULL),
                Value.NULL,
                Value.of(column.nullable() ? "YES" : ""),
                Value.of(index.hash() ? "HASH" : "BTREE"),
                Value.of(activity(index)),
                Value.of(index.comment()),
                Value.of(index.invisible() ? "NO" : "YES"),
                Optional.ofNullable(expression(column)).map(Value::of).orElse(Value.NULL),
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
