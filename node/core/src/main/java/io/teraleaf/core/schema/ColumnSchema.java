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
    boolean stampedOnUpdate,
    Visibility visibility) {

  /** Stored by position. */
  public enum Visibility {
    VISIBLE,
    /** Left out of {@code *}, and of a write that names no columns. */
    INVISIBLE,
    /** Holds an expression for a unique key. Such columns come last, and no listing shows them. */
    KEY_EXPRESSION,
    /** Likewise holds the start of the one column that it reads, as long as its own type. */
    KEY_PREFIX
  }

  public ColumnSchema(
      String name,
      SqlType type,
      boolean nullable,
      ColumnDefault defaultValue,
      boolean autoIncrement,
      boolean sparse,
      String comment) {
    this(
        name,
        type,
        nullable,
        defaultValue,
        autoIncrement,
        sparse,
        comment,
        false,
        Visibility.VISIBLE);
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
        changed,
        type,
        nullable,
        defaultValue,
        autoIncrement,
        sparse,
        comment,
        stampedOnUpdate,
        visibility);
  }

  public ColumnSchema withType(SqlType changed) {
    return new ColumnSchema(
        name,
        changed,
        nullable,
        defaultValue,
        autoIncrement,
        sparse,
        comment,
        stampedOnUpdate,
        visibility);
  }

  public ColumnSchema withoutNulls() {
    return new ColumnSchema(
        name,
        type,
        false,
        defaultValue,
        autoIncrement,
        false,
        comment,
        stampedOnUpdate,
        visibility);
  }

  public ColumnSchema withoutAutoIncrement() {
    return new ColumnSchema(
        name, type, nullable, defaultValue, false, sparse, comment, stampedOnUpdate, visibility);
  }

  public ColumnSchema withDefault(ColumnDefault changed) {
    return new ColumnSchema(
        name, type, nullable, changed, autoIncrement, sparse, comment, stampedOnUpdate, visibility);
  }

  public ColumnSchema withVisibility(Visibility changed) {
    return new ColumnSchema(
        name,
        type,
        nullable,
        defaultValue,
        autoIncrement,
        sparse,
        comment,
        stampedOnUpdate,
        changed);
  }

  public boolean isVisible() {
    return visibility == Visibility.VISIBLE;
  }

  /** Whether a user defined it, and not a key. */
  public boolean isDeclared() {
    return visibility == Visibility.VISIBLE || visibility == Visibility.INVISIBLE;
  }

  /** For a column that is not {@linkplain #isDeclared declared}. */
  public StoredExpression keyExpression() {
    return ((ColumnDefault.Generated) defaultValue).expression();
  }
}
