package io.teraleaf.storage.columnstore;

import io.teraleaf.storage.table.Run;
import java.util.List;

/**
 * Live segments in the table's order, as they were at one moment.
 *
 * @param rows not counting those that are deleted
 * @param rawBytes the size of those rows in memory
 */
public record StoredRun(long id, Run run, long rows, long rawBytes) {
  static StoredRun of(List<StoredSegment> segments) {
    long rows = 0;
    long rawBytes = 0;
    for (StoredSegment segment : segments) {
      rows += segment.liveRows();
      rawBytes += segment.file.description().rawBytes() * segment.liveRows() / segment.size();
    }
    return new StoredRun(
        segments.getFirst().runId,
        new Run(segments.stream().map(segment -> segment.file).toList()),
        rows,
        rawBytes);
  }
}
