package io.teraleaf.storage.rowstore;

import io.teraleaf.core.schema.IndexCondition;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.index.KeyRange;
import io.teraleaf.storage.index.RowCondition;
import io.teraleaf.storage.index.Seek;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * An index with an entry for each version that it covers and that has not been purged. One thread
 * changes it while others read.
 *
 * <p>One that is added to a table or given a new target treats new rows by that at once, and the
 * older ones by {@link #fill}. A row is marked after it gets its entry, and unmarked before it
 * loses it.
 */
final class RowIndex {
  /** The table's other users wait for one step of a fill at most. */
  private static final int FILL_STEP_ROWS = 256;

  /** Testing a row costs far less than changing its entry. */
  private static final int TESTED_STEP_ROWS = 2048;

  private final long id;
  private final RowCondition.Compiler conditions;
  private final List<Integer> columns;

  private final KeyWords words;
  private final EntryTree tree;

  private volatile Standing standing;
  private @Nullable RowCondition rule;

  /**
   * Rises before marks go that a reader may list, and before entries go that it may have seen
   * marked.
   */
  private final AtomicLong withdrawals = new AtomicLong();

  /** No reader from this timestamp on sees a key twice. */
  private volatile long uniqueFrom = Long.MAX_VALUE;

  RowIndex(
      TableSchema table, IndexSchema index, RowCondition.Compiler conditions, long nextSerial) {
    this.conditions = conditions;
    this.id = index.id();
    this.columns = index.columns();

    this.words = new KeyWords(table, index);
    this.tree = new EntryTree(words.count());
    standing = new Standing(index.condition(), 0, 0, new SerialSet()).settledFrom(nextSerial);
    rule = index.condition() == null ? null : conditions.compile(index.condition());
  }

  void retarget(@Nullable IndexCondition target, long nextSerial) {
    Standing old = standing;
    if (!Objects.equals(target, old.target())) {
      rule = target == null ? null : conditions.compile(target);
      standing = new Standing(target, 0, old.allBelow(), old.marked()).settledFrom(nextSerial);
    }
  }

  Standing standing() {
    return standing;
  }

  long withdrawals() {
    return withdrawals.get();
  }

  long bytes() {
    return tree.bytes() + standing.marked().bytes();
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

  /** Whether it has just the rows of its target. */
  boolean isComplete() {
    return standing.pendingBelow() == 0;
  }

  boolean isUniqueAt(long timestamp) {
    return timestamp >= uniqueFrom;
  }

  void markUniqueFrom(long timestamp) {
    uniqueFrom = Math.min(uniqueFrom, timestamp);
  }

  /** Takes rows with all of the table's columns. */
  void add(Batch rows, long[] serials) {
    if (rule == null) {
      take(rows.select(columns), serials);
      return;
    }
    int[] wanted = rule.test(rows.select(rule.columns())).stream().toArray();
    if (wanted.length > 0) {
      take(
          rows.select(columns).gather(wanted, wanted.length),
          Arrays.stream(wanted).mapToLong(row -> serials[row]).toArray());
    }
  }

  /** For rows that no reader sees any more. */
  void remove(RowRefs rows) {
    Standing now = standing;
    RowRefs had = now.isWhole() ? rows : rows.only(row -> now.has(rows.serials()[row]));
    change(had.read(columns), had.serials(), false);
    for (int row = 0; !now.isWhole() && row < had.slots(); row++) {
      now.marked().remove(had.serials()[row]);
    }
  }

  /** Brings a few of the pending rows up to the target. */
  void fill(RowFormat format, Pages pages) {
    Standing before = standing;
    Page page = pages.find(before.pendingBelow() - 1);
    if (page == null) {
      standing = before.settledFrom(0);
      return;
    }
    int to = page.slotsBelow(before.pendingBelow());
    int from = Math.max(0, to - (rule == null ? FILL_STEP_ROWS : TESTED_STEP_ROWS));
    RowRefs rows = new RowRefs(format, to - from);
    rows.addAll(page, page.kept(), from, to);
    long[] serials = rows.serials();
    BitSet wanted = rule == null ? null : rule.test(rows.read(rule.columns()));
    RowRefs added =
        rows.only(row -> (wanted == null || wanted.get(row)) && !before.has(serials[row]));
    RowRefs dropped =
        rows.only(row -> wanted != null && !wanted.get(row) && before.has(serials[row]));
    take(added.read(columns), added.serials());
    if (dropped.slots() > 0) {
      withdrawals.incrementAndGet();
    }
    for (int row = 0; row < rows.slots(); row++) {
      if (wanted != null && !wanted.get(row)) {
        before.marked().remove(serials[row]);
      } else if (serials[row] < before.allBelow()) {
        before.marked().add(serials[row]);
      }
    }
    long first = page.serial(from);
    if (dropped.slots() > 0) {
      // Still pending, or a reader would take the entries that are about to go as vouched for.
      standing =
          new Standing(
              before.target(),
              before.pendingBelow(),
              Math.min(before.allBelow(), first),
              before.marked());
      withdrawals.incrementAndGet();
      change(dropped.read(columns), dropped.serials(), false);
    }
    standing = before.settledFrom(first);
  }

  private void take(Batch keys, long[] serials) {
    change(keys, serials, true);
    Standing now = standing;
    for (int row = 0; !now.isWhole() && row < keys.size(); row++) {
      now.marked().add(serials[row]);
    }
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
