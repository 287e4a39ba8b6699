package io.teraleaf.execution.aggregate;

import io.teraleaf.core.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Finds the groups of keys that come in the order in which a table first met them. Dictionaries are
 * sorted, so the partial results of threads and of leaves mostly do. Only the first key of each
 * such run is hashed, and the others are compared with the groups that follow.
 */
final class KnownOrder {
  private static final int MIN_BATCH_ROWS = 256;

  /** Looking up one key alone takes as long as hashing about this many in a batch. */
  private static final int ROWS_PER_LOOKUP = 32;

  private static final int FIRST_LOOKUPS = 4;

  /** It gives up for good after this many more batches out of order than in order. */
  private int patience = 2;

  /** Null if the keys are in another order. Some of them may then have been given groups. */
  int @Nullable [] assign(Batch rows, GroupTable table) {
    if (patience == 0
        || rows.size() < MIN_BATCH_ROWS
        || table.size() < Math.max(MIN_BATCH_ROWS, rows.size() / 2)) {
      return null;
    }
    int[] groups = new int[rows.size()];
    for (int row = 0, lookups = 0; row < groups.length; lookups++) {
      if (lookups >= FIRST_LOOKUPS + row / ROWS_PER_LOOKUP) {
        patience--;
        return null;
      }
      int group = table.assignByHash(rows.slice(row, 1))[0];
      int count = 1 + KeyMatches.countRepeated(table.keys(), group + 1, rows, row + 1);
      number(groups, row, group, count);
      row += count;
    }
    patience++;
    return groups;
  }

  private static void number(int[] groups, int row, int group, int count) {
    for (int i = 0; i < count; i++) {
      groups[row + i] = group + i;
    }
  }
}
