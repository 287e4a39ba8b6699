package io.teraleaf.e2e.bench.oltp;

import java.io.IOException;
import java.sql.SQLException;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Measures, by the node's live heap, what the same rows take with and without SPARSE. */
final class SparseRows {
  private static final long ROWS = 1 << 20;
  private static final int COLUMNS = 100;
  private static final int ONE_VALUE_IN = 5;

  private SparseRows() {}

  static void run(Bench bench) throws SQLException, IOException, InterruptedException {
    // The first load leaves classes and caches behind, which are not the table's.
    bytesOf(bench, "warm_up", "COMPRESSION = SPARSE", bench.scaled(ROWS) / 8);
    long plain = bytesOf(bench, "plain", "", bench.scaled(ROWS));
    long sparse = bytesOf(bench, "packed", "COMPRESSION = SPARSE", bench.scaled(ROWS));
    String totals =
        IntStream.range(0, COLUMNS)
            .mapToObj(column -> "COUNT(c" + column + "), SUM(c" + column + ")")
            .collect(Collectors.joining(", ", "SELECT ", " FROM "));
    Bench.require(
        bench.rows(totals + "plain").equals(bench.rows(totals + "packed")), "The tables differ");
    bench
        .findings()
        .addSize("SPARSE rowstore of 100 columns, 80% NULL", sparse, "plain", plain, 0.4);
  }

  private static long bytesOf(Bench bench, String table, String options, long rows)
      throws SQLException, IOException, InterruptedException {
    long before = bench.node().liveHeapBytes();
    bench.execute(
        IntStream.range(0, COLUMNS)
            .mapToObj(column -> "c" + column + " INT")
            .collect(
                Collectors.joining(", ", "CREATE ROWSTORE TABLE " + table + " (", ") " + options)));
    SplittableRandom random = new SplittableRandom(bench.seed());
    bench.load(
        table,
        rows,
        (buffer, position) -> {
          int end = position;
          for (int column = 0; column < COLUMNS; column++) {
            if (random.nextInt(ONE_VALUE_IN) == 0) {
              end = Bench.writeField(buffer, end, random.nextInt(1_000_000));
            } else {
              buffer[end++] = '\\';
              buffer[end++] = 'N';
              buffer[end++] = ',';
            }
          }
          buffer[end - 1] = '\n';
          return end;
        });
    return bench.node().liveHeapBytes() - before;
  }
}
