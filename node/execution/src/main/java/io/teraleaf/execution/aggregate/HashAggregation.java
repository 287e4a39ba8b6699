package io.teraleaf.execution.aggregate;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/** The groups of an aggregate and their states: the general way, for one thread at a time. */
public final class HashAggregation implements AutoCloseable {
  private final GroupTable table;
  private final List<Accumulator> accumulators = new ArrayList<>();
  private final MemoryBudget memory;
  private int capacity;

  public HashAggregation(Plan.Aggregate plan, QueryContext context) {
    List<SqlType> keyTypes = new ArrayList<>();
    plan.keys().forEach(key -> keyTypes.add(key.type()));
    table = new GroupTable(keyTypes);
    plan.calls().forEach(call -> accumulators.add(Accumulator.of(call)));
    memory = context.memoryFor("an aggregate");
    grow();
  }

  /** The group of each row, new ones included. */
  public int[] groupsOf(Batch keys) {
    int[] groups = table.assign(keys);
    grow();
    return groups;
  }

  /** As {@link #groupsOf}, for keys that differ from each other. */
  int[] groupsOfDistinct(Batch keys) {
    int[] groups = table.assignByHash(keys);
    grow();
    return groups;
  }

  private void grow() {
    if (table.size() > capacity) {
      capacity = Math.max(table.size(), Math.min(2 * capacity, GroupTable.MAX_GROUPS));
      accumulators.forEach(accumulator -> accumulator.grow(capacity));
    }
    chargeMemory();
  }

  void chargeMemory() {
    long bytes = table.retainedBytes();
    for (Accumulator accumulator : accumulators) {
      bytes += accumulator.retainedBytes();
    }
    memory.resize(bytes);
  }

  /** Adds rows to one of the calls. */
  public void add(int call, int[] groups, Batch arguments) {
    accumulators.get(call).add(groups, arguments);
  }

  /** Adds results of one of the calls over other rows. */
  void merge(int call, int[] groups, ColumnVector results) {
    accumulators.get(call).merge(groups, results);
  }

  /** Takes in another thread's groups, and closes it. */
  public void absorb(HashAggregation other) {
    try (other;
        BatchStream results = other.results()) {
      for (Batch batch = results.next(); batch != null; batch = results.next()) {
        int keyCount = batch.columns().size() - accumulators.size();
        int[] groups =
            groupsOfDistinct(new Batch(batch.columns().subList(0, keyCount), batch.size()));
        for (int call = 0; call < accumulators.size(); call++) {
          merge(call, groups, batch.column(keyCount + call));
        }
      }
    }
  }

  /** The keys and then the calls of every group. */
  public BatchStream results() {
    Batch keys = table.keys();
    return BatchStream.inRanges(
        keys.size(),
        (from, count) -> {
          List<ColumnVector> columns = new ArrayList<>(keys.slice(from, count).columns());
          accumulators.forEach(accumulator -> columns.add(accumulator.results(from, count)));
          return new Batch(columns, count);
        });
  }

  @Override
  public void close() {
    memory.close();
  }
}
