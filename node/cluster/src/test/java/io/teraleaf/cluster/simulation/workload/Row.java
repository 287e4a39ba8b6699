package io.teraleaf.cluster.simulation.workload;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.LongVector;
import java.util.List;
import java.util.stream.IntStream;

/** A row as it was read. */
public record Row(long id, long value) {
  /** From a batch whose first two columns are the id and the value. */
  public static List<Row> allOf(Batch batch) {
    long[] ids = ((LongVector) batch.column(0)).values();
    long[] values = ((LongVector) batch.column(1)).values();
    return IntStream.range(0, batch.size())
        .mapToObj(row -> new Row(ids[row], values[row]))
        .toList();
  }
}
