package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.core.error.SqlException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The pauses between the tries of one piece of work. For one thread. */
final class OutageWait {
  /** For each outage: longer than a failover takes, also from a frozen leaf under a new leader. */
  private static final long LIMIT_NANOS = TimeUnit.SECONDS.toNanos(15);

  private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
  private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long CANCEL_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final Routes routes;
  private final BooleanSupplier cancelled;
  private @Nullable Outage last;
  private long deadlineNanos;
  private long pauseNanos;

  OutageWait(Routes routes, BooleanSupplier cancelled) {
    this.routes = routes;
    this.cancelled = cancelled;
  }

  /** Waits until another try is worth making, or tells that none is. */
  boolean awaitNextTry(Outage outage) {
    Catalog catalog = routes.catalog();
    if (last == null || last.isOver(catalog)) {
      deadlineNanos = System.nanoTime() + LIMIT_NANOS;
      pauseNanos = FIRST_PAUSE_NANOS;
    }
    last = outage;
    boolean onlyMoveHelps = outage.kind() == Outage.Kind.DAMAGED;
    long nextTryNanos = onlyMoveHelps ? deadlineNanos : System.nanoTime() + pauseNanos;
    pauseNanos = Math.min(2 * pauseNanos, LONGEST_PAUSE_NANOS);
    while (!outage.isOver(catalog)) {
      long now = System.nanoTime();
      if (outage.isHopeless(catalog) || now - deadlineNanos >= 0 || routes.isClosed()) {
        return false;
      }
      if (cancelled.getAsBoolean()) {
        throw SqlException.interrupted();
      }
      if (now - nextTryNanos >= 0) {
        break;
      }
      Duration limit = Duration.ofNanos(Math.min(nextTryNanos - now, CANCEL_POLL_NANOS));
      catalog = routes.awaitNewer(catalog, limit);
    }
    return true;
  }
}
