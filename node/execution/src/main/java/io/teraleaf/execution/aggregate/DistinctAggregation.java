package io.teraleaf.execution.aggregate;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.Projection;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.Plan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An aggregation with DISTINCT calls. For each list of their arguments, the rows are first grouped
 * by the keys and those arguments; each such group is then one row for the calls. Both steps use
 * all threads and can spill, also without keys.
 */
final class DistinctAggregation implements Aggregation {
  /**
   * @param columns where the keys and then the arguments are among the evaluated columns
   * @param calls those that read the distinct rows
   */
  private record DistinctRows(List<Integer> columns, MergingTables tables, RowShape calls) {}

  private static final RowShape ONLY_KEYS = new RowShape(List.of(), false);

  private final QueryContext context;
  private final OperatorStats stats;
  private final List<Expression> columns;
  private final RowShape plainCalls;
  private final int plainWidth;
  private final List<DistinctRows> distinctRows = new ArrayList<>();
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
    Map<List<Integer>, List<Integer>> callsByArguments = new LinkedHashMap<>();
    for (RowShape.Source source :
        RowShape.ofArguments(calls, call -> calls.get(call).distinct(), columns).sources()) {
      callsByArguments.computeIfAbsent(source.columns(), _ -> new ArrayList<>()).add(source.call());
    }
    callsByArguments.forEach(
        (arguments, readers) -> distinctRows.add(distinctRows(schema, arguments, readers)));
    tables = new MergingTables(schema, context, stats);
  }

  private DistinctRows distinctRows(
      GroupSchema schema, List<Integer> arguments, List<Integer> readers) {
    int keyCount = schema.keyCount();
    List<Integer> places =
        Stream.concat(IntStream.range(0, keyCount).boxed(), arguments.stream()).toList();
    List<SqlType> types = places.stream().map(place -> columns.get(place).type()).toList();
    List<Integer> afterKeys = IntStream.range(keyCount, places.size()).boxed().toList();
    return new DistinctRows(
        places,
        new MergingTables(new GroupSchema(types, List.of(), false, context, stats), context, stats),
        new RowShape(
            readers.stream().map(call -> new RowShape.Source(call, afterKeys)).toList(), false));
  }

  @Override
  public Consumer<Batch> newSink(Recorder recorder) {
    Projection projection = new Projection(columns, context, recorder, stats);
    ThreadGroups groups = tables.newThread(null);
    threads.add(groups);
    List<ThreadGroups> sets =
        distinctRows.stream().map(rows -> rows.tables.newThread(null)).toList();
    return batch -> {
      Batch values = projection.evaluate(batch);
      // The distinct rows include those with NULL arguments, so they bring every group.
      if (!plainCalls.sources().isEmpty()) {
        groups.add(new Batch(values.columns().subList(0, plainWidth), values.size()), plainCalls);
      }
      for (int set = 0; set < sets.size(); set++) {
        sets.get(set).add(values.select(distinctRows.get(set).columns), ONLY_KEYS);
      }
    };
  }

  @Override
  public Results finish() {
    for (DistinctRows rows : distinctRows) {
      Results results = rows.tables.finish();
      while (threads.size() < Math.min(results.pieces(), context.workers().threads())) {
        threads.add(tables.newThread(null));
      }
      results.drain(
          context.workers(),
          threads.stream()
              .<Consumer<Batch>>map(groups -> batch -> groups.add(batch, rows.calls))
              .toList());
      rows.tables.close();
    }
    return tables.finish();
  }

  @Override
  public void close() {
    threads.clear();
    distinctRows.forEach(rows -> rows.tables.close());
    tables.close();
  }
}
