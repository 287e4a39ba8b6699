package io.teraleaf.server.session;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.mysql.handler.ColumnKeys;
import java.util.OptionalInt;

/** Works out what the definition of a result's column says about its table's keys. */
final class KeyFlags {
  private KeyFlags() {}

  static ColumnKeys of(TableSchema table, String columnName) {
    OptionalInt found = table.indexOf(columnName);
    if (found.isEmpty()) {
      return ColumnKeys.NONE;
    }
    int column = found.getAsInt();
    boolean primary = false;
    boolean unique = false;
    boolean leading = false;
    for (IndexSchema index : table.indexes()) {
      if (index.kind() == IndexSchema.Kind.PRIMARY) {
        primary = index.columns().contains(column);
      } else if (index.columns().getFirst() == column) {
        boolean alone = index.isUnique() && index.columns().size() == 1;
        unique |= alone;
        leading |= !alone;
      }
    }
    return new ColumnKeys(primary, unique, leading, table.columns().get(column).autoIncrement());
  }
}
