package io.teraleaf.e2e.bench.fanout;

import io.teraleaf.e2e.bench.Case;
import io.teraleaf.e2e.console.ProgressBar;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.trades.CsvStream;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** The top-ten count on one loaded table, with the answer that it must give. */
record TopTen(Connection connection, String database, String query, List<List<String>> answer) {
  /** Makes the case's table in the database. */
  static TopTen load(
      Connection connection, String database, Case work, SymbolLines lines, long rows)
      throws SQLException {
    String table = work.table.sqlName;
    String key = work.table.sortKey == null ? "" : ", SORT KEY (" + work.table.sortKey + ")";
    Sql.execute(
        connection,
        "USE " + database,
        "CREATE TABLE " + table + " (" + SymbolLines.COLUMNS + key + ")");

    ProgressBar progress = new ProgressBar("Loading " + database + "." + table, rows);
    Sql.loadCsv(connection, table, new CsvStream(lines, rows, progress));

    return new TopTen(
        connection, database, work.query(BigDecimal.ZERO).orElseThrow(), lines.topTen());
  }

  /** Runs it at least once, and gives the number of runs. */
  int repeat(Duration time) throws SQLException {
    if (!database.equals(Sql.value(connection, "SELECT DATABASE()"))) {
      Sql.execute(connection, "USE " + database);
    }
    long started = System.nanoTime();
    int runs = 0;
    do {
      List<List<String>> given = Sql.rows(connection, query);
      if (!given.equals(answer)) {
        throw new IllegalStateException(query + " gave " + given + " instead of " + answer);
      }
      runs++;
    } while (System.nanoTime() - started < time.toNanos());
    return runs;
  }
}
