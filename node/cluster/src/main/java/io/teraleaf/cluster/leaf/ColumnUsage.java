package io.teraleaf.cluster.leaf;

import io.teraleaf.storage.segment.Encoding;
import io.teraleaf.storage.table.SegmentDescription;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The segments in which a column has one encoding.
 *
 * @param column its position in the table, from 0
 * @param rows those written, which includes the ones deleted since
 * @param plainBytes what the values would take without compression
 */
public record ColumnUsage(
    int column, Encoding encoding, long segments, long rows, long bytes, long plainBytes) {

  static Stream<ColumnUsage> of(SegmentDescription segment) {
    return IntStream.range(0, segment.columns().size())
        .mapToObj(position -> {
          SegmentDescription.Column column = segment.columns().get(position);
          return new ColumnUsage(
              position, column.encoding(), 1, segment.rows(), column.bytes(), column.plainBytes());
        });
  }

  /** One for each column and encoding, in that order. */
  public static List<ColumnUsage> sums(Stream<ColumnUsage> parts) {
    Map<ColumnUsage, ColumnUsage> sums =
        new TreeMap<>(
            Comparator.comparingInt(ColumnUsage::column).thenComparing(ColumnUsage::encoding));
    parts.forEach(part -> sums.merge(part, part, ColumnUsage::plus));
    return List.copyOf(sums.values());
  }

  private ColumnUsage plus(ColumnUsage other) {
    return new ColumnUsage(
        column,
        encoding,
        segments + other.segments,
        rows + other.rows,
        bytes + other.bytes,
        plainBytes + other.plainBytes);
  }
}
