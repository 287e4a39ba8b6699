package io.teraleaf.e2e.bench.ingest;

import io.teraleaf.e2e.bench.Findings;
import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.LongConsumer;

/** Times Teraleaf's inserts up to the moment when no work is left over from them. */
final class TeraleafIngest {
  private static final int EXTENSION_RUNS = 5;

  /** {@code insertSeconds} ends with the last insert. */
  record Times(double insertSeconds, double seconds) {}

  private interface Stream {
    void run(LongConsumer committed) throws SQLException;
  }

  private final Connection connection;
  private final Connection second;
  private final Ingest ingest;
  private final long rows;

  TeraleafIngest(Connection connection, Connection second, Ingest ingest, long rows) {
    this.connection = connection;
    this.second = second;
    this.ingest = ingest;
    this.rows = rows;
  }

  Times bulk(Indexing indexing) throws SQLException {
    ingest.create(indexing);
    return timed(indexing, "", committed -> ingest.insertBulk(indexing, committed));
  }

  /** Ends with a flush, which is where the rows get their index pieces. */
  Times singly(Indexing indexing, long firstId, long count) throws SQLException {
    return timed(
        indexing, " FLUSH", committed -> ingest.insertSingly(indexing, firstId, count, committed));
  }

  private Times timed(Indexing indexing, String optimizeMode, Stream stream) throws SQLException {
    long started = System.nanoTime();
    double insertSeconds;
    try (Extender extender = indexing == Indexing.EXTENDED ? new Extender(second) : null) {
      stream.run(extender == null ? _ -> {} : extender);
      insertSeconds = secondsSince(started);
    }
    Sql.execute(connection, "OPTIMIZE TABLE " + indexing.table() + optimizeMode);
    for (int column = 1; indexing != Indexing.KEY_ONLY && column <= Ingest.COLUMNS; column++) {
      Sql.execute(connection, "BUILD INDEX " + indexing.index(column));
    }
    Times times = new Times(insertSeconds, secondsSince(started));
    requireCoverage(indexing);
    return times;
  }

  private void requireCoverage(Indexing indexing) throws SQLException {
    long stored = Long.parseLong(Sql.value(connection, "SELECT COUNT(*) FROM " + indexing.table()));
    long indexes =
        indexing == Indexing.FULL || indexing == Indexing.EXTENDED ? 1 + Ingest.COLUMNS : 1;
    List<List<String>> found =
        Sql.rows(
            connection,
            "SELECT SUM(rows_covered), SUM(rows_pending) FROM information_schema.index_coverage WHERE table_name = "
                + Sql.quote(indexing.table()));
    if (!found.equals(List.of(List.of("" + indexes * stored, "0")))) {
      throw new IllegalStateException(
          "The indexes of " + indexing.table() + " cover and lack " + found + " rows");
    }
  }

  /** Extends one index from 95% of the loaded key-only table to all of it, and builds it anew. */
  void addExtension(Findings findings) throws SQLException {
    String table = Indexing.KEY_ONLY.table();
    double[] extensions = new double[EXTENSION_RUNS];
    double[] rebuilds = new double[EXTENSION_RUNS];
    for (int run = 0; run < EXTENSION_RUNS; run++) {
      String create = "CREATE INDEX trial ON " + table + " (c1) WHERE id <= ";
      rebuilds[run] = secondsOf(create + rows);
      Sql.execute(connection, "DROP INDEX trial ON " + table, create + (rows - rows / 20));
      extensions[run] = secondsOf("ALTER INDEX trial WHERE id <= " + rows);
      Sql.execute(connection, "DROP INDEX trial ON " + table);
    }
    findings.addShare(
        "Extending an index by 5% of the table",
        Figures.median(extensions), "rebuild", Figures.median(rebuilds), 0.1);
  }

  private double secondsOf(String statement) throws SQLException {
    long started = System.nanoTime();
    Sql.execute(connection, statement);
    return secondsSince(started);
  }

  static double secondsSince(long startedNanos) {
    return (System.nanoTime() - startedNanos) / 1e9;
  }
}
