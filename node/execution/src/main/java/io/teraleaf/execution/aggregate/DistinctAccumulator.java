package io.teraleaf.execution.aggregate;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.AggregateCall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Passes each group's distinct arguments, once each and in order, to another aggregate. */
final class DistinctAccumulator implements Accumulator {
  private final Accumulator plain;
  private final int valueCount;
  private final GroupTable seen;

  DistinctAccumulator(AggregateCall call, Accumulator plain) {
    this.plain = plain;
    valueCount = call.valueCount();
    seen =
        new GroupTable(
            Stream.concat(
                    Stream.of(SqlType.BIGINT),
                    call.arguments().stream().limit(valueCount).map(Expression::type))
                .toList());
  }

  @Override
  public void grow(int capacity) {
    plain.grow(capacity);
  }

  @Override
  public void add(int[] groups, Batch arguments) {
    int rows = arguments.size();
    List<ColumnVector> key = new ArrayList<>();
    key.add(LongVector.of(Arrays.stream(groups, 0, rows).asLongStream().toArray()));
    key.addAll(arguments.columns().subList(0, valueCount));
    int oldSize = seen.size();
    int[] entries = seen.assign(new Batch(key, rows));
    int[] firstRows = new int[seen.size() - oldSize];
    int[] theirGroups = new int[firstRows.length];
    for (int row = rows - 1; row >= 0; row--) {
      if (entries[row] >= oldSize) {
        firstRows[entries[row] - oldSize] = row;
        theirGroups[entries[row] - oldSize] = groups[row];
      }
    }
    plain.add(theirGroups, arguments.gather(firstRows, firstRows.length));
  }

  @Override
  public ColumnVector results(int from, int count) {
    return plain.results(from, count);
  }

  @Override
  public long retainedBytes() {
    return plain.retainedBytes() + seen.retainedBytes();
  }
}
