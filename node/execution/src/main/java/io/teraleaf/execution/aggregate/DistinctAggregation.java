package io.teraleaf.execution.aggregate;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.Projection;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** An aggregation with DISTINCT calls, which read {@link DistinctRows}, on all threads. */
final class DistinctAggregation implements Aggregation {
  private final QueryContext context;
  private final OperatorStats stats;
  private final List<Expression> columns;
  private final RowShape plainCalls;
  private final int plainWidth;
  private final DistinctRows distinctRows;
  private final MergingTables tables;
  private final List<ThreadGroups> threads = new ArrayList<>();

  DistinctAggregation(
      Plan.Aggregate plan, GroupSchema schema, QueryContext context, OperatorStats stats) {
    this.context = context;
    this.stats = stats;
    List<AggregateCall> calls = plan.calls();
    columns = new ArrayList<>(plan.keys());
    plainCalls = RowShape.ofArguments(calls, call -> !calls.get(call).distinct(), columns);
    plainWidth = columns.size();
    distinctRows = new DistinctRows(schema, columns);
    tables = new MergingTables(schema, context, stats);
  }

  @Override
  public Consumer<Batch> newSink(Recorder recorder) {
    Projection projection = new Projection(columns, context, recorder, stats);
    ThreadGroups groups = tables.newThread(null);
    threads.add(groups);
    Consumer<Batch> distinct = distinctRows.newSink();
    return batch -> {
      Batch values = projection.evaluate(batch);
      // The distinct rows include those with NULL arguments, so they bring every group.
      if (!plainCalls.sources().isEmpty()) {
        groups.add(new Batch(values.columns().subList(0, plainWidth), values.size()), plainCalls);
      }
      distinct.accept(values);
    };
  }

  @Override
  public Results finish() {
    distinctRows.finish(this::add);
    return tables.finish();
  }

  private void add(Results rows, RowShape shape) {
    while (threads.size() < Math.min(rows.pieces(), context.workers().threads())) {
      threads.add(tables.newThread(null));
    }
    rows.drain(
        context.workers(),
        threads.stream()
            .<Consumer<Batch>>map(groups -> batch -> groups.add(batch, shape))
            .toList());
  }

  @Override
  public void close() {
    threads.clear();
    distinctRows.close();
    tables.close();
  }
}
