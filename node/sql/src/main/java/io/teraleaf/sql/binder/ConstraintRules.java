package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.CheckConstraint;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.ForeignKey;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.describe.TableKeys;

/** MySQL's rules on how a table's foreign keys, checks and generated columns go together. */
final class ConstraintRules {
  private ConstraintRules() {}

  static void check(TableSchema table) {
    if (table.columns().stream().noneMatch(ColumnSchema::isVisible)) {
      throw new SqlException(
          ErrorCode.NO_VISIBLE_COLUMN, "A table must have at least one visible column.");
    }
    if (table.primaryKey().filter(IndexSchema::invisible).isPresent()) {
      throw KeyBinder.invisiblePrimaryKey();
    }
    if (TableKeys.primaryColumns(table).stream()
        .map(table.columns()::get)
        .anyMatch(ConstraintRules::isVirtual)) {
      throw new SqlException(
          ErrorCode.UNSUPPORTED_FOR_GENERATED,
          "'Defining a virtual generated column as primary key' is not supported for generated columns.");
    }
    for (ForeignKey key : table.constraints().foreignKeys()) {
      for (int index : table.indexesOf(key.columns())) {
        ColumnSchema column = table.columns().get(index);
        if (isVirtual(column)) {
          throw new SqlException(
              ErrorCode.VIRTUAL_IN_FOREIGN_KEY,
              "Foreign key '%s' uses virtual column '%s' which is not supported."
                  .formatted(key.name(), column.name()));
        }
        if (key.onUpdate().changesChildren() || key.onDelete() == ForeignKey.Action.SET_NULL) {
          checkChangeable(table, key, column);
        }
      }
    }
  }

  private static boolean isVirtual(ColumnSchema column) {
    return column.defaultValue() instanceof ColumnDefault.Generated value && !value.stored();
  }

  /** For a column that the key's actions assign. */
  private static void checkChangeable(TableSchema table, ForeignKey key, ColumnSchema column) {
    if (!column.nullable()
        && (key.onDelete() == ForeignKey.Action.SET_NULL
            || key.onUpdate() == ForeignKey.Action.SET_NULL)) {
      throw new SqlException(
          ErrorCode.SET_NULL_ON_NOT_NULL,
          "Column '%s' cannot be NOT NULL: needed in a foreign key constraint '%s' SET NULL"
              .formatted(column.name(), key.name()));
    }
    if (column.isGenerated()) {
      throw new SqlException(
          ErrorCode.ACTION_ON_GENERATED,
          "Cannot define foreign key '%s' with an action that changes the generated column '%s'."
              .formatted(key.name(), column.name()));
    }
    for (CheckConstraint check : table.constraints().checks()) {
      if (check.condition().reads(column.name())) {
        throw new SqlException(
            ErrorCode.CHECK_ON_CASCADED_COLUMN,
            "Column '%s' cannot be used in a check constraint '%s': needed in a foreign key constraint '%s' referential action."
                .formatted(column.name(), check.name(), key.name()));
      }
    }
  }
}
