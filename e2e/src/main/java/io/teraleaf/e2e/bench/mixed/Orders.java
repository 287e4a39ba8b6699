package io.teraleaf.e2e.bench.mixed;

import io.teraleaf.e2e.bench.Findings;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;

/** Order entry and dashboards on the same tables: each alone and both at once, in turns. */
final class Orders {
  private static final int TURNS = 5;
  private static final double LEAST_SHARE = 0.4;
  private static final double MOST_P99_RATIO = 5;

  /** One kind of work, over all of its turns of one kind. */
  private static final class Tally {
    final Latencies latencies = new Latencies();
    double seconds;

    void add(Clients clients, long startNanos) throws InterruptedException, SQLException {
      latencies.addAll(clients.stop());
      seconds += (System.nanoTime() - startNanos) / 1e9;
    }

    double rate() {
      return latencies.count() / seconds;
    }
  }

  private final Findings findings;
  private final List<Clerk> clerks = new ArrayList<>();

  /** A request of theirs is one round of all queries, so that each turn has the same mix. */
  private final List<Clients.Request> analysts = new ArrayList<>();

  Orders(Bench bench, int clerkCount, int analystCount) throws SQLException {
    findings = bench.findings;
    Order.Business business = Order.Business.of(bench.seed, clerkCount, bench.rows);
    List<Ledger<long[]>> ledgers = OrderTables.load(bench, business);
    for (Ledger<long[]> ledger : ledgers) {
      clerks.add(new Clerk(bench.connect(), business, clerks.size(), ledger));
    }
    for (Connection connection : bench.connect(analystCount)) {
      analysts.add(() -> {
        for (Dashboard dashboard : Dashboard.values()) {
          dashboard.run(connection, ledgers);
        }
      });
    }
  }

  void run(Duration warmUp, Duration measure) throws InterruptedException, SQLException {
    System.err.println("Warming up");
    // The JIT compiler has a minute of work, and gets a whole core only beside one client.
    Duration tenth = warmUp.dividedBy(10);
    alone(analysts.subList(0, 1), tenth, new Tally());
    alone(clerks.subList(0, 1), tenth.multipliedBy(5), new Tally());
    alone(clerks, tenth.multipliedBy(2), new Tally());
    together(tenth.multipliedBy(2), new Tally(), new Tally());
    Tally ordersAlone = new Tally();
    Tally roundsAlone = new Tally();
    Tally orders = new Tally();
    Tally rounds = new Tally();
    Duration turn = measure.dividedBy(TURNS);
    for (int done = 0; done < TURNS; done++) {
      alone(clerks, turn, ordersAlone);
      alone(analysts, turn, roundsAlone);
      together(turn, orders, rounds);
    }
    int queries = Dashboard.values().length;
    findings.addRate(
        "Order entry beside dashboards", orders.rate(), "alone", ordersAlone.rate(), LEAST_SHARE);
    findings.addRate(
        "Dashboard queries beside order entry",
        queries * rounds.rate(),
        "alone",
        queries * roundsAlone.rate(),
        LEAST_SHARE);
    findings.addSeconds(
        "An order's p99 beside dashboards",
        orders.latencies.p99(),
        "alone",
        ordersAlone.latencies.p99(),
        OptionalDouble.of(MOST_P99_RATIO));
  }

  private static void alone(List<? extends Clients.Request> work, Duration time, Tally tally)
      throws InterruptedException, SQLException {
    long startNanos = System.nanoTime();
    Clients clients = Clients.repeating(work);
    Thread.sleep(time);
    tally.add(clients, startNanos);
  }

  /** The clerks go on until the last round of queries has ended. */
  private void together(Duration time, Tally orders, Tally rounds)
      throws InterruptedException, SQLException {
    long startNanos = System.nanoTime();
    Clients entering = Clients.repeating(clerks);
    try {
      alone(analysts, time, rounds);
    } finally {
      orders.add(entering, startNanos);
    }
  }
}
