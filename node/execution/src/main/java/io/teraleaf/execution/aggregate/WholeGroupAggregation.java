package io.teraleaf.execution.aggregate;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.Projection;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.spill.SpillSpace;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An aggregation with a call whose states cannot be merged, such as GROUP_CONCAT. It has one sink,
 * and each group's state sees the rows in that order. Many rows are partitioned by key, so memory
 * is needed only for a part of the groups at a time.
 */
public final class WholeGroupAggregation implements Aggregation {
  private static final long MAX_UNPARTITIONED_BYTES = 2 << 20;

  private record Waiting(Batch rows, RowShape shape) {}

  private final GroupSchema schema;
  private final QueryContext context;
  private final OperatorStats stats;
  private final List<Expression> columns;
  private final RowShape directCalls;
  private final int directWidth;
  private final DistinctRows distinctRows;
  private final SpillSpace space;
  private final MemoryBudget tables;
  private final Groups groups;
  private final List<Waiting> waiting = new ArrayList<>();
  private long waitingBytes;
  private @Nullable GroupPartitions partitions;
  private @Nullable Overflow writer;

  WholeGroupAggregation(
      Plan.Aggregate plan, GroupSchema schema, QueryContext context, OperatorStats stats) {
    this.schema = schema;
    this.context = context;
    this.stats = stats;
    columns = new ArrayList<>(plan.keys());
    List<AggregateCall> calls = plan.calls();
    directCalls =
        RowShape.ofArguments(calls, call -> !DistinctRows.serves(calls.get(call)), columns);
    directWidth = columns.size();
    distinctRows = new DistinctRows(schema, columns);
    space = context.spaceFor("an aggregate", stats);
    tables = context.memoryFor("an aggregate", stats);
    groups = new Groups(schema, 0);
  }

  @Override
  public Consumer<Batch> newSink(Recorder recorder) {
    Projection projection = new Projection(columns, context, recorder, stats);
    Consumer<Batch> distinct = distinctRows.newSink();
    return batch -> {
      Batch values = projection.evaluate(batch);
      add(new Batch(values.columns().subList(0, directWidth), values.size()), directCalls);
      distinct.accept(values);
    };
  }

  private void add(Batch rows, RowShape shape) {
    if (schema.keyCount() == 0) {
      aggregate(rows, shape);
    } else if (writer != null) {
      writer.takeRows(rows, shape);
    } else {
      waiting.add(new Waiting(rows, shape));
      waitingBytes += rows.sizeBytes();
      // The states of few rows take several times their bytes at most.
      if (waitingBytes > Math.min(MAX_UNPARTITIONED_BYTES, tables.effectiveLimitBytes() / 64)) {
        startPartitions();
      }
    }
  }

  private void startPartitions() {
    stats.label("kernels", "partitioned");
    partitions = new GroupPartitions(schema, space, tables, context.workers().threads());
    writer = partitions.newWriter();
    waiting.forEach(next -> add(next.rows, next.shape));
    waiting.clear();
  }

  private void aggregate(Batch rows, RowShape shape) {
    groups.add(rows, shape);
    tables.resize(groups.retainedBytes());
  }

  @Override
  public Results finish() {
    distinctRows.finish(
        (rows, shape) -> rows.drain(context.workers(), List.of(batch -> add(batch, shape))));
    if (partitions == null) {
      waiting.forEach(next -> aggregate(next.rows, next.shape));
      waiting.clear();
      return Results.of(groups, GroupTable.MAX_GROUPS);
    }
    requireNonNull(writer).finish();
    partitions.seal();
    return partitions;
  }

  @Override
  public void close() {
    partitions = null;
    writer = null;
    distinctRows.close();
    tables.close();
    space.close();
  }
}
