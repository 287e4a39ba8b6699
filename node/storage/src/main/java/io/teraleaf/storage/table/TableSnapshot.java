package io.teraleaf.storage.table;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.segment.Segment;
import java.util.List;

/** One partition's rows of one table. They never change, and any thread may read them. */
public interface TableSnapshot extends AutoCloseable {
  /** Mapped until the snapshot is closed, even if the table or the partition is dropped. */
  List<Segment> segments();

  /** The rows that are in no segment. Each batch has all columns, is not empty and may be large. */
  List<Batch> bufferedRows();

  /** Safe to call twice. */
  @Override
  void close();
}
