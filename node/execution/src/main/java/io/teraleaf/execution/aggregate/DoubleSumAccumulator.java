package io.teraleaf.execution.aggregate;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import java.util.Arrays;

/** Sums doubles. The last digits depend on the order of the rows, which threads decide. */
final class DoubleSumAccumulator extends NullableAccumulator {
  private double[] sums = {};

  @Override
  public void grow(int capacity) {
    super.grow(capacity);
    sums = Arrays.copyOf(sums, capacity);
  }

  @Override
  public void add(int[] groups, Batch arguments) {
    DoubleVector doubles = (DoubleVector) arguments.column(0);
    double[] values = doubles.values();
    for (int row = 0; row < doubles.size(); row++) {
      if (!doubles.isNull(row)) {
        sums[groups[row]] += values[row];
        seen[groups[row]] = true;
      }
    }
  }

  @Override
  public ColumnVector results(int from, int count) {
    double[] results = Arrays.copyOfRange(sums, from, from + count);
    if (!Arrays.stream(results).allMatch(Double::isFinite)) {
      throw new SqlException(ErrorCode.VALUE_OUT_OF_RANGE, "DOUBLE value is out of range in 'SUM'");
    }
    return new DoubleVector(results, nulls(from, count), count);
  }

  @Override
  public long retainedBytes() {
    return 9L * seen.length;
  }
}
