package io.teraleaf.sql.optimizer;

import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * An aggregate in two halves: one that each leaf runs on its own rows, and one that merges theirs.
 * Leaves cannot count distinct values for one another, so they group by those values too.
 */
public record AggregateSplit(
    Plan.Aggregate partial, List<Expression> keys, List<AggregateCall> merging) {
  /** Nothing if some call has no partial result. */
  static Optional<AggregateSplit> of(Plan.Aggregate whole, Plan fragment) {
    List<AggregateCall> calls = whole.calls();
    if (!calls.stream().allMatch(call -> call.distinct() || call.isSplittable())) {
      return Optional.empty();
    }
    List<Expression> partialKeys = new ArrayList<>(whole.keys());
    List<AggregateCall> merging = new ArrayList<>(calls);
    for (int index = 0; index < calls.size(); index++) {
      AggregateCall call = calls.get(index);
      if (call.distinct()) {
        List<Expression> arguments =
            call.arguments().stream().map(argument -> asKey(argument, partialKeys)).toList();
        merging.set(index, call.withArguments(arguments));
      }
    }
    List<AggregateCall> partialCalls = new ArrayList<>();
    for (int index = 0; index < calls.size(); index++) {
      AggregateCall call = calls.get(index);
      if (!call.distinct()) {
        AggregateCall partial = call.partial();
        int column = partialKeys.size() + partialCalls.size();
        merging.set(index, call.merging(new Expression.ColumnRef(column, partial.type())));
        partialCalls.add(partial);
      }
    }
    return Optional.of(
        new AggregateSplit(
            new Plan.Aggregate(fragment, List.copyOf(partialKeys), List.copyOf(partialCalls), true),
            Plans.references(whole.keys().stream().map(Expression::type).toList()),
            List.copyOf(merging)));
  }

  private static Expression asKey(Expression argument, List<Expression> keys) {
    int index = argument.isDeterministic() ? keys.indexOf(argument) : -1;
    if (index < 0) {
      index = keys.size();
      keys.add(argument);
    }
    return new Expression.ColumnRef(index, argument.type());
  }

  Plan mergedOnAggregator() {
    // Few groups are expected, and being ready to pass rows on would cost the leaf a thread.
    Plan whole = new Plan.Aggregate(partial.input(), partial.keys(), partial.calls());
    return new Plan.Aggregate(new Plan.Gather(whole), keys, merging);
  }

  /**
   * Has groups travel rather than rows. It is left until a plan runs, because on one leaf nothing
   * travels, and a single aggregate is then half the work.
   */
  public static Plan acrossExchange(Plan.Aggregate whole, Plan.Exchange exchange) {
    return of(whole, ((Plan.Gather) exchange.input()).input())
        .map(split ->
            new Plan.Aggregate(
                new Plan.Exchange(new Plan.Gather(split.partial), split.keys),
                split.keys,
                split.merging))
        .orElse(whole);
  }
}
