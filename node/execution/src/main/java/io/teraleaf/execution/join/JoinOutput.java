package io.teraleaf.execution.join;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.sql.plan.JoinKind;
import java.util.ArrayList;
import java.util.List;

/** Makes the batches that a join gives. */
final class JoinOutput {
  private static final long MAX_BATCH_BYTES = 4 << 20;

  private JoinOutput() {}

  /** A long string that is repeated is small here, but not for a reader that copies the rows. */
  static List<Batch> bounded(Batch batch) {
    return batch.size() == 0 ? List.of() : batch.split(MAX_BATCH_BYTES);
  }

  /** What the probe rows give by themselves, by their verdicts. */
  static Batch ofProbe(JoinShape shape, Batch rows, byte[] verdicts) {
    return ofSide(shape, rows, 0, verdicts, 0, rows.size());
  }

  static Batch ofBuild(JoinShape shape, Batch rows, byte[] verdicts, int from, int count) {
    return ofSide(shape, rows, shape.probeTypes().size(), verdicts, from, count);
  }

  private static Batch ofSide(
      JoinShape shape, Batch side, int firstColumn, byte[] verdicts, int from, int size) {
    JoinKind kind = shape.plan().kind();
    int[] rows = new int[kind == JoinKind.MARK ? 0 : size];
    int count = kind == JoinKind.MARK ? size : 0;
    int wanted = kind == JoinKind.SEMI ? 0 : 1;
    for (int row = from; row < from + rows.length; row++) {
      rows[count] = row;
      count += (verdicts[row] >> 1) ^ wanted;
    }
    int probeWidth = shape.probeTypes().size();
    List<ColumnVector> vectors = new ArrayList<>(shape.plan().columns().size());
    for (int column : shape.plan().columns()) {
      int own = column - firstColumn;
      if (own >= 0 && own < side.columns().size()) {
        ColumnVector all = side.column(own);
        vectors.add(
            count == side.size()
                ? all
                : count == size ? all.slice(from, size) : all.gather(rows, count));
      } else if (column == probeWidth + shape.buildTypes().size()) {
        vectors.add(Verdicts.marks(verdicts, from, size));
      } else {
        SqlType type =
            column < probeWidth
                ? shape.probeTypes().get(column)
                : shape.buildTypes().get(column - probeWidth);
        vectors.add(ColumnVector.repeat(type.layout(), Value.NULL, count));
      }
    }
    return new Batch(vectors, count);
  }
}
