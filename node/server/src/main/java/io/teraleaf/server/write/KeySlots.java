package io.teraleaf.server.write;

import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.List;

/** For each value of one unique key, the row of a pool that had it last. */
final class KeySlots {
  static final int NONE = -1;

  private final IndexSchema index;
  private final List<SqlType> types;

  /** The hash of each row's key. */
  private final LongArrayList hashes = new LongArrayList();

  private Batch keys = new Batch(List.of(), 0);

  /** An open hash table of row numbers plus one, at most half full. */
  private int[] slots = new int[4];

  KeySlots(TableSchema table, IndexSchema index) {
    this.index = index;
    types = table.typesOf(index.columns());
  }

  IndexSchema index() {
    return index;
  }

  /** Takes note of the rows that have been added to the pool. */
  void follow(Batch pool) {
    int known = keys.size();
    keys = pool.select(index.columns());
    hashes.addElements(known, RowHashes.of(keys.slice(known, keys.size() - known), types));
    if (2 * keys.size() > slots.length) {
      int[] old = slots;
      slots = new int[4 * Integer.highestOneBit(keys.size())];
      for (int entry : old) {
        if (entry != 0) {
          slots[slotOf(entry - 1)] = entry;
        }
      }
    }
  }

  /** A key with a NULL repeats no other. */
  boolean hasNull(int row) {
    return keys.hasNull(row);
  }

  /** The row that was last put under the key of this one, or {@link #NONE}. */
  int get(int row) {
    return slots[slotOf(row)] - 1;
  }

  void put(int row) {
    if (!hasNull(row)) {
      slots[slotOf(row)] = row + 1;
    }
  }

  Batch keysOf(IntArrayList rows) {
    return keys.gather(rows.elements(), rows.size());
  }

  long retainedBytes() {
    return (long) Long.BYTES * hashes.elements().length + (long) Integer.BYTES * slots.length;
  }

  private int slotOf(int row) {
    long hash = hashes.getLong(row);
    int mask = slots.length - 1;
    int slot = (int) hash & mask;
    while (slots[slot] != 0
        && !(hashes.getLong(slots[slot] - 1) == hash && sameKey(slots[slot] - 1, row))) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private boolean sameKey(int left, int right) {
    for (int column = 0; column < types.size(); column++) {
      ColumnVector values = keys.column(column);
      if (RowOrder.compare(values, left, values, right, types.get(column).collation()) != 0) {
        return false;
      }
    }
    return true;
  }
}
