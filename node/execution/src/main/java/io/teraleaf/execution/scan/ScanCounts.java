package io.teraleaf.execution.scan;

import java.util.concurrent.atomic.LongAdder;

/** What a node's scans have done since it started. Counted by the morsel, never by the row. */
public final class ScanCounts {
  private final LongAdder rows = new LongAdder();
  private final LongAdder segments = new LongAdder();
  private final LongAdder skippedSegments = new LongAdder();

  void countRead(Morsel morsel) {
    rows.add(morsel.rows());
    if (morsel.from() == 0 && morsel instanceof Morsel.InSegment) {
      segments.increment();
    }
  }

  void countSkipped(int count) {
    if (count > 0) {
      skippedSegments.add(count);
    }
  }

  /** Not counting skipped segments or answers from metadata. */
  public long rowsScanned() {
    return rows.sum();
  }

  public long segmentsScanned() {
    return segments.sum();
  }

  /** Those that bounds or an index have ruled out. */
  public long segmentsSkipped() {
    return skippedSegments.sum();
  }
}
