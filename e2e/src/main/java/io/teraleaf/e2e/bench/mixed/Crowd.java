package io.teraleaf.e2e.bench.mixed;

import io.teraleaf.e2e.bench.Findings;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;

/** Many connections that each ask for the top ten once a second, while trades come in. */
final class Crowd {
  private static final Duration INTERVAL = Duration.ofSeconds(1);
  private static final int INSERTS_A_SECOND = 100;
  private static final double MOST_P99_SECONDS = 0.25;

  private final Bench bench;
  private final Market market;
  private final List<Connection> connections;

  Crowd(Bench bench, int size) throws SQLException {
    this.bench = bench;
    market = new Market(bench);
    connections = bench.connect(size);
  }

  void run(Duration warmUp, Duration measure) throws InterruptedException, SQLException {
    System.err.println("Warming up");
    Clients feed = startFeed();
    // One client leaves the JIT compiler the time that a crowd on a cold node would take from it.
    Clients first = Clients.repeating(List.of(market.topTenOn(connections.getFirst())));
    Thread.sleep(warmUp.multipliedBy(2));
    first.stop();
    ask(warmUp.dividedBy(2), INTERVAL);
    feed.stop();

    feed = startFeed();
    Latencies spread = ask(measure, INTERVAL);
    Latencies inserts = feed.stop();

    feed = startFeed();
    Latencies atOnce = ask(measure.dividedBy(2), Duration.ZERO);
    feed.stop();

    Findings findings = bench.findings;
    findings.addP99(
        connections.size() + " connections ask for the top ten, spread over each second",
        spread.p99(),
        spread.summary(),
        OptionalDouble.of(MOST_P99_SECONDS));
    findings.addP99(
        "Inserts meanwhile, %,d rows a second".formatted(INSERTS_A_SECOND * Market.ROWS_AN_INSERT),
        inserts.p99(),
        inserts.summary(),
        OptionalDouble.empty());
    findings.addP99(
        "All ask at the same instant", atOnce.p99(), atOnce.summary(), OptionalDouble.empty());
  }

  private Clients startFeed() {
    Clients feed = new Clients();
    feed.addPaced(market::insert, System.nanoTime(), INTERVAL.dividedBy(INSERTS_A_SECOND));
    return feed;
  }

  /** The connections' turns lie evenly within {@code spread}, at the start of each second. */
  private Latencies ask(Duration time, Duration spread) throws InterruptedException, SQLException {
    Clients askers = new Clients();
    long firstNanos = System.nanoTime() + INTERVAL.toNanos() / 2;
    for (int place = 0; place < connections.size(); place++) {
      long dueNanos = firstNanos + spread.toNanos() * place / connections.size();
      askers.addPaced(market.topTenOn(connections.get(place)), dueNanos, INTERVAL);
    }
    Thread.sleep(time);
    return askers.stop();
  }
}
