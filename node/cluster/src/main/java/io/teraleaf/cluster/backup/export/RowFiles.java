package io.teraleaf.cluster.backup.export;

import io.teraleaf.cluster.backup.format.PackedFiles;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.table.MemoryRows;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a table's rows in memory into files. A file ends where a rowstore's page does, so that the
 * pages that have not changed give the same files in the next backup.
 */
final class RowFiles {
  record Encoded(MemorySegment bytes, int rows) {}

  /** A page with fewer bytes shares its file with the next. */
  private static final int MIN_BYTES = 32 << 10;

  private static final int ENOUGH_BYTES = 2 << 20;
  private static final int VALUES_AT_ONCE = 256 << 10;

  private final Iterator<MemoryRows> pages;
  private final List<Integer> columns;
  private final Deque<Batch> unwritten = new ArrayDeque<>();
  private @Nullable MemoryRows page;
  private int slot;

  RowFiles(List<MemoryRows> pages, int columnCount) {
    this.pages = pages.iterator();
    columns = Lists.positions(columnCount);
  }

  /** Null at the end. */
  @Nullable Encoded next() {
    ByteWriter out = new ByteWriter();
    int rows = 0;
    while (out.size() < ENOUGH_BYTES) {
      Batch batch = unwritten.poll();
      if (batch != null) {
        VectorCodec.writeBatch(out, batch);
        rows += batch.size();
      } else if (page != null && slot < page.slots()) {
        read(page);
      } else if (out.size() < MIN_BYTES && pages.hasNext()) {
        page = pages.next();
        slot = 0;
      } else {
        break;
      }
    }
    return rows == 0 ? null : new Encoded(MemorySegment.ofArray(PackedFiles.encodeRows(out)), rows);
  }

  private void read(MemoryRows from) {
    int count = Math.min(from.slots() - slot, VALUES_AT_ONCE / columns.size());
    Batch rows = from.read(columns, slot, count);
    slot += count;
    if (rows.size() > 0) {
      unwritten.addAll(rows.split(ENOUGH_BYTES));
    }
  }
}
