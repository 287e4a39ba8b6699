package io.teraleaf.core.schema;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import java.util.function.Consumer;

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
    return with(draft -> draft.name = changed);
  }

  public ColumnSchema withType(SqlType changed) {
    return with(draft -> draft.type = changed);
  }

  public ColumnSchema withoutNulls() {
    return with(draft -> {
      draft.nullable = false;
      draft.sparse = false;
    });
  }

  public ColumnSchema withoutAutoIncrement() {
    return with(draft -> draft.autoIncrement = false);
  }

  public ColumnSchema withDefault(ColumnDefault changed) {
    return with(draft -> draft.defaultValue = changed);
  }

  public ColumnSchema withVisibility(Visibility changed) {
    return with(draft -> draft.visibility = changed);
  }

  public boolean isVisible() {
    return visibility == Visibility.VISIBLE;
  }

  /** Whether a user defined it, and not a key. */
  public boolean isDeclared() {
    return visibility == Visibility.VISIBLE || visibility == Visibility.INVISIBLE;
  }

  /**
   * Whether it is a key's {@code CAST(... AS type ARRAY)}, and so holds a JSON array of strings.
   */
  public boolean listsElements() {
    return visibility == Visibility.KEY_EXPRESSION && keyExpression().text().endsWith(" array)");
  }

  /** For a column that is not {@linkplain #isDeclared declared}. */
  public StoredExpression keyExpression() {
    return ((ColumnDefault.Generated) defaultValue).expression();
  }

  private ColumnSchema with(Consumer<Draft> change) {
    Draft draft = new Draft();
    change.accept(draft);
    return new ColumnSchema(
        draft.name,
        draft.type,
        draft.nullable,
        draft.defaultValue,
        draft.autoIncrement,
        draft.sparse,
        comment,
        stampedOnUpdate,
        draft.visibility);
  }

  /** The components that a copy may change. */
  private final class Draft {
    String name = name();
    SqlType type = type();
    boolean nullable = nullable();
    ColumnDefault defaultValue = defaultValue();
    boolean autoIncrement = autoIncrement();
    boolean sparse = sparse();
    Visibility visibility = visibility();
  }
}
