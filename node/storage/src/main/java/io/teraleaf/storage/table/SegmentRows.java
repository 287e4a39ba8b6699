package io.teraleaf.storage.table;

import io.teraleaf.storage.segment.Segment;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a segment that a snapshot shows. At most one of the arrays is given, and nobody may
 * change it.
 *
 * @param firstAddress the address of the first row; the others follow
 * @param deleted bit {@code r % 64} of word {@code r / 64} is set if row {@code r} is hidden; there
 *     is a word for every 64 rows
 * @param picked the only rows that are shown, in ascending order; never empty
 * @param vouched whether all are known to meet the seek's implied condition
 */
public record SegmentRows(
    Segment segment,
    long firstAddress,
    long @Nullable [] deleted,
    int deletedCount,
    int @Nullable [] picked,
    boolean vouched) {

  public SegmentRows(
      Segment segment,
      long firstAddress,
      long @Nullable [] deleted,
      int deletedCount,
      int @Nullable [] picked) {
    this(segment, firstAddress, deleted, deletedCount, picked, false);
  }

  public int visibleCount() {
    return picked != null ? picked.length : segment.rowCount() - deletedCount;
  }
}
