package io.teraleaf.storage.table;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Value;
import io.teraleaf.storage.segment.Encoding;
import java.util.List;
import java.util.stream.IntStream;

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
  public record Column(
      Encoding encoding, long bytes, long plainBytes, int nullCount, Value min, Value max) {}

  /** With the table's columns in place of its slots. */
  public SegmentDescription as(TableSchema table) {
    List<Column> shown =
        IntStream.range(0, table.columns().size())
            .mapToObj(column -> columns.get(table.stored().placeOf(column)))
            .toList();
    return new SegmentDescription(id, run, rows, deletedRows, fileBytes, indexBytes, shown);
  }
}
