package io.teraleaf.e2e.bench.oltp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.teraleaf.e2e.bench.Findings;
import io.teraleaf.e2e.console.ProgressBar;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.jdbc.Timing;
import io.teraleaf.e2e.node.NodeProcess;
import io.teraleaf.e2e.trades.CsvStream;
import io.teraleaf.e2e.trades.LineWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/**
 * What a case works with: a fresh node with default settings, and its database {@code bench}.
 *
 * @param shrink every table has this many times fewer rows than the case calls for
 */
record Bench(
    NodeProcess node,
    Connection connection,
    Findings findings,
    Duration warmUp,
    Duration measured,
    int shrink,
    long seed) {

  /** Gives the numbers of one line of a table. */
  interface Numbers {
    long[] ofRow(long row);
  }

  long scaled(long rows) {
    return rows / shrink;
  }

  void execute(String... statements) throws SQLException {
    Sql.execute(connection, statements);
  }

  List<List<String>> rows(String query) throws SQLException {
    return Sql.rows(connection, query);
  }

  long number(String query) throws SQLException {
    return Long.parseLong(Sql.value(connection, query));
  }

  /** Loads generated rows, and leaves a columnstore's in as few runs of segments as can be. */
  void load(String table, long rows, LineWriter lines) throws SQLException {
    long loaded =
        Sql.loadCsv(
            connection,
            table,
            new CsvStream(lines, rows, new ProgressBar("Loading " + table, rows)));
    execute("OPTIMIZE TABLE " + table + " FULL");
    require(
        loaded == rows && number("SELECT COUNT(*) FROM " + table) == rows, table + " lacks rows");
  }

  void loadNumbers(String table, long rows, Numbers numbers) throws SQLException {
    long[] next = {0};
    load(
        table,
        rows,
        (buffer, position) -> {
          int end = position;
          for (long number : numbers.ofRow(next[0]++)) {
            end = writeField(buffer, end, number);
          }
          buffer[end - 1] = '\n';
          return end;
        });
  }

  /** Writes a number and a comma, and gives their end. */
  static int writeField(byte[] buffer, int position, long number) {
    byte[] digits = Long.toString(number).getBytes(US_ASCII);
    System.arraycopy(digits, 0, buffer, position, digits.length);
    buffer[position + digits.length] = ',';
    return position + digits.length + 1;
  }

  /** Warms up work that fails unless its answer is right. */
  Timing<Boolean> timing(String what, Timing.Work<Boolean> isRight)
      throws SQLException, InterruptedException {
    return new Timing<>(
        warmUp,
        () -> {
          require(isRight.run(), what + " gave a wrong answer");
          return true;
        });
  }

  void measure(Timing<?>... timings) throws SQLException, InterruptedException {
    Timing.measure(measured, List.of(timings));
  }

  /** Numbers the rows from 0 in an order that looks random; {@code rows} is a power of two. */
  static long shuffled(long row, long rows) {
    int half = Long.numberOfTrailingZeros(rows) / 2;
    long mixed = row;
    for (int round = 0; round < 3; round++) {
      mixed = (mixed * 0x9E37_79B9_7F4A_7C15L + 1) & (rows - 1);
      mixed ^= mixed >>> half;
    }
    return mixed;
  }

  static void require(boolean holds, String problem) {
    if (!holds) {
      throw new IllegalStateException(problem);
    }
  }
}
