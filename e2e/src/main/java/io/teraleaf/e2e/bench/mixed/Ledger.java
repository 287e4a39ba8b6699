package io.teraleaf.e2e.bench.mixed;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * The states that one writer's commits take some rows through. A query must show exactly one of
 * them, and none from before the last commit that was acknowledged when the query was sent.
 */
final class Ledger<T> {
  private final List<T> states = new ArrayList<>();
  private volatile int acknowledged;

  Ledger(T initial) {
    states.add(initial);
  }

  synchronized T latest() {
    return states.getLast();
  }

  void commit(T next, Clients.Request commit) throws SQLException {
    int number;
    synchronized (this) {
      number = states.size();
      states.add(next);
    }
    commit.run();
    acknowledged = number;
  }

  /** The number of the oldest state that a query may show if it is sent now. */
  int acknowledged() {
    return acknowledged;
  }

  synchronized void check(String query, int oldestAllowed, Predicate<T> isShown) {
    if (states.subList(oldestAllowed, states.size()).stream().noneMatch(isShown)) {
      throw new IllegalStateException(
          (states.stream().anyMatch(isShown)
                  ? "An acknowledged commit was missed by "
                  : "No commit left the rows that were shown by ")
              + query);
    }
  }
}
