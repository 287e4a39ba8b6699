package io.teraleaf.server.write;

import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Picks the values of a key out of rows. */
final class KeyValues {
  private KeyValues() {}

  /** The rows in which two batches differ, be it only in a way that a collation ignores. */
  static int[] changed(Batch before, Batch after) {
    return IntStream.range(0, before.size())
        .filter(row -> !areEqual(before, row, after, row, _ -> Collation.BINARY))
        .toArray();
  }

  /** Those of some rows that have no NULL. */
  static int[] present(Batch keys, IntStream rows) {
    return rows.filter(row -> !keys.hasNull(row)).toArray();
  }

  /** Each key that has no NULL, once. */
  static Batch distinct(Batch keys, List<SqlType> types) {
    return only(keys, firstOfEach(keys, types));
  }

  /** The first row of each key that has no NULL. */
  static int[] firstOfEach(Batch keys, List<SqlType> types) {
    long[] hashes = RowHashes.of(keys, types);
    IntFunction<Collation> collations = part -> types.get(part).collation();
    int[] slots = new int[4 * Integer.highestOneBit(Math.max(1, keys.size()))];
    int[] kept = new int[keys.size()];
    int count = 0;
    for (int row = 0; row < hashes.length; row++) {
      int slot = (int) hashes[row] & (slots.length - 1);
      while (slots[slot] != 0
          && !(hashes[slots[slot] - 1] == hashes[row]
              && areEqual(keys, slots[slot] - 1, keys, row, collations))) {
        slot = (slot + 1) & (slots.length - 1);
      }
      if (slots[slot] == 0 && !keys.hasNull(row)) {
        slots[slot] = row + 1;
        kept[count++] = row;
      }
    }
    return Arrays.copyOf(kept, count);
  }

  static Batch only(Batch rows, int[] chosen) {
    return chosen.length == rows.size() ? rows : rows.gather(chosen, chosen.length);
  }

  /** The positions at which the flags have a value. */
  static int[] where(boolean[] flags, boolean value) {
    return IntStream.range(0, flags.length).filter(row -> flags[row] == value).toArray();
  }

  static boolean areEqual(
      Batch left, int leftRow, Batch right, int rightRow, IntFunction<Collation> collations) {
    for (int part = 0; part < left.columns().size(); part++) {
      if (RowOrder.compare(
              left.column(part), leftRow, right.column(part), rightRow, collations.apply(part))
          != 0) {
        return false;
      }
    }
    return true;
  }
}
