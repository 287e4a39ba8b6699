package io.teraleaf.sql.binder;

import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table before and after an ALTER TABLE. Positions are those of the altered one.
 *
 * @param origins see {@link ColumnChanges#origins}
 */
record Succession(TableSchema table, TableSchema altered, List<Integer> origins) {
  IntStream positions() {
    return IntStream.range(0, origins.size());
  }

  ColumnSchema column(int position) {
    return altered.columns().get(position);
  }

  /** Null for a column that is added. */
  @Nullable ColumnSchema originOf(int position) {
    int origin = origins.get(position);
    return origin == ColumnChanges.ADDED ? null : table.columns().get(origin);
  }

  List<Integer> originsOf(List<Integer> positions) {
    return Lists.pick(origins, positions);
  }

  boolean becomesAutoIncrement(int position) {
    ColumnSchema old = originOf(position);
    return column(position).autoIncrement() && (old == null || !old.autoIncrement());
  }

  Plan oldRows() {
    return new Plan.Scan(table, table.allColumns(), List.of());
  }

  /** Over {@link #oldRows}, as stored. */
  Expression oldValue(int position) {
    int origin = origins.get(position);
    return new Expression.ColumnRef(origin, table.columns().get(origin).type());
  }
}
