package io.teraleaf.execution.aggregate;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.sql.plan.AggregateCall;

/** One half of a split aggregate, which takes or gives the states of the whole as a column. */
final class HalfAccumulator implements Accumulator {
  private final Accumulator whole;
  private final AggregateCall.Options options;

  HalfAccumulator(Accumulator whole, AggregateCall.Options options) {
    this.whole = whole;
    this.options = options;
  }

  @Override
  public void grow(int capacity) {
    whole.grow(capacity);
  }

  @Override
  public void add(int[] groups, Batch arguments) {
    if (options.takesStates()) {
      whole.merge(groups, arguments.column(0));
    } else {
      whole.add(groups, arguments);
    }
  }

  @Override
  public ColumnVector partials(int from, int count) {
    return whole.partials(from, count);
  }

  @Override
  public void merge(int[] groups, ColumnVector partials) {
    whole.merge(groups, partials);
  }

  @Override
  public ColumnVector results(int from, int count) {
    return options.givesStates() ? whole.partials(from, count) : whole.results(from, count);
  }

  @Override
  public long retainedBytes() {
    return whole.retainedBytes();
  }
}
