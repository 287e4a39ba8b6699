package io.teraleaf.execution.aggregate;

import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.sql.plan.AggregateCall;

/** The state of one aggregate for every group. Row {@code i} belongs to {@code groups[i]}. */
interface Accumulator {
  /** Makes room for groups numbered below {@code capacity}, which only grows. */
  void grow(int capacity);

  void add(int[] groups, Batch arguments);

  /**
   * Whether states over different rows can be joined, by {@link #partials} and {@link #merge}. If
   * not, one accumulator gets all the rows of a group, in the order of the input, and it is rows
   * that are spilled.
   */
  default boolean combines() {
    return true;
  }

  /** The groups' states as a column of any one layout. A group may have had no rows. */
  default ColumnVector partials(int from, int count) {
    return results(from, count);
  }

  /** Adds {@link #partials} of the same aggregate over other rows. */
  default void merge(int[] groups, ColumnVector partials) {
    add(groups, Batch.of(partials));
  }

  /** Several threads may ask at once, for different groups. */
  ColumnVector results(int from, int count);

  long retainedBytes();

  /** It takes every row that it is given, also if the call is DISTINCT. */
  static Accumulator of(AggregateCall call) {
    SqlType type = call.type();
    return switch (call.kind()) {
      case COUNT, MERGE_COUNTS ->
          new CountAccumulator(call.kind() == AggregateCall.Kind.MERGE_COUNTS);
      case SUM -> type.isFloating() ? new DoubleSumAccumulator() : new ExactSumAccumulator();
      case MIN, MAX, ANY_VALUE -> {
        int sign = call.kind() == AggregateCall.Kind.MAX ? -1 : 1;
        yield type.layout() == Layout.LONG
            ? new LongExtremeAccumulator(sign)
            : new ExtremeAccumulator(type, sign);
      }
    };
  }
}
