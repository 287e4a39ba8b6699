package io.teraleaf.mysql;

import io.teraleaf.mysql.protocol.Connection;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;

/**
 * Bounds the clients that have yet to log in. Refusing newcomers would let those who stall keep all
 * others out, so the oldest gives way instead. For the accepting thread alone.
 */
final class UnfinishedLogins {
  /** Time for any honest login, so that a burst of them only waits. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private static final Duration POLL_INTERVAL = Duration.ofMillis(5);

  private record Arrival(Connection connection, long nanos) {}

  private final Deque<Arrival> arrivals = new ArrayDeque<>();
  private final int limit;

  UnfinishedLogins(int limit) {
    this.limit = limit;
  }

  /** Waits for room, at most for the grace. */
  void admit(Connection connection) {
    while (isFull()) {
      Arrival oldest = arrivals.getFirst();
      if (System.nanoTime() - oldest.nanos > GRACE.toNanos()) {
        oldest.connection.disconnect();
      } else {
        LockSupport.parkNanos(POLL_INTERVAL.toNanos());
      }
    }
    arrivals.addLast(new Arrival(connection, System.nanoTime()));
  }

  private boolean isFull() {
    arrivals.removeIf(arrival -> !arrival.connection.isLoggingIn());
    return arrivals.size() >= limit;
  }
}
