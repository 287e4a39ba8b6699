package io.teraleaf.storage.columnstore;

import io.teraleaf.storage.table.Run;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** References to many segments under one count, so that versions can share them at no cost. */
final class SegmentSet {
  final List<StoredSegment> segments;

  private final Run files;
  private final Long2ObjectOpenHashMap<StoredSegment> byId;
  private final AtomicInteger references = new AtomicInteger(1);

  SegmentSet(List<StoredSegment> segments) {
    this.segments = segments;
    byId = new Long2ObjectOpenHashMap<>(segments.size());
    segments.forEach(segment -> byId.put(segment.id(), segment));
    files = new Run(segments.stream().map(segment -> segment.file).toList());
    files.retain();
  }

  @Nullable StoredSegment find(long id) {
    return byId.get(id);
  }

  SegmentSet retain() {
    references.incrementAndGet();
    return this;
  }

  void release() {
    if (references.decrementAndGet() == 0) {
      files.release();
    }
  }
}
