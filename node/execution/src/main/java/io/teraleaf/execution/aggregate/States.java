package io.teraleaf.execution.aggregate;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.sql.plan.AggregateCall;
import java.util.ArrayList;
import java.util.List;

/** The accumulators of all calls, for groups that someone else numbers. */
final class States {
  private final List<Accumulator> accumulators = new ArrayList<>();
  private int capacity;

  States(GroupSchema schema, int expectedGroups) {
    for (AggregateCall call : schema.calls()) {
      Accumulator plain = Accumulator.of(call, schema.context(), schema.stats());
      accumulators.add(
          call.distinct() && !DistinctRows.serves(call)
              ? new DistinctAccumulator(call, plain)
              : plain);
    }
    makeRoom(expectedGroups);
  }

  void makeRoom(int groups) {
    if (groups > capacity) {
      capacity = Math.max(groups, Math.min(2 * capacity, GroupTable.MAX_GROUPS));
      accumulators.forEach(accumulator -> accumulator.grow(capacity));
    }
  }

  void add(int[] groups, Batch rows, RowShape shape) {
    for (RowShape.Source source : shape.sources()) {
      if (shape.partials()) {
        merge(source.call(), groups, rows.column(source.columns().getFirst()));
      } else {
        accumulators.get(source.call()).add(groups, rows.select(source.columns()));
      }
    }
  }

  void merge(int call, int[] groups, ColumnVector partials) {
    accumulators.get(call).merge(groups, partials);
  }

  /** These keys, which belong to the groups from {@code first} on, and then each call's column. */
  Batch after(Batch keys, int first, boolean partials) {
    List<ColumnVector> columns = new ArrayList<>(keys.columns());
    for (Accumulator accumulator : accumulators) {
      columns.add(
          partials
              ? accumulator.partials(first, keys.size())
              : accumulator.results(first, keys.size()));
    }
    return new Batch(columns, keys.size());
  }

  long retainedBytes() {
    long bytes = 0;
    for (Accumulator accumulator : accumulators) {
      bytes += accumulator.retainedBytes();
    }
    return bytes;
  }
}
