package io.teraleaf.execution.interpreter;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import java.util.List;

/** The candidates of an IN, hashed under their collation. Immutable. */
final class ValueSet {
  /** Beyond the values: a hash each, and up to four slots. */
  private static final int BYTES_PER_VALUE = Long.BYTES + 4 * Integer.BYTES;

  private final ColumnVector members;
  private final SqlType type;
  private final long[] hashes;

  /** Open addressing; a slot holds a row of {@code members} plus one, or zero. */
  private final int[] slots;

  private final boolean hasNull;

  ValueSet(ColumnVector members, SqlType type, MemoryBudget memory) {
    memory.reserve((long) BYTES_PER_VALUE * members.size());
    this.members = members;
    this.type = type;
    hashes = hashesOf(members, type);
    // Short lists get a sparse table, in which most probes end at once.
    slots = new int[Integer.highestOneBit(Math.max(members.size(), 64)) * 4];
    boolean anyNull = false;
    for (int row = 0; row < members.size(); row++) {
      if (members.isNull(row)) {
        anyNull = true;
      } else {
        slots[slotOf(members, row, hashes[row])] = row + 1;
      }
    }
    hasNull = anyNull;
  }

  /** 1 for a member; for anything else NULL if a NULL takes part, and otherwise 0. */
  LongVector contains(ColumnVector values) {
    long[] found = new long[values.size()];
    if (members.size() == 0) {
      return LongVector.of(found);
    }
    long[] valueHashes = hashesOf(values, type);
    for (int row = 0; row < found.length; row++) {
      found[row] = !values.isNull(row) && slots[slotOf(values, row, valueHashes[row])] != 0 ? 1 : 0;
    }
    if (!hasNull) {
      return new LongVector(found, values.nulls(), found.length);
    }
    boolean[] unknown = new boolean[found.length];
    for (int row = 0; row < found.length; row++) {
      unknown[row] = found[row] == 0;
    }
    return new LongVector(found, unknown, found.length);
  }

  private static long[] hashesOf(ColumnVector values, SqlType type) {
    return RowHashes.of(Batch.of(values), List.of(type));
  }

  /** The slot of the equal member, or the empty one where it would go. */
  private int slotOf(ColumnVector values, int row, long hash) {
    for (int slot = (int) hash & (slots.length - 1); ; slot = (slot + 1) & (slots.length - 1)) {
      int member = slots[slot] - 1;
      if (member < 0
          || (hashes[member] == hash
              && RowOrder.compare(members, member, values, row, type.collation()) == 0)) {
        return slot;
      }
    }
  }
}
