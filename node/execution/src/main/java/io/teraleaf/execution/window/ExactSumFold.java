package io.teraleaf.execution.window;

import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.execution.function.exact.WideNumber;
import java.util.Arrays;

/** The SUM of exact numbers. */
final class ExactSumFold implements Fold {
  private final WideNumber term = new WideNumber();
  private WideNumber[] sums = {};
  private boolean[] seen = {};

  @Override
  public void grow(int capacity) {
    sums = Arrays.copyOf(sums, capacity);
    for (int slot = seen.length; slot < capacity; slot++) {
      sums[slot] = new WideNumber();
    }
    seen = Arrays.copyOf(seen, capacity);
  }

  @Override
  public void clear(int slot) {
    sums[slot].set(0);
    seen[slot] = false;
  }

  @Override
  public void add(int slot, ColumnVector values, int row) {
    sums[slot].add(term.set(values, row));
    seen[slot] = true;
  }

  @Override
  public void merge(int slot, int other) {
    sums[slot].add(sums[other]);
    seen[slot] |= seen[other];
  }

  @Override
  public void append(int slot, VectorBuilder results) {
    if (seen[slot]) {
      sums[slot].appendTo(results);
    } else {
      results.appendNull();
    }
  }
}
