package io.teraleaf.cluster.index;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/** Lets the indexes of a table be changed by one statement at a time. Any thread may end a turn. */
final class TableTurns {
  private static final long CANCEL_POLL_MILLIS = 50;

  private final Set<Long> taken = new HashSet<>();

  synchronized void take(TableSchema table, Patience patience) {
    long start = System.nanoTime();
    while (!taken.add(table.id())) {
      patience.context().checkCancelled();
      if (Duration.ofNanos(System.nanoTime() - start).compareTo(patience.lockWait()) >= 0) {
        throw new SqlException(
            ErrorCode.LOCK_WAIT_TIMEOUT,
            "Lock wait timeout exceeded: another index of '%s.%s' is being changed"
                .formatted(table.database(), table.name()));
      }
      try {
        wait(CANCEL_POLL_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw SqlException.interrupted();
      }
    }
  }

  synchronized boolean tryTake(TableSchema table) {
    return taken.add(table.id());
  }

  synchronized void give(TableSchema table) {
    taken.remove(table.id());
    notifyAll();
  }
}
