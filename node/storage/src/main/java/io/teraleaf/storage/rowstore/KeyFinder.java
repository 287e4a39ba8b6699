package io.teraleaf.storage.rowstore;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.table.TableVersion;
import java.util.function.LongPredicate;

/** Finds the rows of a snapshot that equal whole keys of an index. For one thread. */
final class KeyFinder implements LongPredicate {
  private final Snapshot snapshot;
  private final RowIndex index;
  private final Batch keys;
  private final TableVersion.Matches matches;
  private int key;

  private KeyFinder(Snapshot snapshot, RowIndex index, Batch keys, TableVersion.Matches matches) {
    this.snapshot = snapshot;
    this.index = index;
    this.keys = keys;
    this.matches = matches;
  }

  static void match(Snapshot snapshot, RowIndex index, Batch keys, TableVersion.Matches matches) {
    new KeyFinder(snapshot, index, keys, matches).matchAll();
  }

  private void matchAll() {
    long[] entries = index.words().entries(keys);
    int stride = index.tree().stride();
    long[] low = new long[stride];
    long[] high = new long[stride];
    high[stride - 1] = EntryTree.lastWord(snapshot.endSerial());
    for (key = 0; key < keys.size(); key++) {
      if (!KeyWords.hasNull(keys, key)) {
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
    if (!index.words().isExact()
        && !snapshot.format().matches(page.data(), page.start(slot), index.columns(), keys, key)) {
      return true;
    }
    matches.accept(key, Serials.toAddress(serial));
    return !index.isUniqueAt(snapshot.timestamp());
  }
}
