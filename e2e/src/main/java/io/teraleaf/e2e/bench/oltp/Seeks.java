package io.teraleaf.e2e.bench.oltp;

import io.teraleaf.e2e.jdbc.Timing;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.StringJoiner;

/** Seeks in flushed segments, beside the same in a rowstore. */
final class Seeks {
  private static final long ROWS = 1 << 24;
  private static final int MANY_KEYS = 100;

  private Seeks() {}

  static void run(Bench bench) throws SQLException, InterruptedException {
    long rows = bench.scaled(ROWS);
    String definition =
        " (id BIGINT PRIMARY KEY, code BIGINT NOT NULL, amount INT, quantity INT, KEY (code) USING HASH)";
    bench.execute(
        "CREATE TABLE in_columns" + definition, "CREATE ROWSTORE TABLE in_rows" + definition);
    for (String table : List.of("in_columns", "in_rows")) {
      bench.loadNumbers(table, rows, row -> rowOf(row, rows));
    }
    compare(bench, "Seek by primary key in flushed segments", "id", 1, rows);
    compare(bench, "The same, by a hash key on shuffled values", "code", 1, rows);
    // One seek is a small part of a round trip, which would hide a difference.
    compare(bench, "The same, " + MANY_KEYS + " keys in a statement", "code", MANY_KEYS, rows);
  }

  private static void compare(Bench bench, String title, String column, int keys, long rows)
      throws SQLException, InterruptedException {
    Timing<Boolean> columns = seeks(bench, "in_columns", column, keys, rows);
    Timing<Boolean> rowstore = seeks(bench, "in_rows", column, keys, rows);
    bench.measure(columns, rowstore);
    bench.findings().addTime(title, columns, "rowstore", rowstore, 2);
  }

  private static Timing<Boolean> seeks(
      Bench bench, String table, String column, int keys, long rows)
      throws SQLException, InterruptedException {
    SplittableRandom random = new SplittableRandom(bench.seed());
    return bench.timing(
        "A seek in " + table,
        () -> {
          Set<List<String>> expected = new HashSet<>();
          StringJoiner wanted =
              keys == 1 ? new StringJoiner("", " = ", "") : new StringJoiner(", ", " IN (", ")");
          for (int key = 0; key < keys; key++) {
            List<String> row =
                Arrays.stream(rowOf(random.nextLong(rows), rows)).mapToObj(Long::toString).toList();
            expected.add(row);
            wanted.add(row.get(column.equals("id") ? 0 : 1));
          }
          List<List<String>> found =
              bench.rows("SELECT * FROM " + table + " WHERE " + column + wanted);
          return found.size() == expected.size() && expected.containsAll(found);
        });
  }

  private static long[] rowOf(long row, long rows) {
    long code = Bench.shuffled(row, rows);
    return new long[] {row, code, code * 7919 % 1_000_003, code % 50};
  }
}
