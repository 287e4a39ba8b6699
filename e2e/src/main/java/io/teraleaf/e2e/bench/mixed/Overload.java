package io.teraleaf.e2e.bench.mixed;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.trades.Trades;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;

/** A short query beside long scans, and then beside more of them than are let in. */
final class Overload {
  /** A digest of each row takes a hundred times as long as the short query's count. */
  private static final String LONG_SCAN =
      "SELECT COUNT(*) FROM trade WHERE MD5(CONCAT(id, stock_symbol)) LIKE '00%'";

  private static final Duration SHORT_INTERVAL = Duration.ofMillis(25);
  private static final double MOST_P99_SECONDS = 0.25;
  private static final int RUNNING = 4;
  private static final int QUEUED = 12;
  private static final int FLOOD = 32;
  private static final int QUEUE_FULL = 9030;

  private final Bench bench;
  private final Clients.Request shortQuery;
  private final List<Connection> scanners;
  private final String matches;

  Overload(Bench bench) throws SQLException {
    this.bench = bench;
    shortQuery = new Market(bench).topTenOn(bench.connect());
    scanners = bench.connect(FLOOD);
    matches = Long.toString(countMatches(bench));
  }

  private static long countMatches(Bench bench) {
    MessageDigest digest;
    try {
      digest = MessageDigest.getInstance("MD5");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
    long count = 0;
    for (Trades trades = new Trades(bench.seed); trades.id() < bench.rows; ) {
      trades.advance();
      String text = trades.id() + trades.symbols().get(trades.symbol());
      count += digest.digest(text.getBytes(US_ASCII))[0] == 0 ? 1 : 0;
    }
    return count;
  }

  void run(Duration warmUp, Duration measure) throws InterruptedException, SQLException {
    System.err.println("Warming up");
    Clients warming = Clients.repeating(List.of(shortQuery, () -> scan(scanners.getFirst())));
    Thread.sleep(warmUp.dividedBy(2));
    warming.stop();
    for (int scans : List.of(0, 1, RUNNING)) {
      beside(scans, measure.dividedBy(4));
    }
    flood();
  }

  private void scan(Connection connection) throws SQLException {
    String found = Sql.value(connection, LONG_SCAN);
    if (!found.equals(matches)) {
      throw new IllegalStateException(LONG_SCAN + " gave " + found + " and not " + matches);
    }
  }

  private Clients startShortQueries() {
    Clients asker = new Clients();
    asker.addPaced(shortQuery, System.nanoTime(), SHORT_INTERVAL);
    return asker;
  }

  private void beside(int scans, Duration time) throws InterruptedException, SQLException {
    Clients scanning =
        Clients.repeating(
            scanners.stream().limit(scans).<Clients.Request>map(each -> () -> scan(each)).toList());
    Clients asker = startShortQueries();
    Thread.sleep(time);
    Latencies taken = asker.stop();
    Latencies scanTimes = scanning.stop();
    if (scans == 0) {
      bench.findings.addP99(
          "The top ten, alone", taken.p99(), taken.summary(), OptionalDouble.empty());
    } else {
      report(
          "Beside long scans, %d at a time, of %s each"
              .formatted(scans, Figures.duration(scanTimes.median())),
          taken);
    }
  }

  private void report(String work, Latencies taken) {
    bench.findings.addP99(work, taken.p99(), taken.summary(), OptionalDouble.of(MOST_P99_SECONDS));
  }

  /** The limits are lowered, as it would take a thousand scans to fill the default queue. */
  private void flood() throws InterruptedException, SQLException {
    Connection observer = bench.connect();
    Sql.execute(
        observer,
        "SET GLOBAL max_heavy_queries = %d, max_queued_queries = %d".formatted(RUNNING, QUEUED));
    Clients asker = startShortQueries();
    Clients flood = new Clients();
    scanners.forEach(connection -> flood.start(() -> scanUnlessRefused(connection)));
    long mostQueued = 0;
    while (!flood.haveEnded()) {
      Thread.sleep(100);
      long queued =
          Sql.rows(observer, "SHOW PROCESSLIST").stream()
              .filter(row -> row.contains("Waiting in query queue"))
              .count();
      mostQueued = Math.max(mostQueued, queued);
    }
    report("Beside %d long scans sent at once".formatted(FLOOD), asker.stop());
    Latencies refusals = flood.stop();
    bench.findings.addOutcome(
        "Those scans, with room for %d to run and %d to wait".formatted(RUNNING, QUEUED),
        (FLOOD - refusals.count()) + " answered",
        "the process list showed up to %d waiting".formatted(mostQueued),
        "%d refused, within %s".formatted(refusals.count(), Figures.duration(refusals.longest())),
        "queue, then refuse",
        mostQueued == QUEUED
            && refusals.count() > 0
            && FLOOD - refusals.count() >= RUNNING + QUEUED);
  }

  /** Gives the time of the refusal, if there was one. */
  private Latencies scanUnlessRefused(Connection connection) throws SQLException {
    Latencies refusal = new Latencies();
    long startNanos = System.nanoTime();
    try {
      scan(connection);
    } catch (SQLException e) {
      if (e.getErrorCode() != QUEUE_FULL
          || !String.valueOf(e.getMessage()).contains("max_queued_queries")) {
        throw e;
      }
      refusal.addSince(startNanos);
    }
    return refusal;
  }
}
