package io.teraleaf.storage.rowstore;

import io.teraleaf.core.schema.IndexCondition;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Which rows an index has, and which it is meant to have.
 *
 * @param target null for all rows
 * @param pendingBelow the rows from this serial on are as the target says
 * @param allBelow it has all rows below this serial, and of the others those that are marked
 */
record Standing(
    @Nullable IndexCondition target, long pendingBelow, long allBelow, SerialSet marked) {
  static Standing whole() {
    return new Standing(null, 0, Long.MAX_VALUE, new SerialSet());
  }

  boolean isWhole() {
    return allBelow == Long.MAX_VALUE;
  }

  boolean has(long serial) {
    return serial < allBelow || marked.contains(serial);
  }

  /** The slots of a page, among the first {@code slots}, whose rows it has. */
  BitSet slotsOf(Page page, int slots) {
    BitSet found = isWhole() ? new BitSet() : marked.slotsOf(page, slots);
    found.set(0, Math.min(slots, page.slotsBelow(allBelow)));
    return found;
  }

  /** Once the rows from a serial on are as the target says, and are marked if it has them. */
  Standing settledFrom(long serial) {
    return serial == 0 && target == null
        ? whole()
        : new Standing(target, serial, Math.min(allBelow, serial), marked);
  }
}
