package io.teraleaf.execution.aggregate;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.AggregateCall;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The rows for DISTINCT calls whose states can be merged. For each list of their arguments, the
 * input is grouped by the keys and those arguments; each such group is then one row for the calls.
 * This uses all threads and can spill, also without keys.
 */
final class DistinctRows implements AutoCloseable {
  /**
   * @param columns where the keys and then the arguments are among the evaluated columns
   * @param calls those that read the distinct rows
   */
  private record Arguments(List<Integer> columns, MergingTables tables, RowShape calls) {}

  private static final RowShape ONLY_KEYS = new RowShape(List.of(), false);

  private final GroupSchema schema;
  private final List<Arguments> lists = new ArrayList<>();

  /** The calls' arguments are added to {@code columns}, which begin with the keys. */
  DistinctRows(GroupSchema schema, List<Expression> columns) {
    this.schema = schema;
    List<AggregateCall> calls = schema.calls();
    Map<List<Integer>, List<Integer>> callsByArguments = new LinkedHashMap<>();
    for (RowShape.Source source :
        RowShape.ofArguments(calls, call -> serves(calls.get(call)), columns).sources()) {
      callsByArguments.computeIfAbsent(source.columns(), _ -> new ArrayList<>()).add(source.call());
    }
    callsByArguments.forEach(
        (arguments, readers) -> lists.add(arguments(columns, arguments, readers)));
  }

  static boolean serves(AggregateCall call) {
    return call.distinct() && call.kind().combines();
  }

  private Arguments arguments(
      List<Expression> columns, List<Integer> arguments, List<Integer> readers) {
    int keyCount = schema.keyCount();
    List<Integer> places =
        Stream.concat(IntStream.range(0, keyCount).boxed(), arguments.stream()).toList();
    List<SqlType> types = places.stream().map(place -> columns.get(place).type()).toList();
    List<Integer> afterKeys = IntStream.range(keyCount, places.size()).boxed().toList();
    GroupSchema groups = new GroupSchema(types, List.of(), false, schema.context(), schema.stats());
    return new Arguments(
        places,
        new MergingTables(groups, schema.context(), schema.stats()),
        new RowShape(
            readers.stream().map(call -> new RowShape.Source(call, afterKeys)).toList(), false));
  }

  /** A sink of the evaluated columns for one thread. */
  Consumer<Batch> newSink() {
    List<ThreadGroups> sets = lists.stream().map(list -> list.tables.newThread(null)).toList();
    return values -> {
      for (int set = 0; set < sets.size(); set++) {
        sets.get(set).add(values.select(lists.get(set).columns), ONLY_KEYS);
      }
    };
  }

  /** Gives the reader the distinct rows of each list of arguments in turn, and their shape. */
  void finish(BiConsumer<Results, RowShape> reader) {
    for (Arguments list : lists) {
      reader.accept(list.tables.finish(), list.calls);
      list.tables.close();
    }
  }

  @Override
  public void close() {
    lists.forEach(list -> list.tables.close());
  }
}
