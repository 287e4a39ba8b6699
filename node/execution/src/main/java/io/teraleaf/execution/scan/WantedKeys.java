package io.teraleaf.execution.scan;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.IntegerRange;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.storage.index.BloomFilter;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A join's build keys, whose {@link KeySet} is made only once a scan has enough rows to test to pay
 * for it. Safe for use by many threads.
 */
final class WantedKeys implements AutoCloseable {
  /** A set of this many keys is made at once. */
  private static final int CHEAP_KEYS = 1 << 16;

  /** A Bloom filter of more keys would miss the cache as often as the join's own table. */
  private static final int MAX_HASHED_KEYS = 1 << 23;

  /** Up to this many bits stay in the second-level cache. */
  private static final long CACHED_BITS = 1 << 24;

  private static final long MAX_CACHED_BITS_PER_KEY = 4096;
  private static final long MAX_BITS_PER_KEY = 32;
  private static final long MAX_BITS = 1 << 30;

  private final Batch keys;
  private final List<SqlType> types;
  private final @Nullable IntegerRange range;
  private final MemoryBudget memory;
  private final AtomicLong offeredRows = new AtomicLong();
  private volatile boolean settled;
  private volatile @Nullable KeySet set;

  /** With a {@code range}, for which {@link #suitBits} holds, the set is one of bits. */
  WantedKeys(Batch keys, List<SqlType> types, @Nullable IntegerRange range, QueryContext context) {
    this.keys = keys;
    this.types = types;
    this.range = range;
    memory = context.memoryFor("a join's filter");
    settled = range == null && keys.size() > MAX_HASHED_KEYS;
  }

  static boolean suitBits(IntegerRange range, int keys) {
    long cached = Math.min(CACHED_BITS, MAX_CACHED_BITS_PER_KEY * (keys + 16L));
    return range.hasAtMost(Math.clamp(MAX_BITS_PER_KEY * keys, cached, MAX_BITS));
  }

  boolean areBits() {
    return range != null;
  }

  /** A guess at the share of rows that pass. */
  double density() {
    return range == null ? 1 : (double) keys.size() / Math.max(1, range.size());
  }

  /** Tells how many rows the scan has at the most. */
  void expect(long rows) {
    if (keys.size() > CHEAP_KEYS && rows < 2L * keys.size()) {
      settled = true;
    }
  }

  /** The set with which to test these rows; null if they may as well all pass. */
  @Nullable KeySet forRows(int rows) {
    if (!settled
        && (keys.size() <= CHEAP_KEYS
            || density() < 0.125
            || offeredRows.addAndGet(rows) > keys.size() / (areBits() ? 4 : 1))) {
      make();
    }
    return set;
  }

  private synchronized void make() {
    long bytes =
        range == null
            ? (long) Long.BYTES * BloomFilter.wordsFor(keys.size())
            : range.size() / Byte.SIZE;
    if (!settled && memory.tryReserve(bytes)) {
      set = range == null ? new KeySet.Hashed(keys, types) : KeySet.Bits.of(keys.column(0), range);
    }
    settled = true;
  }

  @Override
  public void close() {
    memory.close();
  }
}
