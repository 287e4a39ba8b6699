package io.teraleaf.sql.optimizer;

import io.teraleaf.core.collect.Lists;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.Placements;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plan.Aggregate;
import io.teraleaf.sql.plan.Plan.Gather;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Puts a Gather on each scan, and lifts it past each operator that leaves can run. */
final class Distribution {
  /**
   * From so many rows or groups on, it pays to spare the aggregator at the price of a round trip.
   */
  private static final double MANY_ROWS = 50_000;

  private final Estimates estimates;

  Distribution(Estimates estimates) {
    this.estimates = estimates;
  }

  Plan distribute(Plan plan) {
    if (plan instanceof Plan.Scan) {
      return new Gather(plan);
    }
    Plan current = Plans.mapInputs(plan, this::distribute);
    return SessionRules.needsSession(current) ? current : onLeaves(current).orElse(current);
  }

  private Optional<Plan> onLeaves(Plan plan) {
    return switch (plan) {
      case Plan.HashJoin join -> new JoinPlacement(estimates).place(join);
      case Plan.Union union -> union(union);
      case Plan.Unary operator when operator.input() instanceof Gather(Plan fragment) ->
          switch (operator) {
            case Plan.Filter _, Plan.Project _, Plan.Expand _ ->
                Optional.of(new Gather(Plans.withInput(operator, fragment)));
            case Aggregate aggregate -> aggregate(aggregate, fragment);
            case Plan.Window window -> window(window, fragment);
            default -> splitLimit(operator);
          };
      default -> Optional.empty();
    };
  }

  static Optional<Plan> splitLimit(Plan plan) {
    return switch (plan) {
      case Plan.TopN top when top.input() instanceof Gather(Plan fragment) ->
          Optional.of(Plans.withInput(top, new Gather(Plans.withInput(top, fragment))));
      case Plan.Limit limit when limit.input() instanceof Gather(Plan fragment) ->
          Optional.of(
              Plans.withInput(
                  limit, new Gather(new Plan.Limit(fragment, 0, LimitRules.rowsRead(limit)))));
      default -> Optional.empty();
    };
  }

  private Optional<Plan> aggregate(Aggregate aggregate, Plan fragment) {
    Optional<AggregateSplit> split = AggregateSplit.of(aggregate, fragment);
    if (aggregate.keys().isEmpty()) {
      return overDistinctValues(aggregate, fragment)
          .or(() -> split.map(AggregateSplit::mergedOnAggregator));
    }
    Plan gathered = split.<Plan>map(AggregateSplit::partial).orElse(fragment);
    return byKeys(aggregate, fragment, aggregate.keys(), gathered)
        .or(() -> split.map(AggregateSplit::mergedOnAggregator));
  }

  /** Where each distinct value is on one leaf, the leaves' counts and sums of them add up. */
  private Optional<Plan> overDistinctValues(Aggregate aggregate, Plan fragment) {
    List<AggregateCall> calls = aggregate.calls();
    if (calls.isEmpty()) {
      return Optional.empty();
    }
    List<Expression> values = calls.getFirst().arguments();
    if (!calls.stream()
        .allMatch(call ->
            call.distinct()
                && call.arguments().equals(values)
                && values.size() == 1
                && (call.kind() == AggregateCall.Kind.COUNT
                    || call.kind() == AggregateCall.Kind.SUM))) {
      return Optional.empty();
    }
    Aggregate distinct = new Aggregate(fragment, values, List.of());
    List<AggregateCall> plain =
        calls.stream()
            .map(call ->
                new AggregateCall(call.kind(), Plans.columnsOf(distinct), false, call.type()))
            .toList();
    return byKeys(distinct, fragment, values, distinct)
        .flatMap(gather -> onLeaves(new Aggregate(gather, List.of(), plain)));
  }

  private Optional<Plan> window(Plan.Window window, Plan fragment) {
    List<Expression> keys = Lists.pick(Plans.columnsOf(fragment), window.partition());
    return keys.isEmpty() ? Optional.empty() : byKeys(window, fragment, keys, fragment);
  }

  /**
   * Runs an operator on the leaves, each of which has or is sent all rows of some keys.
   *
   * @param gathered what the aggregator would otherwise have to read
   */
  private Optional<Plan> byKeys(
      Plan.Unary operator, Plan fragment, List<Expression> keys, Plan gathered) {
    if (Placements.home(fragment).options().reference()) {
      return Optional.empty();
    }
    if (Placements.keepsTogether(fragment, keys)) {
      return Optional.of(new Gather(Plans.withInput(operator, fragment)));
    }
    return keys.stream().allMatch(Expression::isDeterministic)
            && estimates.rows(gathered) >= MANY_ROWS
        ? Optional.of(
            new Gather(Plans.withInput(operator, new Plan.Exchange(new Gather(fragment), keys))))
        : Optional.empty();
  }

  /** A small union stays on the aggregator, where each input asks only the partitions it needs. */
  private Optional<Plan> union(Plan.Union union) {
    List<Plan> fragments = new ArrayList<>();
    for (Plan input : union.inputs()) {
      if (!(input instanceof Gather(Plan fragment))) {
        return Optional.empty();
      }
      fragments.add(fragment);
    }
    String database = Placements.home(fragments.getFirst()).database();
    return fragments.stream()
                .map(Placements::home)
                .allMatch(home -> !home.options().reference() && home.database().equals(database))
            && estimates.rows(union) >= MANY_ROWS
        ? Optional.of(new Gather(new Plan.Union(List.copyOf(fragments))))
        : Optional.empty();
  }
}
