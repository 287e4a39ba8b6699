package io.teraleaf.e2e.bench.scale;

import io.teraleaf.e2e.bench.Findings;
import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.jdbc.Timing;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.Folders;
import io.teraleaf.e2e.node.NodeCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** A node with many trades, beside one with a tenth of them. */
final class TenfoldTrades {
  private static final double MAX_ROW_TIME_RATIO = 1.2;
  private static final double MAX_SEEK_RATIO = 2;
  private static final double MAX_HEAP_RATIO = 1.25;
  private static final double MAX_RESTART_SECONDS = 10;
  private static final int MANY_KEYS = 100;
  private static final int FIRST_SEEKS = 4096;
  private static final int DUPLICATE_KEY = 1062;

  private record Sized(RestartableNode node, long rows) {
    String title() {
      return Figures.count((double) rows);
    }
  }

  private interface Seek {
    void run(Sized table, SplittableRandom random) throws SQLException;
  }

  private final RepeatedTrades trades;
  private final long seed;
  private final Duration warmUp;
  private final Duration measure;
  private final Findings findings;

  TenfoldTrades(
      RepeatedTrades trades, long seed, Duration warmUp, Duration measure, Findings findings) {
    this.trades = trades;
    this.seed = seed;
    this.warmUp = warmUp;
    this.measure = measure;
    this.findings = findings;
  }

  void run(Path files, long rows, int segmentRows)
      throws IOException, InterruptedException, SQLException {
    try (RestartableNode smaller = start(files.resolve("small"), segmentRows);
        RestartableNode larger = start(files.resolve("large"), segmentRows)) {
      Sized small = new Sized(smaller, rows / 10);
      Sized large = new Sized(larger, rows);
      Loaded few = load(small);
      Loaded many = load(large);
      findings.addRate(
          "Loading %s trades, %s on disk"
              .formatted(large.title(), Figures.bytes(Folders.sizeBytes(files.resolve("large")))),
          many.rate,
          small.title(),
          few.rate);
      addHeap("Live heap after the load", many.heapBytes, small, few.heapBytes);
      addRestart("kill -9", many.restartSeconds, small, few.restartSeconds);

      scan("Count by symbol", RepeatedTrades.COUNT_BY_SYMBOL, trades::countBySymbol, large, small);
      scan("Sum by symbol", RepeatedTrades.SHARES_BY_SYMBOL, trades::sharesBySymbol, large, small);
      scan("Filtered count", RepeatedTrades.DEAR_COUNT, trades::dearCount, large, small);
      findings.addSeconds(
          "The first " + FIRST_SEEKS + " seeks, evenly spread",
          seekEverywhere(large),
          small.title(),
          seekEverywhere(small),
          OptionalDouble.empty());
      seek("Seek by primary key", this::seekOne, large, small);
      seek("The same, " + MANY_KEYS + " keys in a statement", this::seekMany, large, small);
      seek("The same, a range of " + MANY_KEYS + " keys", this::seekRange, large, small);
      seek("Refusing a duplicate key", TenfoldTrades::insertDuplicate, large, small);

      addHeap(
          "Live heap after the queries",
          larger.process().liveHeapBytes(),
          small,
          smaller.process().liveHeapBytes());
      addRestart("SIGTERM", restart(large, false), small, restart(small, false));
    }
  }

  private static RestartableNode start(Path data, int segmentRows)
      throws IOException, InterruptedException, SQLException {
    return new RestartableNode(
        NodeCommand.of(Checkout.launcher(), data).withFlag("--segment-rows", segmentRows));
  }

  private record Loaded(double rate, long heapBytes, double restartSeconds) {}

  /** The kill comes while the log holds the whole load. */
  private Loaded load(Sized table) throws IOException, InterruptedException, SQLException {
    long started = System.nanoTime();
    trades.load(table.node.connection(), table.rows);
    double rate = table.rows * 1e9 / (System.nanoTime() - started);
    return new Loaded(rate, table.node.process().liveHeapBytes(), restart(table, true));
  }

