package io.teraleaf.storage.table;

import java.util.List;

/** One partition's rows of one table. They never change, and any thread may read them. */
public interface TableSnapshot extends AutoCloseable {
  /** Mapped until the snapshot is closed, even if the table or the partition is dropped. */
  List<SegmentRows> segments();

  List<MemoryRows> memoryRows();

  /** The segments that a seek has ruled out, and which are therefore not listed. */
  int skippedSegments();

  /** Safe to call twice. */
  @Override
  void close();
}
