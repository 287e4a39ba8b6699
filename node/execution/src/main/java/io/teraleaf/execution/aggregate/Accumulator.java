package io.teraleaf.execution.aggregate;

import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.AggregateCall;

/** The state of one aggregate for every group. Row {@code i} belongs to {@code groups[i]}. */
public interface Accumulator {
  /** Makes room for groups numbered below {@code capacity}, which only grows. */
  void grow(int capacity);

  void add(int[] groups, Batch arguments);

  /**
   * The groups' states as a column of any one layout. A group may have had no rows. Only a kind
   * that {@linkplain AggregateCall.Kind#combines combines} is asked; with any other, one
   * accumulator gets all the rows of a group, in the order of the input.
   */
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
  static Accumulator of(AggregateCall call, QueryContext context, OperatorStats stats) {
    Accumulator whole = ofKind(call, context, stats);
    return call.options().takesStates() || call.options().givesStates()
        ? new HalfAccumulator(whole, call.options())
        : whole;
  }

  private static Accumulator ofKind(AggregateCall call, QueryContext context, OperatorStats stats) {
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
      case BIT_AND, BIT_OR, BIT_XOR -> new BitAccumulator(call.kind());
      case VAR_POP, VAR_SAMP -> new VarianceAccumulator(call.kind() == AggregateCall.Kind.VAR_SAMP);
      case APPROX_COUNT_DISTINCT -> new DistinctEstimateAccumulator(call);
      case APPROX_PERCENTILE -> new PercentileEstimateAccumulator(call, context);
      case PERCENTILE_CONT, PERCENTILE_DISC -> new PercentileAccumulator(call, context, stats);
      case GROUP_CONCAT -> new ConcatAccumulator(call, context, stats);
    };
  }
}
