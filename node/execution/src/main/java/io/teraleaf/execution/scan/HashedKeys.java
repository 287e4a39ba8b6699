package io.teraleaf.execution.scan;

import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.index.BloomFilter;
import java.util.List;

/** A join's build keys as a {@link BloomFilter}. */
final class HashedKeys {
  /** A filter of more keys would miss the cache as often as the join's own table. */
  static final int MAX_KEYS = 1 << 23;

  private final List<SqlType> types;
  private final long[] words;

  HashedKeys(Batch keys, List<SqlType> types) {
    this.types = types;
    words = new long[BloomFilter.wordsFor(keys.size())];
    for (int from = 0; from < keys.size(); from += Batch.TARGET_ROWS) {
      Batch part = keys.slice(from, Math.min(Batch.TARGET_ROWS, keys.size() - from));
      BloomFilter.addAll(words, RowHashes.of(part, types));
    }
  }

  static long sizeBytes(int keys) {
    return (long) Long.BYTES * BloomFilter.wordsFor(keys);
  }

  /** Lists the rows whose keys may be among them, and gives their number. */
  int passingRows(Batch keys, int[] rows) {
    long[] hashes = RowHashes.of(keys, types);
    int count = 0;
    for (int row = 0; row < hashes.length; row++) {
      rows[count] = row;
      count += BloomFilter.mayHold(words, hashes[row]) ? 1 : 0;
    }
    return count;
  }
}
