package io.teraleaf.execution.scan;

import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.IntegerRange;
import io.teraleaf.kernels.BitSets;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.storage.index.BloomFilter;
import java.util.List;

/** A join's build keys, in a form that tells fast whether a row's may be among them. */
sealed interface KeySet {
  /** Lists the rows whose keys may be among them, and gives their number. */
  int passingRows(Batch keys, int[] rows);

  /** A bit for each integer from {@code lowest} on. */
  record Bits(long lowest, int[] set) implements KeySet {
    static Bits of(ColumnVector keys, IntegerRange range) {
      int[] set = BitSets.create((int) range.size());
      long[] values = IntegerRange.lowHalves(keys);
      boolean[] nulls = keys.nulls();
      long lowest = range.lowest();
      for (int row = 0, size = keys.size(); row < size; row++) {
        if (nulls == null || !nulls[row]) {
          BitSets.add(set, (int) (values[row] - lowest));
        }
      }
      return new Bits(lowest, set);
    }

    @Override
    public int passingRows(Batch keys, int[] rows) {
      long[] values = IntegerRange.lowHalves(keys.column(0));
      int count = 0;
      for (int row = 0; row < keys.size(); row++) {
        rows[count] = row;
        count += BitSets.bit(set, (int) (values[row] - lowest));
      }
      return count;
    }

    /**
     * Deselects rows by their codes, of which code zero means {@code base} and each one more. All
     * this arithmetic wraps, which can only let a row through.
     */
    void keep(int[] codes, long base, Chunk chunk, Kernels kernels) {
      kernels.keepInSet(codes, chunk.rows(), (int) (base - lowest), set, chunk.selection());
    }
  }

  /** A {@link BloomFilter}. */
  final class Hashed implements KeySet {
    private final List<SqlType> types;
    private final long[] words;

    Hashed(Batch keys, List<SqlType> types) {
      this.types = types;
      words = new long[BloomFilter.wordsFor(keys.size())];
      for (int from = 0; from < keys.size(); from += Batch.TARGET_ROWS) {
        Batch part = keys.slice(from, Math.min(Batch.TARGET_ROWS, keys.size() - from));
        BloomFilter.addAll(words, RowHashes.of(part, types));
      }
    }

    @Override
    public int passingRows(Batch keys, int[] rows) {
      long[] hashes = RowHashes.of(keys, types);
      int count = 0;
      for (int row = 0; row < hashes.length; row++) {
        rows[count] = row;
        count += BloomFilter.mayHold(words, hashes[row]) ? 1 : 0;
      }
      return count;
    }
  }
}
