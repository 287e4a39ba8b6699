package io.teraleaf.execution.aggregate;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import java.util.Arrays;

/** MIN, or with a negative sign MAX, of the LONG layout. */
final class LongExtremeAccumulator extends NullableAccumulator {
  private final int sign;
  private long[] best = {};

  LongExtremeAccumulator(int sign) {
    this.sign = sign;
  }

  @Override
  public void grow(int capacity) {
    super.grow(capacity);
    best = Arrays.copyOf(best, capacity);
  }

  @Override
  public void add(int[] groups, Batch arguments) {
    LongVector longs = (LongVector) arguments.column(0);
    long[] values = longs.values();
    long flip = sign < 0 ? -1 : 0;
    for (int row = 0; row < longs.size(); row++) {
      int group = groups[row];
      if (!longs.isNull(row) && (!seen[group] || (values[row] ^ flip) < (best[group] ^ flip))) {
        best[group] = values[row];
        seen[group] = true;
      }
    }
  }

  @Override
  public ColumnVector results(int from, int count) {
    return new LongVector(Arrays.copyOfRange(best, from, from + count), nulls(from, count), count);
  }

  @Override
  public long retainedBytes() {
    return 9L * seen.length;
  }
}
