package io.teraleaf.core.vector;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import java.util.ArrayList;
import java.util.List;

/** A {@link VectorBuilder} for each column, with the same rules. */
public final class BatchBuilder {
  private final List<VectorBuilder> columns;
  private int size;

  public BatchBuilder(List<SqlType> types, int expectedRows) {
    columns = new ArrayList<>(types.size());
    for (SqlType type : types) {
      columns.add(new VectorBuilder(type.layout(), expectedRows));
    }
  }

  public int size() {
    return size;
  }

  public long retainedBytes() {
    long bytes = 0;
    for (VectorBuilder column : columns) {
      bytes += column.retainedBytes();
    }
    return bytes;
  }

  public void append(Batch batch) {
    appendRange(batch, 0, batch.size());
  }

  public void appendRange(Batch batch, int from, int count) {
    for (int column = 0; column < columns.size(); column++) {
      columns.get(column).appendRange(batch.column(column), from, count);
    }
    size += count;
  }

  public void appendRow(List<Value> row) {
    for (int column = 0; column < columns.size(); column++) {
      columns.get(column).append(row.get(column));
    }
    size++;
  }

  public Batch build() {
    List<ColumnVector> vectors = new ArrayList<>(columns.size());
    for (VectorBuilder column : columns) {
      vectors.add(column.build());
    }
    return new Batch(vectors, size);
  }
}
