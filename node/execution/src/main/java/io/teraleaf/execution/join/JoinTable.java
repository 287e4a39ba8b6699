package io.teraleaf.execution.join;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a join's build side, found by their keys. Once made, many threads may probe it.
 *
 * <p>Rows of one hash form a chain. A chain's first row is found in a table of hashes or, where a
 * single integer key is dense, in an array indexed by the key.
 */
public final class JoinTable {
  static final int NONE = -1;

  private static final int MAX_ROWS = 1 << 28;

  /** An array is used while it has at most this many places for each row. */
  private static final int MAX_PLACES_PER_ROW = 8;

  private final Plan.HashJoin join;
  private final Batch rows;
  private final Batch keys;
  private final List<SqlType> keyTypes;
  private final MemoryBudget memory;

  /** Pairs of a hash and its first row plus one; zero marks a free pair. */
  private long[] slots = {};

  private int @Nullable [] firstByKey;
  private long lowestKey;

  /** The next row of each row's chain; null while no chain has two. */
  private int @Nullable [] next;

  private int[] chainLengths = {};
  private int longestChain;

  /** Set by any thread, and read once they have all ended. */
  private final boolean @Nullable [] matched;

  /** {@code memory} is charged for all but the rows and the keys themselves. */
  public JoinTable(
      Plan.HashJoin join, Batch rows, Batch keys, MemoryBudget memory, QueryContext context) {
    if (rows.size() > MAX_ROWS) {
      throw new SqlException(
          ErrorCode.MEMORY_LIMIT,
          "The smaller side of a join may have at most " + MAX_ROWS + " rows");
    }
    this.join = join;
    this.rows = rows;
    this.keys = keys;
    this.memory = memory;
    keyTypes = new ArrayList<>();
    join.keys().forEach(key -> keyTypes.add(key.build().type()));
    boolean tracksMatches = join.preserved() == Plan.Preserved.BUILD;
    memory.reserve(tracksMatches ? rows.size() : 0);
    matched = tracksMatches ? new boolean[rows.size()] : null;
    if (!hasOneIntegerKey() || !indexByKey((LongVector) keys.column(0))) {
      indexByHash(context);
    }
    memory.release((long) Integer.BYTES * chainLengths.length);
    chainLengths = new int[0];
  }

  /** Such a key's hash has no collisions. */
  boolean hasOneIntegerKey() {
    return keyTypes.size() == 1
        && keyTypes.getFirst().layout() == Layout.LONG
        && !join.keys().getFirst().nullSafe();
  }

  private boolean indexByKey(LongVector key) {
    long[] values = key.values();
    long lowest = Long.MAX_VALUE;
    long highest = Long.MIN_VALUE;
    for (int row = 0; row < key.size(); row++) {
      if (!key.isNull(row)) {
        lowest = Math.min(lowest, values[row]);
        highest = Math.max(highest, values[row]);
      }
    }
    long most = Math.min((long) MAX_PLACES_PER_ROW * key.size(), MAX_ROWS);
    if (highest < lowest || Long.compareUnsigned(highest - lowest, most) >= 0) {
      return false;
    }
    memory.reserve(Integer.BYTES * (highest - lowest + 1));
    int[] first = new int[(int) (highest - lowest + 1)];
    Arrays.fill(first, NONE);
    for (int row = key.size() - 1; row >= 0; row--) {
      if (!key.isNull(row)) {
        int place = (int) (values[row] - lowest);
        link(row, first[place]);
        first[place] = row;
      }
    }
    firstByKey = first;
    lowestKey = lowest;
    return true;
  }

  private void indexByHash(QueryContext context) {
    int pairs =
        keyTypes.isEmpty() ? 2 : 2 * Integer.highestOneBit(rows.size() + rows.size() / 2 + 1);
    memory.reserve(2L * Long.BYTES * pairs);
    slots = new long[2 * pairs];
    // Backwards, so that a chain lists its rows in their order.
    for (int end = rows.size(); end > 0; end -= Batch.TARGET_ROWS) {
      context.checkCancelled();
      int from = Math.max(0, end - Batch.TARGET_ROWS);
      Batch part = keys.slice(from, end - from);
      long[] hashes = RowHashes.of(part, keyTypes);
      int[] usable = new int[part.size()];
      markNullKeys(part, usable);
      for (int row = part.size() - 1; row >= 0; row--) {
        if (usable[row] != NONE) {
          int slot = slotOf(hashes[row]);
          link(from + row, (int) slots[slot + 1] - 1);
          slots[slot] = hashes[row];
          slots[slot + 1] = 1L + from + row;
        }
      }
    }
  }

  /** The pair that holds a hash, or else the free one where it belongs. */
  private int slotOf(long hash) {
    long[] table = slots;
    int mask = table.length - 2;
    int slot = (int) hash & mask;
    while (table[slot] != hash && table[slot + 1] != 0) {
      slot = (slot + 2) & mask;
    }
    return slot;
  }

  private void link(int row, int following) {
    if (following == NONE) {
      longestChain = Math.max(longestChain, 1);
      return;
    }
    if (next == null) {
      memory.reserve(2L * Integer.BYTES * rows.size());
      next = new int[rows.size()];
      Arrays.fill(next, NONE);
      chainLengths = new int[rows.size()];
    }
    next[row] = following;
    chainLengths[row] = chainLengths[following] + 1;
    longestChain = Math.max(longestChain, chainLengths[row] + 1);
  }

  private void markNullKeys(Batch someKeys, int[] marks) {
    for (int key = 0; key < keyTypes.size(); key++) {
      boolean[] nulls = someKeys.column(key).nulls();
      if (nulls != null && !join.keys().get(key).nullSafe()) {
        for (int row = 0; row < marks.length; row++) {
          marks[row] = nulls[row] ? NONE : marks[row];
        }
      }
    }
  }

  /** For each row of keys, the first row of the chain with its hash, or {@link #NONE}. */
  int[] firstRows(Batch probeKeys) {
    int[] first = new int[probeKeys.size()];
    int[] byKey = firstByKey;
    if (byKey != null) {
      long[] values = ((LongVector) probeKeys.column(0)).values();
      for (int row = 0; row < first.length; row++) {
        long place = values[row] - lowestKey;
        first[row] = Long.compareUnsigned(place, byKey.length) < 0 ? byKey[(int) place] : NONE;
      }
    } else {
      lookUp(RowHashes.of(probeKeys, keyTypes), first);
    }
    markNullKeys(probeKeys, first);
    return first;
  }

  private void lookUp(long[] hashes, int[] first) {
    long[] table = slots;
    int mask = table.length - 2;
    // The first pass has no branches, so its cache misses overlap.
    for (int row = 0; row < first.length; row++) {
      first[row] = (int) table[((int) hashes[row] & mask) + 1] - 1;
    }
    for (int row = 0; row < first.length; row++) {
      if (table[(int) hashes[row] & mask] != hashes[row]) {
        first[row] = (int) table[slotOf(hashes[row]) + 1] - 1;
      }
    }
  }

  int @Nullable [] next() {
    return next;
  }

  /** The most rows that one probe row can meet. */
  public int longestChain() {
    return longestChain;
  }

  /** How rows are found, for a profile. */
  public String kernel() {
    if (keyTypes.isEmpty()) {
      return "nested-loops";
    }
    return firstByKey == null ? "hash-join" : "join-by-array";
  }

  Plan.HashJoin join() {
    return join;
  }

  Batch rows() {
    return rows;
  }

  Batch keys() {
    return keys;
  }

  boolean @Nullable [] matched() {
    return matched;
  }
}
