package io.teraleaf.storage.rowstore;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.index.KeyRange;
import io.teraleaf.storage.index.Seek;
import java.util.List;

/**
 * An index with an entry for each version that has not been purged. One thread changes it while
 * others read.
 *
 * <p>One that is added to a table takes the new rows at once, and the older ones by {@link #fill}.
 */
final class RowIndex {
  /** The table's other users wait for one step of a fill at most. */
  private static final int FILL_STEP_ROWS = 256;

  private final long id;
  private final List<Integer> columns;
  private final RowFormat format;
  private final KeyWords words;
  private final EntryTree tree;

  /** The rows with smaller serials have no entries yet. */
  private volatile long missingBelow;

  /** No reader from this timestamp on sees a key twice. */
  private volatile long uniqueFrom = Long.MAX_VALUE;

  RowIndex(TableSchema table, IndexSchema index, RowFormat format, long nextSerial) {
    this.id = index.id();
    this.columns = index.columns();
    this.format = format;
    this.words = new KeyWords(table, index);
    this.tree = new EntryTree(words.count());
    this.missingBelow = nextSerial;
  }

  long id() {
    return id;
  }

  List<Integer> columns() {
    return columns;
  }

  KeyWords words() {
    return words;
  }

  EntryTree tree() {
    return tree;
  }

  boolean isComplete() {
    return missingBelow == 0;
  }

  boolean isUniqueAt(long timestamp) {
    return timestamp >= uniqueFrom;
  }

  void markUniqueFrom(long timestamp) {
    uniqueFrom = Math.min(uniqueFrom, timestamp);
  }

  /** Takes rows with all of the table's columns. */
  void add(Batch rows, long[] serials) {
    change(rows.select(columns), serials, true);
  }

  void remove(RowRefs rows) {
    change(rows.read(columns), rows.serials(), false);
  }

  /** Adds a few of the missing rows. */
  void fill(Pages pages) {
    Page page = pages.find(missingBelow - 1);
    if (page == null) {
      missingBelow = 0;
      return;
    }
    int to = page.slotsBelow(missingBelow);
    int from = Math.max(0, to - FILL_STEP_ROWS);
    RowRefs rows = new RowRefs(format, to - from);
    rows.addAll(page, page.kept(), from, to);
    change(rows.read(columns), rows.serials(), true);
    missingBelow = page.serial(from);
  }

  /**
   * How many of the first columns of a seek this index narrows all of its ranges by; 0 if it is of
   * no use.
   */
  int servedColumns(Seek seek) {
    int shared = 0;
    while (shared < Math.min(columns.size(), seek.columns().size())
        && columns.get(shared).equals(seek.columns().get(shared))) {
      shared++;
    }
    for (KeyRange range : seek.ranges()) {
      boolean served =
          words.isHashed()
              ? shared == columns.size() && range.equal().size() >= shared
              : !range.equal().isEmpty() || range.low() != null || range.high() != null;
      if (!served) {
        return 0;
      }
    }
    return shared;
  }

  private void change(Batch keys, long[] serials, boolean adding) {
    long[] entries = words.entries(keys);
    int stride = tree.stride();
    for (int row = 0; row < keys.size(); row++) {
      if (words.isUnreachable(keys, row)) {
        continue;
      }
      entries[(row + 1) * stride - 1] = EntryTree.lastWord(serials[row]);
      if (adding) {
        tree.add(entries, row * stride);
      } else {
        tree.remove(entries, row * stride);
      }
    }
  }
}
