package io.teraleaf.cluster.transaction;

import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Numbers one aggregator's transactions: 16 bits of its identity, and a counter that starts at
 * random so as to differ from those of its earlier lives and of any aggregator with the same bits.
 */
final class TransactionIds {
  private static final int COUNTER_BITS = 47;

  private final AtomicLong last;

  TransactionIds(UUID aggregator) {
    long start = UUID.randomUUID().getLeastSignificantBits() & ((1L << (COUNTER_BITS - 1)) - 1);
    last = new AtomicLong((tagOf(aggregator) << COUNTER_BITS) | start);
  }

  long next() {
    return last.incrementAndGet();
  }

  /** False if it certainly is another aggregator's. */
  static boolean mayBeOf(long transaction, UUID aggregator) {
    return transaction >>> COUNTER_BITS == tagOf(aggregator);
  }

  private static long tagOf(UUID aggregator) {
    return aggregator.hashCode() & 0xFFFF;
  }
}
