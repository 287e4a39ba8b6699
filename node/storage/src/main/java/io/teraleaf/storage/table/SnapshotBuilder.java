package io.teraleaf.storage.table;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a reader's rows with the references that keep them readable, and is then the snapshot.
 */
public final class SnapshotBuilder implements TableVersion.Sink, TableSnapshot {
  private final SegmentFolder folder;
  private final @Nullable TableVersion committed;
  private final List<SegmentRows> segments = new ArrayList<>();
  private final List<MemoryRows> memoryRows = new ArrayList<>();
  private final List<Run> held = new ArrayList<>();
  private final AtomicBoolean closed = new AtomicBoolean();
  private int skippedSegments;

  /** Takes over the version. */
  public SnapshotBuilder(SegmentFolder folder, @Nullable TableVersion committed) {
    this.folder = folder;
    this.committed = committed;
  }

  /** Adds a reference to segments that are not the version's. */
  public void hold(Run run) {
    run.retain();
    held.add(run);
  }

  @Override
  public void add(SegmentRows rows) {
    segments.add(rows);
  }

  @Override
  public void add(MemoryRows rows) {
    memoryRows.add(rows);
  }

  @Override
  public void skipSegments(int count) {
    skippedSegments += count;
  }

  @Override
  public List<SegmentRows> segments() {
    return segments;
  }

  @Override
  public List<MemoryRows> memoryRows() {
    return memoryRows;
  }

  @Override
  public int skippedSegments() {
    return skippedSegments;
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      if (committed != null) {
        committed.close();
      }
      held.forEach(Run::release);
      folder.sweep();
    }
  }
}
