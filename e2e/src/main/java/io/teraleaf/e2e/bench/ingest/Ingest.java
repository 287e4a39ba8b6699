package io.teraleaf.e2e.bench.ingest;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.teraleaf.e2e.console.ProgressBar;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.trades.CsvStream;
import io.teraleaf.e2e.trades.LineWriter;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Inserts the same rows in the same statements, over one connection to either database. */
final class Ingest {
  static final int COLUMNS = 8;
  static final String DEFINITION =
      IntStream.rangeClosed(1, COLUMNS)
          .mapToObj(column -> ", c" + column + " BIGINT")
          .collect(Collectors.joining("", " (id BIGINT PRIMARY KEY", ")"));

  /** An index can be extended only over committed rows, so the stream commits along the way. */
  private static final int BULK_STATEMENTS = 5;

  private final Connection connection;
  private final long seed;
  private final long rows;

  Ingest(Connection connection, long seed, long rows) {
    this.connection = connection;
    this.seed = seed;
    this.rows = rows;
  }

  /** Ids count from 1. The other values use all 64 bits. */
  static long value(long seed, long id, int column) {
    return new SplittableRandom(seed + id * COLUMNS + column).nextLong();
  }

  static InputStream source(long seed, long rows) {
    long[] id = {0};
    LineWriter lines =
        (buffer, position) -> {
          byte[] line = (line(seed, ++id[0]) + "\n").getBytes(US_ASCII);
          System.arraycopy(line, 0, buffer, position, line.length);
          return position + line.length;
        };
    return new CsvStream(lines, rows, new ProgressBar("Loading the source", rows));
  }

  private static String line(long seed, long id) {
    StringBuilder line = new StringBuilder().append(id);
    for (int column = 1; column <= COLUMNS; column++) {
      line.append(',').append(value(seed, id, column));
    }
    return line.toString();
  }

  void create(Indexing indexing) throws SQLException {
    Sql.execute(
        connection,
        "DROP TABLE IF EXISTS " + indexing.table(),
        "CREATE TABLE " + indexing.table() + DEFINITION);
    for (int column = 1; indexing != Indexing.KEY_ONLY && column <= COLUMNS; column++) {
      Sql.execute(
          connection,
          "CREATE INDEX %s ON %s (c%d)%s"
              .formatted(
                  indexing.index(column),
                  indexing.table(),
                  column,
                  indexing == Indexing.FULL ? "" : " WHERE id <= 0"));
    }
  }

  /** {@code committed} is told the last id after each statement. */
  void insertBulk(Indexing indexing, LongConsumer committed) throws SQLException {
    for (int statement = 0; statement < BULK_STATEMENTS; statement++) {
      long last = rows * (statement + 1) / BULK_STATEMENTS;
      Sql.execute(
          connection,
          "INSERT INTO %s SELECT * FROM source WHERE id > %d AND id <= %d"
              .formatted(indexing.table(), rows * statement / BULK_STATEMENTS, last));
      committed.accept(last);
    }
  }

  /** Each is its own transaction. */
  void insertSingly(Indexing indexing, long firstId, long count, LongConsumer committed)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (long id = firstId; id < firstId + count; id++) {
        statement.executeUpdate(
            "INSERT INTO " + indexing.table() + " VALUES (" + line(seed, id) + ")");
        committed.accept(id);
      }
    }
  }

  /** Totals of all columns, and a row sought through each index. */
  List<List<String>> answers(Indexing indexing) throws SQLException {
    List<List<String>> answers = new ArrayList<>();
    StringBuilder totals = new StringBuilder("SELECT COUNT(*), SUM(id)");
    for (int column = 1; column <= COLUMNS; column++) {
      totals.append(", SUM(c").append(column).append(')');
      long sought = value(seed, rows * column / COLUMNS, column);
      answers.addAll(
          Sql.rows(
              connection,
              "SELECT * FROM %s WHERE c%d = %d ORDER BY id"
                  .formatted(indexing.table(), column, sought)));
    }
    answers.addAll(
        Sql.rows(connection, totals + " FROM " + indexing.table() + " WHERE id <= " + rows));
    return answers;
  }
}