  private double restart(Sized table, boolean kill)
      throws IOException, InterruptedException, SQLException {
    return table.node.restart(
        kill, RepeatedTrades.COUNT_BY_SYMBOL, trades.countBySymbol(table.rows));
  }

  private void addRestart(String signal, double seconds, Sized small, double smallSeconds) {
    findings.addLimitedTime(
        "From " + signal + " to the first count by symbol",
        seconds,
        small.title() + " " + Figures.duration(smallSeconds),
        MAX_RESTART_SECONDS);
  }

  private void addHeap(String work, long bytes, Sized small, long smallBytes) {
    findings.addSize(work, bytes, small.title(), smallBytes, MAX_HEAP_RATIO);
  }

  private void scan(
      String work, String query, LongFunction<List<List<String>>> answer, Sized large, Sized small)
      throws InterruptedException, SQLException {
    List<Timing<?>> timings = new ArrayList<>();
    for (Sized table : List.of(large, small)) {
      List<List<String>> expected = answer.apply(table.rows);
      timings.add(Timing.of(warmUp, () -> table.node.require(query, expected)));
    }
    Timing.measure(measure, timings);
    findings.addSeconds(
        work + ", time for each " + small.title() + " rows",
        timings.getFirst().seconds() * small.rows / large.rows,
        small.title(),
        timings.getLast().seconds(),
        OptionalDouble.of(MAX_ROW_TIME_RATIO));
  }

  private void seek(String work, Seek seek, Sized large, Sized small)
      throws InterruptedException, SQLException {
    List<Timing<?>> timings = new ArrayList<>();
    for (Sized table : List.of(large, small)) {
      SplittableRandom random = new SplittableRandom(seed);
      timings.add(Timing.of(warmUp, () -> seek.run(table, random)));
    }
    Timing.measure(measure, timings);
    findings.addTime(work, timings.getFirst(), small.title(), timings.getLast(), MAX_SEEK_RATIO);
  }

  /** A process checks each column of a segment when it first reads it. Gives the seconds. */
  private double seekEverywhere(Sized table) throws SQLException {
    long started = System.nanoTime();
    for (int seek = 0; seek < FIRST_SEEKS; seek++) {
      long id = table.rows * seek / FIRST_SEEKS + 1;
      require(table, "= " + id, id);
    }
    return (System.nanoTime() - started) / 1e9;
  }

  private void seekOne(Sized table, SplittableRandom random) throws SQLException {
    long id = random.nextLong(table.rows) + 1;
    require(table, "= " + id, id);
  }

  private void seekMany(Sized table, SplittableRandom random) throws SQLException {
    long[] ids = random.longs(MANY_KEYS, 1, table.rows + 1).sorted().distinct().toArray();
    String list = LongStream.of(ids).mapToObj(Long::toString).collect(Collectors.joining(", "));
    require(table, "IN (" + list + ") ORDER BY id", ids);
  }

  private void seekRange(Sized table, SplittableRandom random) throws SQLException {
    long first = random.nextLong(table.rows - MANY_KEYS) + 1;
    long last = first + MANY_KEYS - 1;
    require(
        table,
        "BETWEEN " + first + " AND " + last + " ORDER BY id",
        LongStream.rangeClosed(first, last).toArray());
  }

  private void require(Sized table, String condition, long... ids) throws SQLException {
    table.node.require(
        RepeatedTrades.SELECT_ROWS + " WHERE id " + condition,
        LongStream.of(ids).mapToObj(trades::row).toList());
  }

  private static void insertDuplicate(Sized table, SplittableRandom random) throws SQLException {
    String insert = "INSERT INTO trade (id) VALUES (" + (random.nextLong(table.rows) + 1) + ")";
    try {
      Sql.execute(table.node.connection(), insert);
    } catch (SQLException e) {
      if (e.getErrorCode() == DUPLICATE_KEY) {
        return;
      }
      throw e;
    }
    throw new IllegalStateException(insert + " was accepted");
  }
}
