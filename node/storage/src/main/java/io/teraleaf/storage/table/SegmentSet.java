package io.teraleaf.storage.table;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.storage.segment.Segment;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** References to many segments under one count, so that snapshots can share them at no cost. */
final class SegmentSet {
  private final List<SqlType> types;
  private final List<Run> runs;
  private final AtomicInteger references = new AtomicInteger(1);
  private volatile @Nullable List<Segment> segments;

  SegmentSet(List<SqlType> types, List<Run> runs) {
    this.types = types;
    this.runs = runs;
    runs.forEach(Run::retain);
  }

  SegmentSet retain() {
    references.incrementAndGet();
    return this;
  }

  void release() {
    if (references.decrementAndGet() == 0) {
      runs.forEach(Run::release);
    }
  }

  /** Maps those that are not mapped yet. */
  List<Segment> open() {
    List<Segment> known = segments;
    if (known == null) {
      known =
          runs.stream().flatMap(run -> run.files().stream()).map(file -> file.open(types)).toList();
      segments = known;
    }
    return known;
  }
}
