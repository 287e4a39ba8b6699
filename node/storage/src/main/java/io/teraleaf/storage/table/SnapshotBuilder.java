package io.teraleaf.storage.table;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.segment.Segment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Gathers a snapshot. Adding is quick and happens under the owners' locks; {@link #open()} may have
 * to map files and happens outside them.
 */
public final class SnapshotBuilder {
  private final SegmentFolder folder;
  private final List<SegmentSet> sets = new ArrayList<>(1);
  private final List<Batch> batches = new ArrayList<>(1);

  public SnapshotBuilder(SegmentFolder folder) {
    this.folder = folder;
  }

  public void addRuns(List<SqlType> types, List<Run> runs) {
    add(new SegmentSet(types, runs));
  }

  public void addRows(Batch rows) {
    batches.add(rows);
  }

  /** Takes over one reference. */
  void add(SegmentSet set) {
    sets.add(set);
  }

  void addVisibleRows(RowBuffer buffer, long timestamp) {
    buffer.addVisibleRows(timestamp, batches);
  }

  /** The snapshot owns what was added. After a failure, {@link #release()} is still needed. */
  public TableSnapshot open() {
    return new Snapshot(
        sets.size() == 1
            ? sets.getFirst().open()
            : sets.stream().flatMap(set -> set.open().stream()).toList());
  }

  public void release() {
    sets.forEach(SegmentSet::release);
    folder.sweep();
  }

  private final class Snapshot implements TableSnapshot {
    private final List<Segment> segments;
    private final AtomicBoolean closed = new AtomicBoolean();

    Snapshot(List<Segment> segments) {
      this.segments = segments;
    }

    @Override
    public List<SegmentRows> segments() {
      return segments.stream().map(segment -> SegmentRows.all(segment, 0)).toList();
    }

    @Override
    public List<MemoryRows> memoryRows() {
      return batches.stream().<MemoryRows>map(batch -> new BatchRows(batch, 0, null)).toList();
    }

    @Override
    public int skippedSegments() {
      return 0;
    }

    @Override
    public void close() {
      if (closed.compareAndSet(false, true)) {
        release();
      }
    }
  }
}
