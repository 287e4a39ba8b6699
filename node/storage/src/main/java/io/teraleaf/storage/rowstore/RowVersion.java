package io.teraleaf.storage.rowstore;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.index.KeyRange;
import io.teraleaf.storage.index.Keys;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.table.RowSet;
import io.teraleaf.storage.table.TableVersion;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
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
    LongArrayList serials =
        seek == null
            ? null
            : seek.ends() == null ? seek(seek) : seekEnds(seek, seek.ends(), hidden);
    if (serials == null) {
      collectAll(hidden, sink);
    } else {
      collect(serials, hidden, sink);
    }
  }

  /** The serials of at least the rows in range, in any order and maybe twice; null to scan. */
  private @Nullable LongArrayList seek(Seek seek) {
    RowIndex best = null;
    int columns = 0;
    for (RowIndex index : indexes) {
      int served = index.isComplete() ? index.servedColumns(seek) : 0;
      if (served > columns || (served == columns && served > 0 && index.id() == seek.indexId())) {
        best = index;
        columns = served;
      }
    }
    if (best == null) {
      return null;
    }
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

  private @Nullable LongArrayList seekEnds(Seek seek, Seek.Ends ends, RowSet hidden) {
    for (RowIndex index : indexes) {
      if (index.id() == seek.indexId() && index.isComplete()) {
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
    }
    return null;
  }

  private void collect(LongArrayList found, RowSet hidden, Sink sink) {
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

  private void collectAll(RowSet hidden, Sink sink) {
    Pages pages = snapshot.pages();
    PageRows[] all = new PageRows[pages.size()];
    Arrays.setAll(all, index -> new PageRows(snapshot, pages.get(index)));
    hidden.forEach(address -> {
      long serial = Serials.ofAddress(address);
      int index = pages.indexOf(serial);
      if (index >= 0) {
        all[index].hide(serial);
      }
    });
    for (PageRows rows : all) {
      sink.add(rows);
    }
  }

  @Override
  public void match(IndexSchema index, Keys keys, Matches matches) {
    KeyFinder.match(snapshot, completeIndex(index), keys.values(), matches);
  }

  private RowIndex completeIndex(IndexSchema wanted) {
    for (RowIndex index : indexes) {
      if (index.id() == wanted.id() && index.isComplete()) {
        return index;
      }
    }
    RowIndex built = table.build(wanted.id(), () -> {});
    if (built != null) {
      return built;
    }
    // The index was dropped while a statement that knows it was under way.
    RowIndex own = new RowIndex(table.schema(), wanted, snapshot.format(), snapshot.endSerial());
    while (!own.isComplete()) {
      own.fill(snapshot.pages());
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
  public void buildIndex(IndexSchema index, Runnable checkAlive) {
    table.build(
        index.id(),
        () -> {
          checkAlive.run();
          table.requireRoom(1);
        });
  }

  @Override
  public void close() {
    closed = true;
  }
}
