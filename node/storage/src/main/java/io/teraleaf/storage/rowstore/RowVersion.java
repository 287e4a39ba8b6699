package io.teraleaf.storage.rowstore;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.index.IndexCoverage;
import io.teraleaf.storage.index.KeyRange;
import io.teraleaf.storage.index.Keys;
import io.teraleaf.storage.index.RowCondition;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.table.RowSet;
import io.teraleaf.storage.table.TableVersion;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** A rowstore table at one timestamp. While it is open, nothing that it shows is purged. */
final class RowVersion implements TableVersion {
  /** A seek gives way to a scan when it meets more entries than this share of the rows. */
  private static final int SCAN_SHARE = 8;

  private static final int MIN_SEEK_LIMIT = 4096;
  private static final int MAX_SEEK_LIMIT = 1 << 20;

  private final RowTable table;
  private final Snapshot snapshot;
  private final List<RowIndex> indexes;
  private final int seekLimit;
  private volatile boolean closed;

  RowVersion(RowTable table, Snapshot snapshot, List<RowIndex> indexes, long storedRows) {
    this.table = table;
    this.snapshot = snapshot;
    this.indexes = indexes;
    this.seekLimit = Math.clamp(storedRows / SCAN_SHARE, MIN_SEEK_LIMIT, MAX_SEEK_LIMIT);
  }

  long timestamp() {
    return snapshot.timestamp();
  }

  boolean isClosed() {
    return closed;
  }

  @Override
  public void collect(@Nullable Seek seek, RowSet hidden, Sink sink) {
    RowIndex index = seek == null ? null : bestIndex(seek);
    if (seek == null || index == null || !collectThrough(index, seek, hidden, sink)) {
      collectPages(Collections.nCopies(snapshot.pages().size(), new BitSet()), hidden, sink);
    }
  }

  /** Of equally good ones, the one that the seek names. Another serves only if it has all rows. */
  private @Nullable RowIndex bestIndex(Seek seek) {
    RowIndex best = null;
    int columns = -1;
    for (RowIndex index : indexes) {
      boolean named = index.id() == seek.indexId();
      if (named && (seek.ends() != null || seek.isForAllKeys())) {
        return index;
      }
      int served = named || index.standing().isWhole() ? index.servedColumns(seek) : 0;
      if (served > 0 && (served > columns || (served == columns && named))) {
        best = index;
        columns = served;
      }
    }
    return best;
  }

  /** False if a scan is the better way, or if the index has given up rows meanwhile. */
  private boolean collectThrough(RowIndex index, Seek seek, RowSet hidden, Sink sink) {
    long withdrawals = index.withdrawals();
    if (index.standing().isWhole()) {
      LongArrayList serials =
          seek.ends() == null ? seek(index, seek) : seekEnds(index, seek, seek.ends(), hidden);
      if (serials == null || index.withdrawals() != withdrawals) {
        return false;
      }
      collect(serials, false, hidden, sink);
      return true;
    }
    PartialSeek partial = new PartialSeek(snapshot, index, seek);
    boolean served = seek.ends() == null && (partial.isWithinTarget() || !seek.isForAllKeys());
    LongArrayList serials = served ? seek(index, seek) : null;
    boolean vouched = partial.vouches();
    if (serials == null || !partial.isStillValid()) {
      return false;
    }
    serials.removeIf((long serial) -> !partial.takesFromIndex(serial));
    collect(serials, vouched, hidden, sink);
    collectPages(partial.indexedSlots(), hidden, sink);
    return true;
  }

  /**
   * The serials of at least the index's rows in range, in any order and maybe twice; null to scan.
   */
  private @Nullable LongArrayList seek(RowIndex best, Seek seek) {
    if (seek.isForAllKeys()) {
      // Rows whose keys are NULL have no entries, but they are marked.
      Standing standing = best.standing();
      return standing.allBelow() == 0 ? standing.marked().list(seekLimit) : null;
    }
    int columns = best.servedColumns(seek);
    LongArrayList serials = new LongArrayList(2);
    for (KeyRange range : seek.ranges()) {
      boolean whole = columns == best.columns().size() && range.equal().size() >= columns;
      if (whole && best.isUniqueAt(timestamp())) {
        KeyFinder.match(
            snapshot,
            best,
            best.words().keyOf(range, columns),
            (_, address) -> serials.add(Serials.ofAddress(address)));
      } else {
        long[] low = new long[best.tree().stride()];
        long[] high = new long[low.length];
        best.words().bounds(range, columns, low, high);
        best.tree().visit(low, high, serial -> serials.add(serial) && serials.size() <= seekLimit);
      }
      if (serials.size() > seekLimit) {
        return null;
      }
    }
    return serials;
  }

  private LongArrayList seekEnds(RowIndex index, Seek seek, Seek.Ends ends, RowSet hidden) {
    long[] low = new long[index.tree().stride()];
    long[] high = new long[low.length];
    index.words().bounds(seek.ranges().getFirst(), 1, low, high);
    LongArrayList serials = new LongArrayList();
    LongPredicate take =
        serial ->
            snapshot.shows(serial)
                && !hidden.contains(Serials.toAddress(serial))
                && serials.add(serial);
    index.tree().visitEnd(low, high, true, ends.smallest(), take);
    index.tree().visitEnd(low, high, false, ends.largest(), take);
    return serials;
  }

