package io.teraleaf.storage.table;

import io.teraleaf.core.type.Value;
import io.teraleaf.storage.segment.Encoding;
import java.util.List;

/**
 * What a user may want to know of a committed segment.
 *
 * @param run the same for the segments of one sorted run
 */
public record SegmentDescription(
    long id,
    long run,
    int rows,
    int deletedRows,
    long fileBytes,
    long indexBytes,
    List<Column> columns) {
  public record Column(Encoding encoding, long bytes, int nullCount, Value min, Value max) {}
}
