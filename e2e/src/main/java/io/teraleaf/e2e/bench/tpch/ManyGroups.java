package io.teraleaf.e2e.bench.tpch;

import io.teraleaf.e2e.bench.DuckDbEngine;
import io.teraleaf.e2e.bench.Engine;
import io.teraleaf.e2e.bench.TeraleafEngine;
import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.jdbc.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalDouble;
import java.util.SplittableRandom;

/**
 * Groups rows by a key that has half as many values. The keys are spread over all 64 bits and come
 * in no order, so neither engine can index by them or follow runs.
 */
record ManyGroups(Bench bench, long rows, long seed) {
  private static final double TARGET = 1.5;
  private static final long SMALL_BUDGET_BYTES = 512_000_000;
  private static final int TURNS = 5;
  private static final int TURNS_WITH_SMALL_BUDGET = 3;

  /** Reads every group, and gives a few rows that depend on all of them. */
  private static final String QUERY =
      """
      SELECT n, COUNT(*), SUM(total), MAX(total), MIN(k), MAX(k)
      FROM (SELECT k, COUNT(*) AS n, SUM(v) AS total FROM facts GROUP BY k) AS by_key
      GROUP BY n ORDER BY n\
      """;

  private static final String CREATE = "CREATE TABLE facts (k BIGINT NOT NULL, v INT NOT NULL)";

  void run() throws IOException, InterruptedException, SQLException {
    Path folder = bench.folder().resolve("groups");
    try (Engine teraleaf = TeraleafEngine.open(folder.resolve("teraleaf"), bench.threads());
        Engine duckDb = DuckDbEngine.open(folder.resolve("duckdb"), bench.threads())) {
      if (!isLoaded(teraleaf.connection()) || !isLoaded(duckDb.connection())) {
        load(folder.resolve("facts.csv"), teraleaf.connection(), duckDb.connection());
      }
      measure(teraleaf.connection(), duckDb.connection());
    }
  }

  private void measure(Connection teraleaf, Connection duckDb) throws SQLException {
    List<List<String>> expected = Sql.rows(duckDb, QUERY);
    long groups = expected.stream().mapToLong(row -> Long.parseLong(row.get(1))).sum();
    double _ = seconds(teraleaf, expected);
    double[] ours = new double[TURNS];
    double[] theirs = new double[TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
      ours[turn] = seconds(teraleaf, expected);
      theirs[turn] = seconds(duckDb, expected);
    }
    String title =
        "%s rows into %s groups"
            .formatted(Figures.count((double) rows), Figures.count((double) groups));
    double theirMedian = Figures.median(theirs);
    bench
        .findings()
        .addSeconds(title, Figures.median(ours), "DuckDB", theirMedian, OptionalDouble.of(TARGET));
    printProfile(teraleaf);

    Sql.execute(teraleaf, "SET query_memory_limit = " + SMALL_BUDGET_BYTES);
    double[] limited = new double[TURNS_WITH_SMALL_BUDGET];
    for (int turn = 0; turn < limited.length; turn++) {
      limited[turn] = seconds(teraleaf, expected);
    }
    bench
        .findings()
        .addSeconds(
            "The same with a budget of " + Figures.bytes(SMALL_BUDGET_BYTES),
            Figures.median(limited),
            "DuckDB without one",
            theirMedian,
            OptionalDouble.empty());
    printProfile(teraleaf);
  }

  private void printProfile(Connection teraleaf) throws SQLException {
    if (bench.profile()) {
      System.err.println(Sql.profile(teraleaf, QUERY).indent(2));
    }
  }

  private static double seconds(Connection connection, List<List<String>> expected)
      throws SQLException {
    long started = System.nanoTime();
    List<List<String>> answer = Sql.rows(connection, QUERY);
    double seconds = (System.nanoTime() - started) / 1e9;
    if (!answer.equals(expected)) {
      throw new IllegalStateException("A run gave " + answer + ", but DuckDB gave " + expected);
    }
    return seconds;
  }

  private boolean isLoaded(Connection connection) throws SQLException {
    return Sql.rows(connection, "SHOW TABLES").contains(List.of("facts"))
        && Long.parseLong(Sql.value(connection, "SELECT COUNT(*) FROM facts")) == rows;
  }

  private void load(Path file, Connection teraleaf, Connection duckDb)
      throws IOException, SQLException {
    System.err.println("Generating and loading the rows to group");
    generate(file);
    Sql.execute(teraleaf, "DROP TABLE IF EXISTS facts", CREATE);
    try (InputStream csv = Files.newInputStream(file)) {
      Sql.loadCsv(teraleaf, "facts", csv);
    }
    Sql.execute(teraleaf, "OPTIMIZE TABLE facts FLUSH");
    Sql.execute(
        duckDb,
        "DROP TABLE IF EXISTS facts",
        CREATE,
        "COPY facts FROM %s (FORMAT csv, HEADER false, AUTO_DETECT false)"
            .formatted(Sql.quote(file)),
        "CHECKPOINT");
    Files.delete(file);
  }

  /** Every other row begins a group, and the rest join one at random. */
  private void generate(Path file) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    try (Writer out = Files.newBufferedWriter(file)) {
      for (long row = 0; row < rows; row++) {
        long group = row % 2 == 0 ? row / 2 : random.nextLong(rows / 2);
        out.write(scramble(group) + "," + random.nextInt(1_000_000) + "\n");
      }
    }
  }

  /** Different numbers give different keys. */
  private static long scramble(long number) {
    long mixed = number * 0xD6E8_FEB8_6659_FD93L;
    return (mixed ^ (mixed >>> 32)) * 0xCA5A_8263_9512_1157L;
  }
}
