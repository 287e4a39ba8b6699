package io.teraleaf.execution.window;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.VectorBuilder;
import java.util.Arrays;

/** The SUM of doubles. A large value that has left the frame leaves no rounding error behind. */
final class DoubleSumFold implements Fold {
  private double[] sums = {};
  private boolean[] seen = {};

  @Override
  public void grow(int capacity) {
    sums = Arrays.copyOf(sums, capacity);
    seen = Arrays.copyOf(seen, capacity);
  }

  @Override
  public void clear(int slot) {
    sums[slot] = 0;
    seen[slot] = false;
  }

  @Override
  public void add(int slot, ColumnVector values, int row) {
    sums[slot] += ((DoubleVector) values).values()[row];
    seen[slot] = true;
  }

  @Override
  public void merge(int slot, int other) {
    sums[slot] += sums[other];
    seen[slot] |= seen[other];
  }

  @Override
  public void append(int slot, VectorBuilder results) {
    if (!seen[slot]) {
      results.appendNull();
    } else if (Double.isFinite(sums[slot])) {
      results.appendDouble(sums[slot]);
    } else {
      throw new SqlException(ErrorCode.VALUE_OUT_OF_RANGE, "DOUBLE value is out of range in 'SUM'");
    }
  }
}
