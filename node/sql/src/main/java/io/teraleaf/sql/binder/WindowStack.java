package io.teraleaf.sql.binder;

import io.teraleaf.core.order.SortColumn;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.Frame;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.plan.WindowCall;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Puts calls over windows on top of a plan, with one operator for each order that they need. */
final class WindowStack {
  /** {@code results} has the column of each call, in the order of adding. */
  record Built(Plan plan, List<Expression> results) {}

  private record Sorting(List<Integer> partition, List<SortColumn> order) {}

  private record Entry(WindowCall call, Sorting sorting) {}

  private final Plan input;
  private final List<Expression> columns;
  private final List<Entry> entries = new ArrayList<>();

  WindowStack(Plan input) {
    this.input = input;
    columns = new ArrayList<>(Plans.columnsOf(input));
  }

  void add(
      WindowCall call,
      List<Expression> partition,
      List<Expression> order,
      List<Boolean> descending) {
    List<SortColumn> keys = new ArrayList<>();
    for (Expression key : order) {
      keys.add(new SortColumn(columnOf(key), descending.get(keys.size())));
    }
    entries.add(
        new Entry(
            call.mapArguments(argument ->
                AggregateBinder.isSetting(argument)
                    ? argument
                    : new Expression.ColumnRef(columnOf(argument), argument.type())),
            new Sorting(
                partition.stream().map(this::columnOf).distinct().sorted().toList(),
                ignoresOrder(call) ? List.of() : List.copyOf(keys))));
  }

  private int columnOf(Expression value) {
    if (!columns.contains(value)) {
      columns.add(value);
    }
    return columns.indexOf(value);
  }

  private static boolean ignoresOrder(WindowCall call) {
    return call.frame().equals(Frame.WHOLE)
        && call.function() instanceof AggregateCall.Kind kind
        && kind != AggregateCall.Kind.GROUP_CONCAT;
  }

  Built build() {
    Map<Sorting, List<Integer>> bySorting = new LinkedHashMap<>();
    for (int index = 0; index < entries.size(); index++) {
      bySorting.computeIfAbsent(sortingFor(entries.get(index)), _ -> new ArrayList<>()).add(index);
    }
    Plan plan = new Plan.Project(input, List.copyOf(columns));
    Expression[] results = new Expression[entries.size()];
    int width = columns.size();
    for (Map.Entry<Sorting, List<Integer>> step : bySorting.entrySet()) {
      List<WindowCall> calls = new ArrayList<>();
      for (int index : step.getValue()) {
        calls.add(entries.get(index).call);
        results[index] = new Expression.ColumnRef(width++, calls.getLast().type());
      }
      Sorting sorting = step.getKey();
      plan =
          QueryBinder.checkDepth(
              new Plan.Window(plan, sorting.partition, sorting.order, List.copyOf(calls)));
    }
    return new Built(plan, List.of(results));
  }

  /** An aggregate of whole partitions shares any other call's order within those partitions. */
  private Sorting sortingFor(Entry entry) {
    return !ignoresOrder(entry.call)
        ? entry.sorting
        : entries.stream()
            .filter(other -> !ignoresOrder(other.call))
            .map(Entry::sorting)
            .filter(other -> other.partition.equals(entry.sorting.partition))
            .findFirst()
            .orElse(entry.sorting);
  }
}
