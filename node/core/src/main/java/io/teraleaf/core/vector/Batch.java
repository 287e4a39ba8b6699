package io.teraleaf.core.vector;

import io.teraleaf.core.type.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Rows as columns. It has a row count of its own because it may have no columns. */
public record Batch(List<ColumnVector> columns, int size) {
  /** The usual number of rows: small enough that a few columns stay in the CPU's cache. */
  public static final int TARGET_ROWS = 4096;

  /** The one row, of no columns, over which constants are evaluated. */
  public static final Batch ONE_EMPTY_ROW = new Batch(List.of(), 1);

  public static Batch of(ColumnVector... columns) {
    return new Batch(List.of(columns), columns[0].size());
  }

  public ColumnVector column(int index) {
    return columns.get(index);
  }

  public Batch gather(int[] rows, int count) {
    List<ColumnVector> gathered = new ArrayList<>(columns.size());
    for (ColumnVector column : columns) {
      gathered.add(column.gather(rows, count));
    }
    return new Batch(gathered, count);
  }

  public Batch slice(int from, int count) {
    if (count == size) {
      return this;
    }
    return new Batch(columns.stream().map(column -> column.slice(from, count)).toList(), count);
  }

  /** Consecutive slices of at most {@code maxBytes} each, or of one row where that is larger. */
  public List<Batch> split(long maxBytes) {
    if (size <= 1 || sizeBytes() <= maxBytes) {
      return List.of(this);
    }
    int half = size / 2;
    return Stream.of(slice(0, half), slice(half, size - half))
        .flatMap(part -> part.split(maxBytes).stream())
        .toList();
  }

  /** The batch of the listed columns, in that order. */
  public Batch select(List<Integer> indexes) {
    ColumnVector[] selected = new ColumnVector[indexes.size()];
    Arrays.setAll(selected, place -> columns.get(indexes.get(place)));
    return new Batch(List.of(selected), size);
  }

  /** The same rows with other values in one column. */
  public Batch with(int column, ColumnVector values) {
    List<ColumnVector> changed = new ArrayList<>(columns);
    changed.set(column, values);
    return new Batch(changed, size);
  }

  /** Whether the row is NULL in any column. */
  public boolean hasNull(int row) {
    for (int index = 0; index < columns.size(); index++) {
      if (columns.get(index).isNull(row)) {
        return true;
      }
    }
    return false;
  }

  /** Boxes one row; not for inner loops. */
  public List<Value> row(int row) {
    return columns.stream().map(column -> column.get(row)).toList();
  }

  public long sizeBytes() {
    long bytes = 0;
    for (ColumnVector column : columns) {
      bytes += column.sizeBytes();
    }
    return bytes;
  }
}
