package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.core.time.HybridClock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The timestamps at which transactions are reading. Readers share no lock. */
final class ReadTimestamps {
  private final HybridClock clock;
  private final Directory directory;

  /** By transaction: a bound that is at most its timestamp. */
  private final Map<Long, Long> inUse = new ConcurrentHashMap<>();

  ReadTimestamps(HybridClock clock, Directory directory) {
    this.clock = clock;
    this.directory = directory;
  }

  /** The timestamp is drawn after the bound is listed, so it is above any oldest that missed it. */
  long acquire(long transaction) {
    inUse.put(transaction, clock.latest());
    try {
      return directory.oracle().snapshot();
    } catch (RuntimeException e) {
      release(transaction);
      throw e;
    }
  }

  void release(long transaction) {
    inUse.remove(transaction);
  }

  /** No statement of this aggregator reads below this, now or later. */
  long oldest() {
    long oldest = clock.next();
    for (long bound : inUse.values()) {
      oldest = Math.min(oldest, bound);
    }
    return oldest;
  }
}
