package io.teraleaf.storage.state;

import java.util.Arrays;

/** The last commits of a partition, for a coordinator whose answer was lost. */
final class RecentCommits {
  private static final int CAPACITY = 4096;

  /** A ring of transaction ids, each followed by its timestamp. It grows as it fills. */
  private long[] ring = new long[16];

  private long count;
  private long completeAbove;

  void add(long transactionId, long timestamp) {
    int slot = 2 * (int) (count++ % CAPACITY);
    if (slot == ring.length) {
      ring = Arrays.copyOf(ring, 2 * ring.length);
    }
    noteForgotten(ring[slot + 1]);
    ring[slot] = transactionId;
    ring[slot + 1] = timestamp;
  }

  /** Some commits up to this timestamp are not listed. */
  void noteForgotten(long timestamp) {
    completeAbove = Math.max(completeAbove, timestamp);
  }

  /** Of a transaction that has ended, and could only commit above {@code floor}. */
  Outcome outcomeOf(long transactionId, long floor) {
    for (int slot = 0; slot < 2 * Math.min(count, CAPACITY); slot += 2) {
      if (ring[slot] == transactionId) {
        return new Outcome.Committed(ring[slot + 1]);
      }
    }
    return floor >= completeAbove ? new Outcome.RolledBack() : new Outcome.Unknown();
  }
}
