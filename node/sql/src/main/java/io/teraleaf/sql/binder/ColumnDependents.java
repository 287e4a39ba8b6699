package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.CheckConstraint;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.ForeignKey;
import io.teraleaf.core.schema.StoredExpression;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.session.SessionView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Refuses an ALTER TABLE that takes away, or changes, a column which something else relies on. */
final class ColumnDependents {
  private final BindingContext context;
  private final TableSchema table;
  private final TableSchema altered;
  private final List<Integer> origins;

  /** See {@link ColumnChanges#origins}. */
  ColumnDependents(
      BindingContext context, TableSchema table, TableSchema altered, List<Integer> origins) {
    this.context = context;
    this.table = table;
    this.altered = altered;
    this.origins = origins;
  }

  /** What has become of a column; nothing if it is dropped. */
  Optional<ColumnSchema> successor(String column) {
    int position = origins.indexOf(table.indexOf(column).orElseThrow());
    return position < 0 ? Optional.empty() : Optional.of(altered.columns().get(position));
  }

  boolean goesWithItsColumn(CheckConstraint check) {
    List<String> read = check.condition().columns();
    return read.size() == 1 && successor(read.getFirst()).isEmpty();
  }

  void checkExpressions(List<CheckConstraint> checks) {
    for (CheckConstraint check : checks) {
      requireNames(
          check.condition(),
          ErrorCode.COLUMN_IN_CHECK,
          column ->
              "Check constraint '%s' uses column '%s', hence column cannot be dropped or renamed."
                  .formatted(check.name(), column));
    }
    for (ColumnSchema column : altered.declaredColumns()) {
      if (column.defaultValue() instanceof ColumnDefault.Generated value) {
        requireNames(
            value.expression(),
            ErrorCode.COLUMN_IN_GENERATED,
            read -> "Column '" + read + "' has a generated column dependency.");
      } else if (column.defaultValue() instanceof ColumnDefault.Computed value) {
        requireNames(
            value.expression(),
            ErrorCode.COLUMN_IN_DEFAULT,
            read ->
                "Column '%s' of table '%s' has a default value expression dependency and cannot be dropped or renamed."
                    .formatted(read, table.name()));
      }
    }
  }

  void checkKeyExpression(StoredExpression expression) {
    requireNames(
        expression,
        ErrorCode.COLUMN_IN_KEY_EXPRESSION,
        read ->
            "Column '"
                + read
                + "' has a functional index dependency and cannot be dropped or renamed.");
  }

  private void requireNames(
      StoredExpression expression, ErrorCode code, UnaryOperator<String> message) {
    for (String column : expression.columns()) {
      if (successor(column).filter(now -> now.name().equalsIgnoreCase(column)).isEmpty()) {
        throw new SqlException(code, message.apply(column));
      }
    }
  }

  /** One of the table's own foreign keys, with the new names of its columns. */
  ForeignKey carryOver(ForeignKey key) {
    String needed = "a foreign key constraint '" + key.name() + "'";
    ForeignKey carried =
        key.withColumns(
            newNames(
                key.columns(),
                ErrorCode.COLUMN_IN_FOREIGN_KEY,
                ErrorCode.CHANGE_OF_CHILD_COLUMN,
                needed));
    return key.parent().equals(table.name())
        ? carried.withParent(key.parent(), newParentColumns(table, key))
        : carried;
  }

  void checkChildren() {
    if (table.constraints().referenced().isEmpty()) {
      return;
    }
    SessionView session = context.session();
    for (String name : session.tableNames(table.database())) {
      session
          .table(table.database(), name)
          .filter(child -> child.id() != table.id())
          .ifPresent(child ->
              child.constraints().foreignKeys().stream()
                  .filter(key -> key.parent().equals(table.name()))
                  .forEach(key -> newParentColumns(child, key)));
    }
  }

  private List<String> newParentColumns(TableSchema child, ForeignKey key) {
    return newNames(
        key.parentColumns(),
        ErrorCode.COLUMN_IS_REFERENCED,
        ErrorCode.CHANGE_OF_PARENT_COLUMN,
        "a foreign key constraint '%s' of table '%s'".formatted(key.name(), child.name()));
  }

  private List<String> newNames(
      List<String> columns, ErrorCode ifDropped, ErrorCode ifChanged, String user) {
    List<String> names = new ArrayList<>();
    for (String column : columns) {
      ColumnSchema now =
          successor(column)
              .orElseThrow(() ->
                  new SqlException(
                      ifDropped, "Cannot drop column '" + column + "': needed in " + user));
      if (mayChangeValues(column, now) && NewConstraints.areChecked(context)) {
        throw new SqlException(ifChanged, "Cannot change column '" + column + "': used in " + user);
      }
      names.add(now.name());
    }
    return List.copyOf(names);
  }

  /** A type that no longer pairs with the old one is left to the catalog, which refuses it. */
  private boolean mayChangeValues(String name, ColumnSchema now) {
    ColumnSchema old = table.columns().get(table.indexOf(name).orElseThrow());
    if (!ForeignKey.canPair(old.type(), now.type())) {
      return false;
    }
    if (now.defaultValue() instanceof ColumnDefault.Generated value
        && !(value.equals(old.defaultValue())
            && value.expression().columns().stream().noneMatch(read -> isRetyped(read)))) {
      return true;
    }
    return !Widening.keepsValues(old.type(), now.type())
        || (now.autoIncrement() && !old.autoIncrement());
  }

  private boolean isRetyped(String column) {
    ColumnSchema old = table.columns().get(table.indexOf(column).orElseThrow());
    return successor(column).filter(now -> now.type().equals(old.type())).isEmpty();
  }
}
