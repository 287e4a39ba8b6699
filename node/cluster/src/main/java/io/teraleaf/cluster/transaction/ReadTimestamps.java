package io.teraleaf.cluster.transaction;

import io.teraleaf.core.time.HybridClock;
import java.util.LinkedHashSet;
import java.util.SequencedSet;

/** The timestamps at which statements are reading. */
final class ReadTimestamps {
  private final HybridClock clock;

  /** In ascending order, because each is drawn while the lock is held. */
  private final SequencedSet<Long> inUse = new LinkedHashSet<>();

  ReadTimestamps(HybridClock clock) {
    this.clock = clock;
  }

  synchronized long acquire() {
    long timestamp = clock.next();
    inUse.add(timestamp);
    return timestamp;
  }

  synchronized void release(long timestamp) {
    inUse.remove(timestamp);
  }

  /** No statement reads below this, now or later. */
  synchronized long oldest() {
    return inUse.isEmpty() ? clock.next() : inUse.getFirst();
  }
}
