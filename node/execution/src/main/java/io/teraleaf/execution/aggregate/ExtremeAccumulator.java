package io.teraleaf.execution.aggregate;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import java.util.Arrays;

/**
 * MIN, or with a negative sign MAX, of any layout. Each new best is appended to one vector, which
 * is compacted when most of it has been beaten. Ties in a collation go by binary order, so that the
 * answer does not depend on the order of the rows.
 */
final class ExtremeAccumulator implements Accumulator {
  private static final int NULL_POSITION = 0;
  private static final long MIN_COMPACTED_BYTES = 1 << 18;

  private final SqlType type;
  private final int sign;
  private VectorBuilder candidates;
  private int[] positions = {};
  private long compactedBytes = MIN_COMPACTED_BYTES;

  ExtremeAccumulator(SqlType type, int sign) {
    this.type = type;
    this.sign = sign;
    candidates = newCandidates(type);
  }

  private static VectorBuilder newCandidates(SqlType type) {
    VectorBuilder builder = new VectorBuilder(type.layout(), 16);
    builder.appendNull();
    return builder;
  }

  @Override
  public void grow(int capacity) {
    positions = Arrays.copyOf(positions, capacity);
  }

  @Override
  public void add(int[] groups, Batch arguments) {
    ColumnVector values = arguments.column(0);
    takeFirstValues(groups, values);
    ColumnVector known = candidates.build();
    for (int row = 0; row < values.size(); row++) {
      if (!values.isNull(row) && isBetter(values, row, known, positions[groups[row]])) {
        positions[groups[row]] = candidates.size();
        candidates.append(values, row);
        known = candidates.build();
      }
    }
    if (candidates.retainedBytes() > 3 * compactedBytes) {
      compact(known);
    }
  }

  private void takeFirstValues(int[] groups, ColumnVector values) {
    int[] firstRows = new int[values.size()];
    int count = 0;
    for (int row = 0; row < firstRows.length; row++) {
      if (positions[groups[row]] == NULL_POSITION && !values.isNull(row)) {
        positions[groups[row]] = candidates.size() + count;
        firstRows[count++] = row;
      }
    }
    candidates.appendRows(values, firstRows, count);
  }

  private boolean isBetter(ColumnVector values, int row, ColumnVector known, int position) {
    // A group often has one value, and equal bytes are told much faster than equal weights.
    return RowOrder.compare(values, row, known, position, Collation.BINARY) != 0
        && sign * RowOrder.compareExactly(values, row, known, position, type.collation()) < 0;
  }

  private void compact(ColumnVector known) {
    candidates = newCandidates(type);
    for (int group = 0; group < positions.length; group++) {
      if (positions[group] != NULL_POSITION) {
        candidates.append(known, positions[group]);
        positions[group] = candidates.size() - 1;
      }
    }
    compactedBytes = Math.max(MIN_COMPACTED_BYTES, candidates.retainedBytes());
  }

  @Override
  public ColumnVector results(int from, int count) {
    return candidates.build().gather(Arrays.copyOfRange(positions, from, from + count), count);
  }

  @Override
  public long retainedBytes() {
    return 4L * positions.length + candidates.retainedBytes();
  }
}
