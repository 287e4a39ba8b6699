package io.teraleaf.storage.rowstore;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.index.KeyRange;
import io.teraleaf.storage.table.TableVersion;
import java.util.List;
import java.util.function.LongPredicate;

/**
 * Finds the rows of a snapshot that equal keys of an index, or its first columns. For one thread.
 */
final class KeyFinder implements LongPredicate {
  private final Snapshot snapshot;
  private final RowIndex index;
  private final Batch keys;
  private final TableVersion.Matches matches;
  private final List<Integer> columns;
  private int key;

  private KeyFinder(Snapshot snapshot, RowIndex index, Batch keys, TableVersion.Matches matches) {
    this.snapshot = snapshot;
    this.index = index;
    this.keys = keys;
    this.matches = matches;
    columns = index.columns().subList(0, keys.columns().size());
  }

  static void match(Snapshot snapshot, RowIndex index, Batch keys, TableVersion.Matches matches) {
    KeyFinder finder = new KeyFinder(snapshot, index, keys, matches);
    if (finder.areWhole()) {
      finder.matchAll();
    } else {
      finder.matchPrefixes();
    }
  }

  private boolean areWhole() {
    return columns.size() == index.columns().size();
  }

  private void matchPrefixes() {
    long[] low = new long[index.tree().stride()];
    long[] high = new long[low.length];
    for (key = 0; key < keys.size(); key++) {
      if (!keys.hasNull(key)) {
        index.words().bounds(KeyRange.point(keys.row(key)), columns.size(), low, high);
        index.tree().visit(low, high, this);
      }
    }
  }

  private void matchAll() {
    long[] entries = index.words().entries(keys);
    int stride = index.tree().stride();
    long[] low = new long[stride];
    long[] high = new long[stride];
    high[stride - 1] = EntryTree.lastWord(snapshot.endSerial());
    for (key = 0; key < keys.size(); key++) {
      if (!keys.hasNull(key)) {
        System.arraycopy(entries, key * stride, low, 0, stride - 1);
        System.arraycopy(entries, key * stride, high, 0, stride - 1);
        index.tree().visit(low, high, this);
      }
    }
  }

  /** New versions come first, so a unique key is found without passing its old ones. */
  @Override
  public boolean test(long serial) {
    Page page = snapshot.pages().find(serial);
    int slot = page == null ? -1 : snapshot.slotOf(page, serial);
    if (page == null || slot < 0) {
      return true;
    }
    if (!index.words().isExact() && !snapshot.format().matches(page, slot, columns, keys, key)) {
      return true;
    }
    matches.accept(key, Serials.toAddress(serial));
    return !areWhole() || !index.isUniqueAt(snapshot.timestamp());
  }
}
