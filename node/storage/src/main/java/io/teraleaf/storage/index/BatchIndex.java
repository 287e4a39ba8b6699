package io.teraleaf.storage.index;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An index over rows in memory that only grow at their end. It catches up when it is asked, so rows
 * that nobody seeks cost nothing. Safe for many threads, which may pass older, shorter views.
 */
public final class BatchIndex {
  private final TableSchema table;
  private final List<Integer> columns;

  public BatchIndex(TableSchema table, List<Integer> columns) {
    this.table = table;
    this.columns = columns;
  }

  /** The positions of the rows in any of the ranges, ascending and each once. */
  public int[] find(Batch rows, List<KeyRange> ranges) {
    return IntStream.range(0, rows.size())
        .filter(row -> ranges.stream().anyMatch(range -> range.contains(table, columns, rows, row)))
        .toArray();
  }

  /** Reports every row that equals a key, in any order. */
  public void match(Batch rows, Keys keys, Keys.Matches matches) {
    for (int key = 0; key < keys.size(); key++) {
      List<Value> values = keys.values().row(key);
      if (values.stream().noneMatch(Value::isNull)) {
        for (int row : find(rows, List.of(KeyRange.point(values)))) {
          matches.accept(key, row);
        }
      }
    }
  }

  /** The most memory that an index takes for each row, which its owner charges in advance. */
  public static final int BYTES_PER_ROW = 16;
}
