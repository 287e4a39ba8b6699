package io.teraleaf.cluster.leader;

import io.teraleaf.cluster.consensus.Consensus;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.ReentrantLock;

/** Keeps the time at which no later term had begun yet. */
final class Confirmation {
  private final Consensus.Term term;
  private final long spanNanos;
  private final ReentrantLock confirming = new ReentrantLock();
  private volatile long confirmedNanos;

  /** Nobody can depose the only voter. */
  private volatile boolean soleVoter;

  Confirmation(Consensus.Term term, Timing timing) {
    this.term = term;
    spanNanos = timing.confirmation().toNanos();
    confirmedNanos = System.nanoTime() - spanNanos;
    soleVoter = term.voters().size() == 1;
  }

  /** Gives the age of the confirmation, which is renewed if it is too old to act on. */
  long require() {
    return soleVoter ? 0 : renewIfOlder(spanNanos);
  }

  /** Renews it early, so that nobody has to wait. */
  void refresh() {
    if (!soleVoter) {
      renewIfOlder(spanNanos / 4);
    }
  }

  private long renewIfOlder(long nanos) {
    long called = System.nanoTime();
    if (called - confirmedNanos >= nanos) {
      confirming.lock();
      try {
        if (called - confirmedNanos >= nanos) {
          long start = System.nanoTime();
          term.confirm();
          confirmedNanos = start;
        }
      } finally {
        confirming.unlock();
      }
    }
    return Math.max(0, called - confirmedNanos);
  }

  void setVoters(List<UUID> voters) {
    soleVoter = false;
    term.setVoters(voters);
    soleVoter = voters.size() == 1;
  }

  boolean isSoleVoter() {
    return soleVoter;
  }
}
