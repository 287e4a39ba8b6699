package io.teraleaf.core.schema;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;

/**
 * A column of a table. Its name is matched without regard to case.
 *
 * @param sparse whether a rowstore gives its NULLs no room
 * @param stampedOnUpdate whether it has {@code ON UPDATE CURRENT_TIMESTAMP}
 */
public record ColumnSchema(
    String name,
    SqlType type,
    boolean nullable,
    ColumnDefault defaultValue,
    boolean autoIncrement,
    boolean sparse,
    String comment,
    boolean stampedOnUpdate) {
  public ColumnSchema(
      String name,
      SqlType type,
      boolean nullable,
      ColumnDefault defaultValue,
      boolean autoIncrement,
      boolean sparse,
      String comment) {
    this(name, type, nullable, defaultValue, autoIncrement, sparse, comment, false);
  }

  public ColumnSchema(
      String name, SqlType type, boolean nullable, ColumnDefault defaultValue, String comment) {
    this(name, type, nullable, defaultValue, false, false, comment);
  }

  public static ColumnSchema of(String name, SqlType type) {
    return new ColumnSchema(name, type, true, new ColumnDefault.None(), "");
  }

  public boolean isGenerated() {
    return defaultValue instanceof ColumnDefault.Generated;
  }

  /** For a statement that gives a generated column a value. */
  public SqlException refusalOfValue(TableSchema table) {
    return new SqlException(
        ErrorCode.VALUE_FOR_GENERATED,
        "The value specified for generated column '%s' in table '%s' is not allowed."
            .formatted(name, table.name()));
  }

  public ColumnSchema withName(String changed) {
    return new ColumnSchema(
        changed, type, nullable, defaultValue, autoIncrement, sparse, comment, stampedOnUpdate);
  }

  public ColumnSchema withType(SqlType changed) {
    return new ColumnSchema(
        name, changed, nullable, defaultValue, autoIncrement, sparse, comment, stampedOnUpdate);
  }

  public ColumnSchema withoutNulls() {
    return new ColumnSchema(
        name, type, false, defaultValue, autoIncrement, false, comment, stampedOnUpdate);
  }

  public ColumnSchema withoutAutoIncrement() {
    return new ColumnSchema(
        name, type, nullable, defaultValue, false, sparse, comment, stampedOnUpdate);
  }

  public ColumnSchema withDefault(ColumnDefault changed) {
    return new ColumnSchema(
        name, type, nullable, changed, autoIncrement, sparse, comment, stampedOnUpdate);
  }
}
