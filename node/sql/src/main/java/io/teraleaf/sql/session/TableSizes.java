package io.teraleaf.sql.session;

import io.teraleaf.core.schema.TableSchema;
import java.util.HashMap;
import java.util.Map;

/** The sizes of tables by which a statement's joins were planned. Only its binder adds to them. */
public final class TableSizes {
  /** Below this, any order of joins is quick. */
  private static final long LEAST_ROWS = 1000;

  private static final int TOLERATED_FACTOR = 4;

  private record Size(TableSchema table, long rows) {}

  private final Map<String, Size> sizes = new HashMap<>();

  /** The same number each time that it is asked about a table. */
  public long rows(TableSchema table, SessionView session) {
    return sizes.computeIfAbsent(
            table.database() + '\0' + table.name(), _ -> new Size(table, rowsNow(table, session)))
        .rows;
  }

  /** Whether no table has since grown or shrunk enough to call for another plan. */
  public boolean stillHold(SessionView session) {
    for (Size size : sizes.values()) {
      long now = rowsNow(size.table, session);
      if (Math.max(now, size.rows) / TOLERATED_FACTOR >= Math.min(now, size.rows)) {
        return false;
      }
    }
    return true;
  }

  private static long rowsNow(TableSchema table, SessionView session) {
    return Math.max(LEAST_ROWS, session.approximateRows(table));
  }
}
