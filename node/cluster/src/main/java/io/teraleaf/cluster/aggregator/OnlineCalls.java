package io.teraleaf.cluster.aggregator;

import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.time.Duration;
import java.util.UUID;
import java.util.function.BooleanSupplier;

/** Repeats a call that one node must take part in for as long as it is online. */
final class OnlineCalls {
  private static final Duration PAUSE = Duration.ofMillis(100);

  /** Time enough for a lost node to be declared offline, also by a new leader. */
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private OnlineCalls() {}

  static boolean isOnline(Directory directory, UUID node) {
    return directory.catalog().node(node).filter(NodeEntry::online).isPresent();
  }

  /** Tells whether the call was made. It is repeated after a lost contact or a change of roles. */
  static boolean whileOnline(
      Directory directory, UUID node, BooleanSupplier cancelled, Runnable call) {
    Duration waited = Duration.ZERO;
    while (isOnline(directory, node)) {
      try {
        call.run();
        return true;
      } catch (SqlException e) {
        if (e.code() != ErrorCode.NODE_UNAVAILABLE && e.code() != ErrorCode.NOT_PRIMARY) {
          throw e;
        }
        if (waited.compareTo(PATIENCE) >= 0) {
          throw new SqlException(ErrorCode.NODE_UNAVAILABLE, e.getMessage());
        }
      }
      if (cancelled.getAsBoolean()) {
        throw SqlException.interrupted();
      }
      // Without a lease, the catalog would never show the node as offline.
      directory.awaitLease();
      long start = System.nanoTime();
      directory.awaitNewer(directory.catalog(), PAUSE);
      waited = waited.plusNanos(System.nanoTime() - start);
    }
    return false;
  }
}
