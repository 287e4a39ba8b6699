package io.teraleaf.e2e.queries;

import java.util.List;

/**
 * A table, a view, a common table expression or a query.
 *
 * @param rows a bound on its rows. If it has a column {@code id}, that tells them apart
 */
record Source(String sql, List<String> columns, long rows) {
  Source as(String otherSql) {
    return new Source(otherSql, columns, rows);
  }
}