  private void collect(LongArrayList found, boolean vouched, RowSet hidden, Sink sink) {
    long[] serials = found.elements();
    Arrays.sort(serials, 0, found.size());
    RowRefs rows = null;
    long bytes = 0;
    for (int next = 0; next < found.size(); next++) {
      long serial = serials[next];
      Page page = next > 0 && serial == serials[next - 1] ? null : snapshot.pages().find(serial);
      int slot = page == null ? -1 : snapshot.slotOf(page, serial);
      if (page == null || slot < 0 || hidden.contains(Serials.toAddress(serial))) {
        continue;
      }
      if (rows == null) {
        rows = new RowRefs(snapshot.format(), Math.min(found.size() - next, Page.MAX_ROWS));
        bytes = 0;
        if (vouched) {
          rows.markVouched();
        }
      }
      rows.add(page, slot);
      bytes += page.length(slot);
      if (rows.slots() == Page.MAX_ROWS || bytes >= Page.MAX_BYTES) {
        sink.add(rows);
        rows = null;
      }
    }
    if (rows != null) {
      sink.add(rows);
    }
  }

  /** Gives the first pages, each without some of its slots. */
  private void collectPages(List<BitSet> leftOut, RowSet hidden, Sink sink) {
    Pages pages = snapshot.pages();
    PageRows[] all = new PageRows[leftOut.size()];
    Arrays.setAll(all, index -> new PageRows(snapshot, pages.get(index)));
    if (all.length > 0) {
      hidden.forEach(address -> {
        long serial = Serials.ofAddress(address);
        int index = pages.indexOf(serial);
        if (index >= 0 && index < all.length) {
          all[index].hide(serial);
        }
      });
    }
    for (int index = 0; index < all.length; index++) {
      all[index].hide(leftOut.get(index));
      if (!all[index].hidesAll()) {
        sink.add(all[index]);
      }
    }
  }

  @Override
  public IndexCoverage coverage(IndexSchema wanted) {
    RowIndex index =
        indexes.stream().filter(each -> each.id() == wanted.id()).findAny().orElseThrow();
    Standing standing = index.standing();
    RowCondition rule =
        standing.target() == null ? null : table.conditions().compile(standing.target());
    IndexCoverage total = IndexCoverage.settled(0, index.bytes());
    for (int number = 0; number < snapshot.pages().size(); number++) {
      total = total.plus(coverage(snapshot.pages().get(number), standing, rule));
    }
    return total;
  }

  private IndexCoverage coverage(Page page, Standing standing, @Nullable RowCondition rule) {
    int slots = page.slotsBelow(snapshot.endSerial());
    BitSet shown = page.lifetimes().shown(slots, timestamp());
    BitSet covered = standing.slotsOf(page, slots);
    covered.and(shown);
    int pendingSlots = Math.min(slots, page.slotsBelow(standing.pendingBelow()));
    RowRefs rows = new RowRefs(snapshot.format(), pendingSlots);
    rows.addAll(page, shown, 0, pendingSlots);
    BitSet wanted = rule == null || pendingSlots == 0 ? null : rule.test(rows.read(rule.columns()));
    long surplus = 0;
    long missing = 0;
    for (int row = 0, slot = shown.nextSetBit(0);
        row < rows.slots();
        row++, slot = shown.nextSetBit(slot + 1)) {
      boolean wants = wanted == null || wanted.get(row);
      surplus += covered.get(slot) && !wants ? 1 : 0;
      missing += !covered.get(slot) && wants ? 1 : 0;
    }
    return new IndexCoverage(
        covered.cardinality(), covered.cardinality() - surplus, surplus + missing, 0, false);
  }

  @Override
  public void match(IndexSchema index, Keys keys, Matches matches) {
    KeyFinder.match(snapshot, completeIndex(index), keys.values(), matches);
  }

  private RowIndex completeIndex(IndexSchema wanted) {
    for (RowIndex index : indexes) {
      if (index.id() == wanted.id() && index.standing().isWhole()) {
        return index;
      }
    }
    RowIndex built = wanted.condition() == null ? table.build(wanted.id(), () -> {}) : null;
    if (built != null && built.standing().isWhole()) {
      return built;
    }
    // The index is partial, or was dropped while a statement that knows it was under way.
    IndexSchema whole = wanted.withTarget(null, wanted.builder());
    RowIndex own = new RowIndex(table.schema(), whole, table.conditions(), snapshot.endSerial());
    while (!own.isComplete()) {
      own.fill(snapshot.format(), snapshot.pages());
    }
    return own;
  }

  @Override
  public boolean shows(long address) {
    return snapshot.shows(Serials.ofAddress(address));
  }

  @Override
  public Batch read(long[] addresses, int count) {
    RowRefs rows = new RowRefs(snapshot.format(), count);
    for (int row = 0; row < count; row++) {
      if (!addIfStored(addresses[row], rows)) {
        throw new IllegalArgumentException("no row has the address " + addresses[row]);
      }
    }
    return rows.read(snapshot.format().allColumns());
  }

  @Override
  public @Nullable Batch readEvenIfDeleted(long address, List<Integer> columns) {
    RowRefs rows = new RowRefs(snapshot.format(), 1);
    return addIfStored(address, rows) ? rows.read(columns) : null;
  }

  private boolean addIfStored(long address, RowRefs rows) {
    long serial = Serials.ofAddress(address);
    Page page = snapshot.pages().find(serial);
    int slot = page == null ? -1 : page.slotOf(serial);
    if (page == null || slot < 0) {
      return false;
    }
    rows.add(page, slot);
    return true;
  }

  @Override
  public void buildIndex(IndexSchema index, Runnable betweenSteps) {
    long[] bytes = {table.indexBytes()};
    table.build(
        index.id(),
        () -> {
          betweenSteps.run();
          // An index that shrinks needs no room.
          long now = table.indexBytes();
          table.requireRoom(now > bytes[0] ? 1 : 0);
          bytes[0] = Math.min(bytes[0], now);
        });
  }

  @Override
  public void close() {
    closed = true;
  }
}
