package io.teraleaf.sql.describe;

import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.session.DatabaseView;
import io.teraleaf.sql.text.CharacterSets;
import io.teraleaf.sql.text.Literals;
import io.teraleaf.sql.text.SqlText;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes definitions in MySQL's layout, which tools read by pattern. They parse back unchanged. */
public final class SchemaText {
  private static final List<String> BRIEF_HEADINGS =
      List.of("Field", "Type", "Null", "Key", "Default", "Extra");
  private static final List<String> FULL_HEADINGS =
      List.of(
          "Field", "Type", "Collation", "Null", "Key", "Default", "Extra", "Privileges", "Comment");

  private final ZoneId zone;

  /** The defaults of TIMESTAMP columns are shown in {@code zone}. */
  public SchemaText(ZoneId zone) {
    this.zone = zone;
  }

  public static String createDatabase(DatabaseView database, boolean ifNotExists) {
    return "CREATE DATABASE %s%s /*!40100 DEFAULT%s */ PARTITIONS %s"
        .formatted(
            ifNotExists ? "/*!32312 IF NOT EXISTS*/ " : "",
            SqlText.quoteName(database.name()),
            collationClause(database.collation()),
            database.partitions());
  }

  public String createTable(TableSchema table) {
    List<String> lines =
        new ArrayList<>(table.columns().stream().map(this::columnDefinition).toList());
    IntFunction<String> name = column -> SqlText.quoteName(table.columns().get(column).name());
    if (!table.shardKey().isEmpty()) {
      lines.add(key("SHARD", table.shardKey().stream().map(name::apply)));
    }
    if (!table.sortKey().isEmpty()) {
      lines.add(
          key(
              "SORT",
              table.sortKey().stream()
                  .map(part -> name.apply(part.column()) + (part.descending() ? " DESC" : ""))));
    }
    return "CREATE TABLE %s (\n  %s\n) DEFAULT CHARSET=utf8mb4 COLLATE=%s%s"
        .formatted(
            SqlText.quoteName(table.name()),
            String.join(",\n  ", lines),
            Collation.DEFAULT.sqlName(),
            table.comment().isEmpty() ? "" : " COMMENT=" + SqlText.quoteString(table.comment()));
  }

  private static String key(String kind, Stream<String> parts) {
    return parts.collect(Collectors.joining(",", kind + " KEY (", ")"));
  }

  private static String collationClause(Collation collation) {
    return " CHARACTER SET "
        + CharacterSets.characterSetOf(collation.sqlName())
        + " COLLATE "
        + collation.sqlName();
  }

  private String columnDefinition(ColumnSchema column) {
    SqlType type = column.type();
    StringBuilder text =
        new StringBuilder(SqlText.quoteName(column.name())).append(' ').append(type);
    if (type.collation() == Collation.UTF8MB4_BIN) {
      text.append(collationClause(type.collation()));
    }
    if (!column.nullable()) {
      text.append(" NOT NULL");
    } else if (type.kind() == TypeKind.TIMESTAMP) {
      text.append(" NULL");
    }
    text.append(
        switch (column.defaultValue()) {
          case ColumnDefault.None _ ->
              column.nullable() && type.kind() != TypeKind.TEXT ? " DEFAULT NULL" : "";
          case ColumnDefault.CurrentTimestamp _ -> " DEFAULT " + currentTimestamp(type);
          case ColumnDefault.Constant(Value value) ->
              " DEFAULT " + Literals.quote(local(value, type), type);
        });
    if (!column.comment().isEmpty()) {
      text.append(" COMMENT ").append(SqlText.quoteString(column.comment()));
    }
    return text.toString();
  }

  public TextTable describe(TableSchema table, boolean full) {
    List<String> headings = full ? FULL_HEADINGS : BRIEF_HEADINGS;
    return new TextTable(
        headings,
        table.columns().stream()
            .map(column -> headings.stream().map(heading -> cell(column, heading)).toList())
            .toList());
  }

  private Value cell(ColumnSchema column, String heading) {
    SqlType type = column.type();
    return switch (heading) {
      case "Field" -> Value.of(column.name());
      case "Type" -> Value.of(type.toString());
      case "Collation" ->
          type.collation() == Collation.BINARY ? Value.NULL : Value.of(type.collation().sqlName());
      case "Null" -> Value.of(column.nullable() ? "YES" : "NO");
      case "Key" -> Value.of("");
      case "Default" -> defaultCell(column);
      case "Extra" ->
          Value.of(
              column.defaultValue() instanceof ColumnDefault.CurrentTimestamp
                  ? "DEFAULT_GENERATED"
                  : "");
      case "Privileges" -> Value.of("select,insert,update,references");
      case "Comment" -> Value.of(column.comment());
      default -> throw new AssertionError(heading);
    };
  }

  private Value defaultCell(ColumnSchema column) {
    SqlType type = column.type();
    return switch (column.defaultValue()) {
      case ColumnDefault.None _ -> Value.NULL;
      case ColumnDefault.CurrentTimestamp _ -> Value.of(currentTimestamp(type));
      case ColumnDefault.Constant(Value value) ->
          Value.of(
              type.isString() && type.collation() == Collation.BINARY
                  ? Literals.quote(value, type)
                  : ValueText.of(type, local(value, type)));
    };
  }

  private static String currentTimestamp(SqlType type) {
    return "CURRENT_TIMESTAMP" + (type.scale() == 0 ? "" : "(" + type.scale() + ")");
  }

  private Value local(Value value, SqlType type) {
    return type.kind() == TypeKind.TIMESTAMP && value instanceof Value.OfLong(long micros)
        ? Value.of(Temporals.fromUtc(micros, zone))
        : value;
  }
}
