package io.teraleaf.cluster.membership;

import io.teraleaf.cluster.catalog.ClusterView;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.leader.LeaderCalls;
import io.teraleaf.cluster.placement.Stopping;
import io.teraleaf.core.error.SqlException;
import java.time.Duration;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/** A stopping node's wait for others to take over. It ends early if the node loses its lease. */
final class HandoverWait {
  private static final System.Logger LOG = System.getLogger(HandoverWait.class.getName());
  private static final Duration POLL = Duration.ofMillis(20);

  private final Standing standing;
  private final LeaderCalls calls;
  private final IntSupplier runningFragments;
  private final long deadlineNanos;
  private volatile boolean done;

  HandoverWait(Standing standing, LeaderCalls calls, IntSupplier runningFragments, Duration limit) {
    this.standing = standing;
    this.calls = calls;
    this.runningFragments = runningFragments;
    deadlineNanos = System.nanoTime() + limit.toNanos();
  }

  void run() {
    // On a thread of its own, as a call to a lost leader outlasts the lease.
    Thread.startVirtualThread(() -> {
      pollUntil(this::isRelieved);
      pollUntil(() -> runningFragments.getAsInt() == 0);
      done = goesOn();
      standing.announce();
    });
    pollUntil(() -> done);
    if (!done) {
      LOG.log(System.Logger.Level.WARNING, "This node stops before it has handed over");
    }
  }

  private void pollUntil(BooleanSupplier condition) {
    while (goesOn() && !condition.getAsBoolean()) {
      standing.await(POLL, () -> done);
    }
  }

  private boolean goesOn() {
    return standing.holdsLease() && System.nanoTime() - deadlineNanos < 0;
  }

  private boolean isRelieved() {
    try {
      ClusterView view = calls.view();
      UUID self = standing.self();
      if (view.catalog().node(self).map(NodeEntry::duty).orElse(null) == NodeEntry.Duty.SERVING
          || Stopping.leadsWhatOthersCould(view, self)) {
        return false;
      }
      calls.awaitAggregators();
      return true;
    } catch (SqlException _) {
      return false;
    }
  }
}
