package io.teraleaf.execution.join;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the build rows that have given keys. Rows with equal keys form a chain, in their order.
 * Once made, many threads may use it.
 */
abstract sealed class KeyIndex permits DenseIndex, HashIndex {
  static final int NONE = -1;

  /** Ends a chain, since row zero follows no other. */
  static final int END = 0;

  final KeyCodes codes;
  final MemoryBudget memory;
  final int rows;
  private int @Nullable [] next;

  KeyIndex(KeyCodes codes, int rows, MemoryBudget memory) {
    this.codes = codes;
    this.rows = rows;
    this.memory = memory;
  }

  /** Without keys, all rows form one chain. */
  static KeyIndex of(
      Batch keys,
      List<Plan.JoinKey> definitions,
      int threads,
      MemoryBudget memory,
      QueryContext context) {
    int bits = HashIndex.codeBits(keys.size());
    PackedKeys packed = PackedKeys.of(keys, definitions, bits);
    if (packed != null && DenseIndex.suits(packed.limit(), keys.size())) {
      return new DenseIndex(keys, packed, memory, context);
    }
    KeyCodes codes = packed == null ? new KeyCodes.Hashed(definitions, bits) : packed;
    return new HashIndex(keys, codes, threads, memory, context);
  }

  /** Gives each row the first of its chain, or {@link #NONE}. Both arrays have room for all. */
  abstract void find(Batch keys, long[] scratch, int[] first);

  /** Its name in a profile. */
  abstract String kernel();

  /** The row after each in its chain; null if no chain has two. */
  final int @Nullable [] next() {
    return next;
  }

  /** As {@link #next}, for a builder that has met a key twice. */
  final synchronized int[] links() {
    if (next == null) {
      memory.reserve((long) Integer.BYTES * rows);
      next = new int[rows];
    }
    return next;
  }

  /** Whether some key has more than 256 rows. */
  final boolean hasLongChain() {
    int[] following = next;
    if (following == null || rows <= 1 << Byte.SIZE) {
      return false;
    }
    byte[] rowsAfter = new byte[rows];
    for (int row = rows - 1; row >= 0; row--) {
      if (following[row] != END) {
        rowsAfter[row] = (byte) (rowsAfter[following[row]] + 1);
        if (rowsAfter[row] == 0) {
          return true;
        }
      }
    }
    return false;
  }
}
