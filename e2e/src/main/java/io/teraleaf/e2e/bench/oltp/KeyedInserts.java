package io.teraleaf.e2e.bench.oltp;

import io.teraleaf.e2e.jdbc.Timing;
import java.sql.SQLException;
import java.sql.Statement;

/** Adds a thousand keys at a time to a large table, beside adding one. */
final class KeyedInserts {
  private static final long ROWS = 1 << 24;
  private static final int NEW_KEYS = 1000;

  private KeyedInserts() {}

  static void run(Bench bench) throws SQLException, InterruptedException {
    long rows = bench.scaled(ROWS);
    bench.execute(
        "CREATE TABLE keyed (k BIGINT NOT NULL, v INT, SHARD KEY (k), UNIQUE KEY (k) USING HASH)");
    bench.loadNumbers(
        "keyed", rows, row -> new long[] {2 * Bench.shuffled(row, rows) + 2, row % 1000});
    long[] inserted = {0, 0};
    try (Statement statement = bench.connection().createStatement()) {
      Timing<Boolean> many =
          bench.timing(
              "INSERT ... SELECT",
              () -> {
                inserted[0] += NEW_KEYS;
                return statement.executeUpdate(
                        "INSERT INTO keyed SELECT k + (SELECT MAX(k) FROM keyed), v FROM keyed LIMIT "
                            + NEW_KEYS)
                    == NEW_KEYS;
              });
      // The loaded keys are even, and the other statement's are above them all.
      Timing<Boolean> one =
          bench.timing(
              "INSERT",
              () -> {
                long key = 2 * Bench.shuffled(inserted[1]++, rows) + 1;
                return statement.executeUpdate("INSERT INTO keyed VALUES (" + key + ", 1)") == 1;
              });
      bench.measure(many, one);
      long total = rows + inserted[0] + inserted[1];
      Bench.require(
          bench.number("SELECT COUNT(*) FROM keyed") == total
              && bench.number("SELECT COUNT(DISTINCT k) FROM keyed") == total,
          "keyed has lost or repeated a key");
      bench.findings().addTime("INSERT … SELECT of 1,000 new keys", many, "one row", one, 10);
    }
  }
}
