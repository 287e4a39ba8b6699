package io.teraleaf.execution.aggregate;

import io.teraleaf.core.type.Layout;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.AggregateCall;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * PERCENTILE_CONT or PERCENTILE_DISC, which count each group's values and then read them in order.
 */
final class PercentileAccumulator implements Accumulator {
  private static final int BYTES_PER_GROUP = 32;

  private final boolean continuous;
  private final Layout layout;
  private final Fraction fraction;
  private final OrderedRows rows;
  private long[] counts = {};
  private @Nullable ColumnVector results;

  PercentileAccumulator(AggregateCall call, QueryContext context, OperatorStats stats) {
    continuous = call.kind() == AggregateCall.Kind.PERCENTILE_CONT;
    layout = call.type().layout();
    fraction = Fraction.of(call, context);
    rows = new OrderedRows(call, context, stats);
  }

  @Override
  public void grow(int capacity) {
    counts = Arrays.copyOf(counts, capacity);
  }

  @Override
  public void add(int[] groups, Batch arguments) {
    ColumnVector values = arguments.column(0);
    for (int row = 0; row < values.size(); row++) {
      counts[groups[row]] += values.isNull(row) ? 0 : 1;
    }
    rows.add(groups, arguments, values.nulls());
  }

  @Override
  public synchronized ColumnVector results(int from, int count) {
    if (results == null) {
      Picker picker = new Picker();
      rows.drain(picker::read);
      picker.skipTo(counts.length);
      results = picker.picked.build();
    }
    return results.slice(from, count);
  }

  @Override
  public long retainedBytes() {
    return (long) BYTES_PER_GROUP * counts.length;
  }

  private final class Picker {
    private final VectorBuilder picked = new VectorBuilder(layout, counts.length);
    private int group = -1;

    /** The rows of the group before the one that is wanted, or that begins the interpolation. */
    private long ahead;

    private double weightOfNext;
    private double before;

    void read(int[] groups, Batch sorted) {
      ColumnVector values = sorted.column(0);
      for (int row = 0; row < groups.length; row++, ahead--) {
        if (groups[row] != group) {
          begin(groups[row]);
        }
        if (ahead == 0 && weightOfNext == 0) {
          picked.append(values, row);
        } else if (ahead == 0) {
          before = ((DoubleVector) values).values()[row];
        } else if (ahead == -1 && weightOfNext > 0) {
          picked.appendDouble(interpolate(((DoubleVector) values).values()[row]));
        }
      }
    }

    private double interpolate(double next) {
      return Double.isFinite(next - before)
          ? before + (next - before) * weightOfNext
          : before * (1 - weightOfNext) + next * weightOfNext;
    }

    private void begin(int next) {
      skipTo(next);
      group = next;
      if (continuous) {
        BigDecimal place = fraction.continuousPlace(counts[group]);
        ahead = place.longValue();
        weightOfNext = place.subtract(BigDecimal.valueOf(ahead)).doubleValue();
      } else {
        ahead = fraction.discretePlace(counts[group]);
      }
    }

    void skipTo(int next) {
      while (picked.size() < next) {
        picked.appendNull();
      }
    }
  }
}
