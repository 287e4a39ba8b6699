package io.teraleaf.storage.rowstore;

import io.teraleaf.storage.index.Seek;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A seek in an index that lacks some rows. It notes first which rows the index has; those are then
 * taken from the index, and the others scanned.
 */
final class PartialSeek {
  private final Snapshot snapshot;
  private final RowIndex index;
  private final long withdrawals;
  private final Standing standing;

  /** From this serial on, the index has every row that the seek wants. */
  private final long trustedFrom;

  /** For each page with rows below that, the slots that need no scan. */
  private final List<BitSet> indexed = new ArrayList<>();

  PartialSeek(Snapshot snapshot, RowIndex index, Seek seek) {
    this.snapshot = snapshot;
    this.index = index;
    withdrawals = index.withdrawals();
    standing = index.standing();
    boolean implied = seek.implied() != null && seek.implied().equals(standing.target());
    trustedFrom = implied ? standing.pendingBelow() : Long.MAX_VALUE;
    Pages pages = snapshot.pages();
    for (int number = 0;
        number < pages.size() && pages.get(number).firstSerial() < trustedFrom;
        number++) {
      Page page = pages.get(number);
      int slots = page.slotsBelow(snapshot.endSerial());
      BitSet known = standing.slotsOf(page, slots);
      known.set(Math.min(slots, page.slotsBelow(trustedFrom)), slots);
      indexed.add(known);
    }
  }

  /** Whether the seek wants only rows of the index's target. */
  boolean isWithinTarget() {
    return trustedFrom != Long.MAX_VALUE;
  }

  /** Asked last: whether the index still had all the rows that were noted. */
  boolean isStillValid() {
    return index.withdrawals() == withdrawals;
  }

  /** Asked after the index has been read: whether all that it gave meet the implied condition. */
  boolean vouches() {
    return trustedFrom == 0 && index.standing().equals(standing);
  }

  /** Whether a row from the index is left out of the scan, so that it is given once. */
  boolean takesFromIndex(long serial) {
    int number = snapshot.pages().indexOf(serial);
    if (serial >= trustedFrom || number < 0) {
      return true;
    }
    int slot = snapshot.pages().get(number).slotOf(serial);
    return slot >= 0 && indexed.get(number).get(slot);
  }

  /** For each of the first pages, the slots to leave out; later pages need no scan at all. */
  List<BitSet> indexedSlots() {
    return indexed;
  }
}
