package io.teraleaf.execution.scan;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.segment.Segment;
import java.util.List;

/** A piece of a scan that one thread does at once. */
public sealed interface Morsel {
  int from();

  int rows();

  /**
   * Rows of a segment, starting at a whole block.
   *
   * @param conditions those that the segment's bounds did not settle
   */
  record Stored(Segment segment, int from, int rows, List<ScanCondition> conditions)
      implements Morsel {}

  /** Rows that are not yet in a segment. */
  record Buffered(Batch batch, int from, int rows) implements Morsel {}
}
