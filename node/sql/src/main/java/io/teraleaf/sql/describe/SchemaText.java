package io.teraleaf.sql.describe;

import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.StoredExpression;
import io.teraleaf.core.schema.TableOptions;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.session.DatabaseView;
import io.teraleaf.sql.text.Literals;
import io.teraleaf.sql.text.SqlText;
import io.teraleaf.sql.text.Tokenizer;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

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
    return "CREATE DATABASE %s%s /*!40100 DEFAULT%s */ /*!%s PARTITIONS %s REPLICAS %s%s */"
        .formatted(
            ifNotExists ? "/*!32312 IF NOT EXISTS*/ " : "",
            SqlText.quoteName(database.name()),
            collationClause(database.collation()),
            Tokenizer.TERALEAF_ONLY,
            database.partitions(),
            database.replicas(),
            database.minInSync() == 1 ? "" : " MIN_IN_SYNC " + database.minInSync());
  }

  public String createTable(TableSchema table) {
    TableOptions options = table.options();
    List<String> lines = new ArrayList<>();
    table.declaredColumns().forEach(column -> lines.add(columnDefinition(column, options)));
    TableKeys.ready(table).forEach(index -> lines.add(indexDefinition(table, index)));
    List<Integer> primary =
        table
            .primaryKey()
            .filter(IndexSchema::isUnique)
            .map(IndexSchema::columns)
            .orElse(List.of());
    if (!options.reference() && !table.shardKey().equals(primary)) {
      lines.add("SHARD KEY " + keyParts(table, SortColumn.allAscending(table.shardKey())));
    }
    if (!table.sortKey().equals(SortColumn.allAscending(primary))) {
      lines.add("SORT KEY " + keyParts(table, table.sortKey()));
    }
    lines.addAll(ConstraintText.definitions(table));
    return "CREATE %s%s%sTABLE %s (\n  %s\n) ENGINE=%s%s DEFAULT CHARSET=%s%s%s%s%s"
        .formatted(
            options.rowstore() ? "ROWSTORE " : "",
            options.reference() ? "REFERENCE " : "",
            table.isTemporary() ? "TEMPORARY " : "",
            SqlText.quoteName(table.name()),
            String.join(",\n  ", lines),
            TableKeys.numbersWithinGroups(table) ? "MyISAM" : "InnoDB",
            options.firstAutoIncrement() > 1
                ? " AUTO_INCREMENT=" + options.firstAutoIncrement()
                : "",
            options.collation().characterSet().sqlName(),
            needsName(options.collation()) ? " COLLATE=" + options.collation().sqlName() : "",
            options.writtenHints().stream().map(" "::concat).collect(Collectors.joining()),
            options.sparse() ? " COMPRESSION=SPARSE" : "",
            table.comment().isEmpty() ? "" : " COMMENT=" + SqlText.quoteString(table.comment()));
  }

  private static String indexDefinition(TableSchema table, IndexSchema index) {
    String opening =
        switch (index.kind()) {
          case PRIMARY -> "PRIMARY KEY ";
          case UNIQUE -> "UNIQUE KEY " + SqlText.quoteName(index.name()) + " ";
          case PLAIN -> "KEY " + SqlText.quoteName(index.name()) + " ";
        };
    return opening
        + keyParts(table, SortColumn.allAscending(index.columns()))
        + (index.hash() ? " USING HASH" : "")
        + (index.comment().isEmpty() ? "" : " COMMENT " + SqlText.quoteString(index.comment()))
        + (index.invisible() ? " /*!80000 INVISIBLE */" : "")
        + (index.condition() == null ? "" : " WHERE " + index.condition().text());
  }

  private static String keyParts(TableSchema table, List<SortColumn> parts) {
    return parts.stream()
        .map(part ->
            keyPart(table.columns().get(part.column())) + (part.descending() ? " DESC" : ""))
        .collect(Collectors.joining(",", "(", ")"));
  }

  private static String keyPart(ColumnSchema part) {
    String name = TableKeys.columnName(part);
    Long prefix = TableKeys.prefixLength(part);
    return name == null
        ? "(" + TableKeys.expression(part) + ")"
        : SqlText.quoteName(name) + (prefix == null ? "" : "(" + prefix + ")");
  }

  /** The default of utf8mb4 is named, because it differs between servers. */
  private static boolean needsName(Collation collation) {
    return !collation.isDefault() || collation == Collation.DEFAULT;
  }

  private static String collationClause(Collation collation) {
    return " CHARACTER SET "
        + collation.characterSet().sqlName()
        + " COLLATE "
        + collation.sqlName();
  }

  private static String collationClause(SqlType type, Collation ofTable) {
    Collation collation = type.collation();
    if (!type.isListed() && (!type.isPlainString() || collation == Collation.BINARY)) {
      return "";
    }
    if (collation != ofTable) {
      return collationClause(collation);
    }
    return collation.isDefault() ? "" : " COLLATE " + collation.sqlName();
  }

  private String columnDefinition(ColumnSchema column, TableOptions options) {
    SqlType type = column.type();
    StringBuilder text =
        new StringBuilder(SqlText.quoteName(column.name())).append(' ').append(type);
    text.append(collationClause(type, options.collation()));
    text.append(ConstraintText.generation(column));
    if (column.sparse() && !options.sparse()) {
      text.append(" SPARSE");
    }
    if (column.autoIncrement()) {
      text.append(column.nullable() ? " AUTO_INCREMENT NULL" : " NOT NULL AUTO_INCREMENT");
    } else if (!column.nullable()) {
      text.append(" NOT NULL");
    } else if (type.kind() == TypeKind.TIMESTAMP) {
      text.append(" NULL");
    }
    text.append(
        switch (column.defaultValue()) {
          case ColumnDefault.None _ ->
              column.nullable() && type.kind() != TypeKind.TEXT && !column.autoIncrement()
                  ? " DEFAULT NULL"
                  : "";
          case ColumnDefault.CurrentTimestamp _ ->
              " DEFAULT " + ConstraintText.currentTimestamp(type);
          case ColumnDefault.Computed(StoredExpression value) -> " DEFAULT (" + value.text() + ")";
          case ColumnDefault.Generated _ -> "";
          case ColumnDefault.Constant(Value value) ->
              " DEFAULT " + Literals.quote(local(value, type), type);
        });
    text.append(ConstraintText.onUpdate(column));
    text.append(column.isVisible() ? "" : " /*!80023 INVISIBLE */");
    if (!column.comment().isEmpty()) {
      text.append(" COMMENT ").append(SqlText.quoteString(column.comment()));
    }
    return text.toString();
  }

  public TextTable describe(TableSchema table, boolean full) {
    List<String> headings = full ? FULL_HEADINGS : BRIEF_HEADINGS;
    List<String> roles = TableKeys.roles(table);
    List<List<Value>> rows = new ArrayList<>();
    for (ColumnSchema column : table.declaredColumns()) {
      String role = roles.get(rows.size());
      rows.add(headings.stream().map(heading -> cell(column, role, heading)).toList());
    }
    return new TextTable(headings, rows);
  }

  private Value cell(ColumnSchema column, String keyRole, String heading) {
    SqlType type = column.type();
    return switch (heading) {
      case "Field" -> Value.of(column.name());
      case "Type" -> Value.of(type.toString());
      case "Collation" ->
          type.collation() == Collation.BINARY || type.isJson()
              ? Value.NULL
              : Value.of(type.collation().sqlName());
      case "Null" -> Value.of(column.nullable() ? "YES" : "NO");
      case "Key" -> Value.of(keyRole);
      case "Default" -> defaultCell(column);
      case "Extra" -> Value.of(ConstraintText.extra(column));
      case "Privileges" -> Value.of("select,insert,update,references");
      case "Comment" -> Value.of(column.comment());
      default -> throw new AssertionError(heading);
    };
  }

  private Value defaultCell(ColumnSchema column) {
    SqlType type = column.type();
    return switch (column.defaultValue()) {
      case ColumnDefault.None _, ColumnDefault.Generated _ -> Value.NULL;
      case ColumnDefault.Computed(StoredExpression value) -> Value.of(value.text());
      case ColumnDefault.CurrentTimestamp _ -> Value.of(ConstraintText.currentTimestamp(type));
      case ColumnDefault.Constant(Value value) ->
          Value.of(
              type.hasBinaryText()
                  ? Literals.quote(value, type)
                  : ValueText.shown(type, local(value, type)));
    };
  }

  private Value local(Value value, SqlType type) {
    return type.kind() == TypeKind.TIMESTAMP && value instanceof Value.OfLong(long micros)
        ? Value.of(Temporals.fromUtc(micros, zone))
        : value;
  }
}
