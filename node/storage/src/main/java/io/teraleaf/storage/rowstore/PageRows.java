package io.teraleaf.storage.rowstore;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.table.MemoryRows;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one page that a reader sees. */
final class PageRows implements MemoryRows {
  private final Snapshot snapshot;
  private final Page page;
  private final int slots;
  private @Nullable BitSet hidden;
  private @Nullable BitSet shown;

  PageRows(Snapshot snapshot, Page page) {
    this.snapshot = snapshot;
    this.page = page;
    this.slots = page.slotsBelow(snapshot.endSerial());
  }

  /** Leaves out a row, if it is here; only before the first read. */
  void hide(long serial) {
    int slot = page.slotOf(serial);
    if (slot >= 0) {
      hidden = hidden == null ? new BitSet() : hidden;
      hidden.set(slot);
    }
  }

  /** Leaves out some slots; only before the first read. */
  void hide(BitSet others) {
    hidden = hidden == null ? new BitSet() : hidden;
    hidden.or(others);
  }

  /** Whether no row is left to read, visible or not. */
  boolean hidesAll() {
    return hidden != null && hidden.nextClearBit(0) >= slots;
  }

  @Override
  public int slots() {
    return slots;
  }

  @Override
  public Batch read(List<Integer> columns, int from, int count) {
    if (columns.isEmpty()) {
      return new Batch(List.of(), shown().get(from, from + count).cardinality());
    }
    RowRefs rows = new RowRefs(snapshot.format(), count);
    rows.addAll(page, shown(), from, from + count);
    return rows.read(columns);
  }

  /** Worked out once, by a thread that scans, so that a late delete cannot change the answer. */
  private synchronized BitSet shown() {
    if (shown == null) {
      shown = page.lifetimes().shown(slots, snapshot.timestamp());
      if (hidden != null) {
        shown.andNot(hidden);
      }
    }
    return shown;
  }
}
