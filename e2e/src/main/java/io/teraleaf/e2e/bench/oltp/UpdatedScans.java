package io.teraleaf.e2e.bench.oltp;

import io.teraleaf.e2e.bench.Case;
import io.teraleaf.e2e.bench.Table;
import io.teraleaf.e2e.jdbc.Timing;
import io.teraleaf.e2e.trades.LineWriter;
import io.teraleaf.e2e.trades.Trades;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Optional;

/**
 * Runs the scan benchmark's queries on tables with 1% of their rows updated, and on clean twins.
 */
final class UpdatedScans {
  private static final long ROWS = 100_000_000;

  /** Picks one id in a hundred, scattered over the whole table. */
  private static final String ONE_PERCENT = "id * 2654435761 % 1000003 < 10000";

  private UpdatedScans() {}

  static void run(Bench bench) throws SQLException, InterruptedException {
    long rows = bench.scaled(ROWS);
    BigDecimal medianPrice = Trades.medianPrice(bench.seed(), rows);
    for (Table table : Table.values()) {
      String updated = table.sqlName + "_updated";
      load(bench, table, table.sqlName, rows);
      load(bench, table, updated, rows);
      // No query reads the id, so both tables must give the same answers.
      bench.execute("UPDATE " + updated + " SET id = -id WHERE " + ONE_PERCENT);
      long changed = bench.number("SELECT COUNT(*) FROM " + updated + " WHERE id < 0");
      Bench.require(Math.abs(changed - rows / 100) < rows / 1000, changed + " rows were updated");
      for (Case work : Case.values()) {
        Optional<String> query = work.table == table ? work.query(medianPrice) : Optional.empty();
        if (query.isPresent()) {
          compare(
              bench,
              work,
              query.get(),
              query.get().replace("FROM " + table.sqlName, "FROM " + updated));
        }
      }
      bench.execute("DROP TABLE " + table.sqlName + ", " + updated);
    }
  }

  private static void load(Bench bench, Table table, String name, long rows) throws SQLException {
    String key = table.sortKey == null ? "" : ", SORT KEY (" + table.sortKey + ")";
    LineWriter lines = table.lines(bench.seed());
    if (table == Table.ORDERS) {
      bench.execute("CREATE TABLE " + name + " (id BIGINT, " + table.columns + key + ")");
      long[] id = {0};
      bench.load(
          name,
          rows,
          (buffer, position) -> lines.write(buffer, Bench.writeField(buffer, position, ++id[0])));
    } else {
      bench.execute("CREATE TABLE " + name + " (" + table.columns + key + ")");
      bench.load(name, rows, lines);
    }
  }

  private static void compare(Bench bench, Case work, String onClean, String onUpdated)
      throws SQLException, InterruptedException {
    var clean = new Timing<>(bench.warmUp(), () -> bench.rows(onClean));
    var updated = new Timing<>(bench.warmUp(), () -> bench.rows(onUpdated));
    Bench.require(clean.answer().equals(updated.answer()), "Answers differ for " + onUpdated);
    bench.measure(updated, clean);
    bench.findings().addTime("1% updated: " + work.title, updated, "clean", clean, 1.5);
  }
}
