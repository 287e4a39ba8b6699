package io.teraleaf.execution.aggregate;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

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
    List<ColumnVector> nullable = new ArrayList<>();
    for (ColumnVector column : arguments.columns()) {
      if (column.nulls() != null) {
        nullable.add(column);
      }
    }
    if (nullable.isEmpty() && counts.length == 1) {
      counts[0] += arguments.size();
    } else if (nullable.isEmpty()) {
      for (int row = 0; row < arguments.size(); row++) {
        counts[groups[row]]++;
      }
    } else {
      for (int row = 0; row < arguments.size(); row++) {
        boolean skipped = false;
        for (int column = 0; column < nullable.size(); column++) {
          skipped |= nullable.get(column).isNull(row);
        }
        counts[groups[row]] += skipped ? 0 : 1;
      }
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
