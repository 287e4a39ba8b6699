package io.teraleaf.storage.index;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys that equal some values in their first columns and, if there is a bound, lie within the
 * bounds in the next. Values have the layout and scale of their columns and are compared by their
 * collations. None is NULL, and a NULL in a constrained column is never in range.
 */
public record KeyRange(List<Value> equal, @Nullable Bound low, @Nullable Bound high) {
  public record Bound(Value value, boolean inclusive) {}

  public static KeyRange point(List<Value> key) {
    return new KeyRange(key, null, null);
  }

  boolean isBounded() {
    return low != null || high != null;
  }

  /** -1 for NULL and for a value below the bounds, 0 for one within them and 1 for one above. */
  int sideOf(Value value, SqlType type) {
    if (value.isNull()
        || (low != null
            && KeyComparison.compare(value, low.value(), type) < (low.inclusive() ? 0 : 1))) {
      return -1;
    }
    return high != null
            && KeyComparison.compare(value, high.value(), type) > (high.inclusive() ? 0 : -1)
        ? 1
        : 0;
  }

  /** Whether a row with all of the table's columns is in range; {@code key} lists the key's. */
  public boolean contains(TableSchema table, List<Integer> key, Batch rows, int row) {
    for (int part = 0; part < equal.size(); part++) {
      int column = key.get(part);
      if (compare(table, column, rows.column(column).get(row), equal.get(part)) != 0) {
        return false;
      }
    }
    if (low == null && high == null) {
      return true;
    }
    int column = key.get(equal.size());
    Value value = rows.column(column).get(row);
    return !value.isNull()
        && (low == null || compare(table, column, value, low.value()) > (low.inclusive() ? -1 : 0))
        && (high == null
            || compare(table, column, value, high.value()) < (high.inclusive() ? 1 : 0));
  }

  private static int compare(TableSchema table, int column, Value left, Value right) {
    return Value.compare(left, right, table.columns().get(column).type().collation());
  }
}
