package io.teraleaf.sql.describe;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.CheckConstraint;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.ForeignKey;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.text.SqlText;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes constraints, and the attributes of columns that compute values, as MySQL does. */
public final class ConstraintText {
  private ConstraintText() {}

  /** The last lines of SHOW CREATE TABLE. */
  static List<String> definitions(TableSchema table) {
    return Stream.concat(
            table.constraints().readyForeignKeys().stream().map(ConstraintText::of),
            table.constraints().checks().stream().map(ConstraintText::of))
        .toList();
  }

  /** Error 1452. */
  public static SqlException lacksParent(TableSchema child, ForeignKey key) {
    return failure(ErrorCode.NO_REFERENCED_ROW, "add or update a child", child, key);
  }

  /** Error 1451. */
  public static SqlException isReferenced(TableSchema child, ForeignKey key) {
    return failure(ErrorCode.ROW_IS_REFERENCED, "delete or update a parent", child, key);
  }

  private static SqlException failure(
      ErrorCode code, String change, TableSchema child, ForeignKey key) {
    return new SqlException(
        code,
        "Cannot %s row: a foreign key constraint fails (%s.%s, %s)"
            .formatted(
                change,
                SqlText.quoteName(child.database()),
                SqlText.quoteName(child.name()),
                of(key)));
  }

  private static String of(ForeignKey key) {
    return "CONSTRAINT %s FOREIGN KEY %s REFERENCES %s %s%s%s"
        .formatted(
            SqlText.quoteName(key.name()),
            names(key.columns()),
            SqlText.quoteName(key.parent()),
            names(key.parentColumns()),
            action("DELETE", key.onDelete()),
            action("UPDATE", key.onUpdate()));
  }

  private static String of(CheckConstraint check) {
    return "CONSTRAINT %s CHECK (%s)%s"
        .formatted(
            SqlText.quoteName(check.name()),
            check.condition().text(),
            check.enforced() ? "" : " /*!80016 NOT ENFORCED */");
  }

  /** What follows the type of a generated column; nothing for any other. */
  static String generation(ColumnSchema column) {
    return column.defaultValue() instanceof ColumnDefault.Generated generated
        ? " GENERATED ALWAYS AS (%s) %s"
            .formatted(generated.expression().text(), storage(generated))
        : "";
  }

  /** The column Extra of DESCRIBE. */
  public static String extra(ColumnSchema column) {
    String origin =
        switch (column.defaultValue()) {
          case ColumnDefault.None _, ColumnDefault.Constant _ ->
              column.autoIncrement() ? "auto_increment" : "";
          case ColumnDefault.CurrentTimestamp _, ColumnDefault.Computed _ -> "DEFAULT_GENERATED";
          case ColumnDefault.Generated generated -> storage(generated) + " GENERATED";
        };
    String stamp = column.stampedOnUpdate() ? " on update " + currentTimestamp(column.type()) : "";
    return (origin + stamp + (column.isVisible() ? "" : " INVISIBLE")).strip();
  }

  static String onUpdate(ColumnSchema column) {
    return column.stampedOnUpdate() ? " ON UPDATE " + currentTimestamp(column.type()) : "";
  }

  static String currentTimestamp(SqlType type) {
    return "CURRENT_TIMESTAMP" + (type.scale() == 0 ? "" : "(" + type.scale() + ")");
  }

  private static String storage(ColumnDefault.Generated generated) {
    return generated.stored() ? "STORED" : "VIRTUAL";
  }

  private static String action(String event, ForeignKey.Action action) {
    return action == ForeignKey.Action.NO_ACTION ? "" : " ON " + event + " " + action.sql();
  }

  private static String names(List<String> columns) {
    return columns.stream().map(SqlText::quoteName).collect(Collectors.joining(", ", "(", ")"));
  }
}
