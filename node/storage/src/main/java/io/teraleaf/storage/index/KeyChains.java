package io.teraleaf.storage.index;

import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import java.util.Arrays;
import java.util.List;

/**
 * A hash table over growing rows. It has one slot for each distinct key, which leads to the key's
 * newest row and from there back to its oldest, so many versions of one key slow no other key.
 */
final class KeyChains {
  static final int NONE = -1;

  /** A slot is some bits of the hash, above a position plus one. */
  private static final int POSITION_MASK = (1 << 21) - 1;

  private final List<SqlType> types;
  private Batch keys = new Batch(List.of(), 0);
  private int[] slots = {};
  private int[] earlier = {};
  private int distinct;

  KeyChains(List<SqlType> types) {
    this.types = types;
  }

  int size() {
    return keys.size();
  }

  /** For each row, the one before it with the same key. Entries never change once they are set. */
  int[] earlier() {
    return earlier;
  }

  /** Takes in the rows that a longer view of the key's columns has added. */
  void extend(Batch longer) {
    int from = size();
    if (longer.size() >= POSITION_MASK) {
      throw new IllegalArgumentException(longer.size() + " rows are too many for one index");
    }
    if (longer.size() > earlier.length) {
      earlier = Arrays.copyOf(earlier, Math.max(longer.size(), from + from / 2));
    }
    int mostKeys = distinct + longer.size() - from;
    if (mostKeys + mostKeys / 2 >= slots.length) {
      rehash(Math.max(mostKeys + mostKeys / 2 + 16, 2 * slots.length));
    }
    long[] hashes = RowHashes.of(longer.slice(from, longer.size() - from), types);
    keys = longer;
    for (int i = 0; i < hashes.length; i++) {
      int row = from + i;
      if (!longer.hasNull(row)) {
        int slot = slotOf(hashes[i], longer, row);
        earlier[row] = (slots[slot] & POSITION_MASK) - 1;
        distinct += slots[slot] == 0 ? 1 : 0;
        slots[slot] = tag(hashes[i]) | (row + 1);
      }
    }
  }

  /** The newest row with a key, or {@link #NONE}. */
  int newest(long hash, Batch sought, int row) {
    return (slots[slotOf(hash, sought, row)] & POSITION_MASK) - 1;
  }

  int newest(List<Value> key) {
    long hash = RowHashes.ofRow(key, types);
    for (int slot = BloomFilter.slot(hash, slots.length); slots[slot] != 0; slot = after(slot)) {
      int position = (slots[slot] & POSITION_MASK) - 1;
      if ((slots[slot] & ~POSITION_MASK) == tag(hash) && equals(position, key)) {
        return position;
      }
    }
    return NONE;
  }

  private boolean equals(int position, List<Value> key) {
    for (int part = 0; part < key.size(); part++) {
      if (KeyComparison.compare(keys.column(part).get(position), key.get(part), types.get(part))
          != 0) {
        return false;
      }
    }
    return true;
  }

  /** The key's slot, or the free one that it would get. */
  private int slotOf(long hash, Batch sought, int row) {
    int slot = BloomFilter.slot(hash, slots.length);
    while (slots[slot] != 0
        && ((slots[slot] & ~POSITION_MASK) != tag(hash)
            || KeyComparison.compare(types, keys, (slots[slot] & POSITION_MASK) - 1, sought, row)
                != 0)) {
      slot = after(slot);
    }
    return slot;
  }

  private void rehash(int capacity) {
    int[] old = slots;
    long[] hashes = distinct == 0 ? new long[0] : RowHashes.of(keys, types);
    slots = new int[capacity];
    for (int entry : old) {
      if (entry != 0) {
        int slot = BloomFilter.slot(hashes[(entry & POSITION_MASK) - 1], capacity);
        while (slots[slot] != 0) {
          slot = after(slot);
        }
        slots[slot] = entry;
      }
    }
  }

  private int after(int slot) {
    return slot + 1 == slots.length ? 0 : slot + 1;
  }

  private static int tag(long hash) {
    return (int) (hash >>> 12) & ~POSITION_MASK;
  }
}
