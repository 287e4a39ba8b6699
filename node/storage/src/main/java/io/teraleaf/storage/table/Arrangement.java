package io.teraleaf.storage.table;

import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.StoredColumns;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.storage.index.Seek;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Shows stored rows with the columns of a reader's version of their table, which the partition need
 * not know yet.
 *
 * @param knownSlots how many slots the rows in memory have at least
 */
public record Arrangement(StoredColumns layout, int knownSlots) {
  /** Null for a seek, given in slots, that might name one which the rows lack. */
  public @Nullable Seek allow(@Nullable Seek seek) {
    return seek == null
            || knownSlots >= layout.slots().size()
            || (seek.implied() == null && Collections.max(seek.columns()) < knownSlots)
        ? seek
        : null;
  }

  public SegmentRows of(SegmentRows rows) {
    return new SegmentRows(
        rows.segment().as(layout),
        rows.firstAddress(),
        rows.deleted(),
        rows.deletedCount(),
        rows.picked(),
        rows.vouched());
  }

  public MemoryRows of(MemoryRows rows) {
    return layout.isAsDeclared() ? rows : new Rows(this, rows);
  }

  /** Takes over the snapshot. */
  public TableSnapshot of(TableSnapshot stored) {
    try {
      return new Snapshot(
          stored,
          stored.segments().stream().map(this::of).toList(),
          stored.memoryRows().stream().map(this::of).toList());
    } catch (RuntimeException | Error e) {
      stored.close();
      throw e;
    }
  }

  private record Snapshot(
      TableSnapshot stored, List<SegmentRows> segments, List<MemoryRows> memoryRows)
      implements TableSnapshot {
    @Override
    public int skippedSegments() {
      return stored.skippedSegments();
    }

    @Override
    public void close() {
      stored.close();
    }
  }

  private record Rows(Arrangement arrangement, MemoryRows stored) implements MemoryRows {
    @Override
    public int slots() {
      return stored.slots();
    }

    @Override
    public boolean isVouched() {
      return stored.isVouched();
    }

    @Override
    public Batch read(List<Integer> columns, int from, int count) {
      List<Integer> places = new ArrayList<>(columns.size());
      for (int column : columns) {
        if (placeOf(column) < arrangement.knownSlots) {
          places.add(placeOf(column));
        }
      }
      Batch known = stored.read(places, from, count);
      if (places.size() == columns.size()) {
        return known;
      }
      Iterator<ColumnVector> read = known.columns().iterator();
      List<ColumnVector> vectors = new ArrayList<>(columns.size());
      for (int column : columns) {
        vectors.add(
            placeOf(column) < arrangement.knownSlots
                ? read.next()
                : arrangement.layout.slots().get(placeOf(column)).repeat(known.size()));
      }
      return new Batch(vectors, known.size());
    }

    private int placeOf(int column) {
      return column == RowIds.COLUMN ? column : arrangement.layout.placeOf(column);
    }
  }
}
