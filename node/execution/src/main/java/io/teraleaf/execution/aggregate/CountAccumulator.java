package io.teraleaf.execution.aggregate;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import java.util.Arrays;

/** Counts rows without a NULL argument, or adds up such counts. */
final class CountAccumulator implements Accumulator {
  private final boolean takesCounts;
  private long[] counts = {};

  CountAccumulator(boolean takesCounts) {
    this.takesCounts = takesCounts;
  }

  @Override
  public void grow(int capacity) {
    counts = Arrays.copyOf(counts, capacity);
  }

  @Override
  public void add(int[] groups, Batch arguments) {
    if (takesCounts) {
      merge(groups, arguments.column(0));
      return;
    }
    ColumnVector[] nullable =
        arguments.columns().stream()
            .filter(column -> column.nulls() != null)
            .toArray(ColumnVector[]::new);
    for (int row = 0; row < arguments.size(); row++) {
      boolean skipped = false;
      for (ColumnVector column : nullable) {
        skipped |= column.isNull(row);
      }
      counts[groups[row]] += skipped ? 0 : 1;
    }
  }

  @Override
  public void merge(int[] groups, ColumnVector results) {
    LongVector partial = (LongVector) results;
    for (int row = 0; row < partial.size(); row++) {
      counts[groups[row]] += partial.isNull(row) ? 0 : partial.values()[row];
    }
  }

  @Override
  public ColumnVector results(int from, int count) {
    return LongVector.of(Arrays.copyOfRange(counts, from, from + count));
  }

  @Override
  public long retainedBytes() {
    return 8L * counts.length;
  }
}
