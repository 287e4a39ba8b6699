package io.teraleaf.execution.scan;

import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import java.util.List;

/**
 * The hashes of a join's build keys. Each sets four bits of one word, so a test costs one load, and
 * about one absent key in 150 passes.
 */
final class BloomFilter {
  /** A filter of more keys would miss the cache as often as the join's own table. */
  static final int MAX_KEYS = 1 << 23;

  private static final int KEYS_PER_WORD = 4;

  private final List<SqlType> types;
  private final long[] words;

  BloomFilter(Batch keys, List<SqlType> types) {
    this.types = types;
    words = new long[wordCount(keys.size())];
    for (int from = 0; from < keys.size(); from += Batch.TARGET_ROWS) {
      Batch part = keys.slice(from, Math.min(Batch.TARGET_ROWS, keys.size() - from));
      for (long hash : RowHashes.of(part, types)) {
        words[(int) hash & (words.length - 1)] |= bits(hash);
      }
    }
  }

  static long sizeBytes(int keys) {
    return (long) Long.BYTES * wordCount(keys);
  }

  private static int wordCount(int keys) {
    return 2 * Integer.highestOneBit(Math.max(8, keys / KEYS_PER_WORD));
  }

  /** The highest bits are left alone, since the rows of a partition have those in common. */
  private static long bits(long hash) {
    return 1L << (hash >>> 24) | 1L << (hash >>> 30) | 1L << (hash >>> 36) | 1L << (hash >>> 42);
  }

  /** Lists the rows whose keys may be in the filter, and gives their number. */
  int passingRows(Batch keys, int[] rows) {
    long[] hashes = RowHashes.of(keys, types);
    int count = 0;
    for (int row = 0; row < hashes.length; row++) {
      long missing = bits(hashes[row]) & ~words[(int) hashes[row] & (words.length - 1)];
      rows[count] = row;
      count += (int) (~(missing | -missing) >>> 63);
    }
    return count;
  }
}
