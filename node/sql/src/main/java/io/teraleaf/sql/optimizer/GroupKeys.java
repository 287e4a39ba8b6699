package io.teraleaf.sql.optimizer;

import io.teraleaf.core.type.Value;
import io.teraleaf.sql.analysis.Determinants;
import io.teraleaf.sql.analysis.Expressions;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Spares an aggregate over joins the keys that its other keys determine. */
final class GroupKeys {
  private GroupKeys() {}

  static Optional<Plan> simplify(Plan plan) {
    if (!(plan instanceof Plan.Aggregate aggregate)
        || aggregate.keys().isEmpty()
        || !Expressions.areDeterministic(aggregate.keys())
        || !Plans.contains(aggregate, Plan.HashJoin.class::isInstance)) {
      return Optional.empty();
    }
    Determinants determinants = new Determinants(aggregate.input());
    return determinants.areUnique(aggregate.keys())
        ? ofSingleRows(aggregate)
        : withFewerKeys(aggregate, determinants);
  }

  /** Where each group is one row, there is nothing to aggregate. */
  private static Optional<Plan> ofSingleRows(Plan.Aggregate aggregate) {
    List<Expression> outputs = new ArrayList<>(aggregate.keys());
    aggregate.calls().forEach(call -> overOneRow(call).ifPresent(outputs::add));
    return outputs.size() == Plans.width(aggregate)
        ? Optional.of(new Plan.Project(aggregate.input(), List.copyOf(outputs)))
        : Optional.empty();
  }

  private static Optional<Expression> overOneRow(AggregateCall call) {
    List<Expression> arguments = call.arguments();
    Expression one = new Expression.Literal(Value.of(1), call.type());
    return switch (call.kind()) {
      case COUNT ->
          Optional.of(
              arguments.isEmpty()
                  ? one
                  : Expressions.choice(
                      Expressions.anyOf(
                          arguments.stream().<Expression>map(Expression.IsNull::new).toList()),
                      new Expression.Literal(Value.of(0), call.type()),
                      one));
      case MERGE_COUNTS, SUM, MIN, MAX, ANY_VALUE ->
          Optional.of(Coercions.cast(arguments.getFirst(), call.type()));
      default -> Optional.empty();
    };
  }

  private static Optional<Plan> withFewerKeys(Plan.Aggregate aggregate, Determinants determinants) {
    List<Expression> keys = new ArrayList<>(aggregate.keys());
    // Strings cost most to hash, so they are the first to go.
    for (Expression key :
        aggregate.keys().reversed().stream()
            .sorted(Comparator.comparing(each -> !each.type().isString()))
            .toList()) {
      List<Expression> others = new ArrayList<>(keys);
      others.remove(key);
      if (!others.isEmpty() && determinants.determine(others, key)) {
        keys = others;
      }
    }
    if (keys.size() == aggregate.keys().size()) {
      return Optional.empty();
    }
    List<AggregateCall> calls = new ArrayList<>(aggregate.calls());
    List<Expression> outputs = new ArrayList<>();
    for (Expression key : aggregate.keys()) {
      int place = keys.indexOf(key);
      if (place < 0) {
        place = keys.size() + calls.size();
        calls.add(new AggregateCall(AggregateCall.Kind.ANY_VALUE, List.of(key), false, key.type()));
      }
      outputs.add(new Expression.ColumnRef(place, key.type()));
    }
    Plan grouped = new Plan.Aggregate(aggregate.input(), List.copyOf(keys), List.copyOf(calls));
    outputs.addAll(
        Plans.columnsOf(grouped).subList(keys.size(), keys.size() + aggregate.calls().size()));
    return Optional.of(new Plan.Project(grouped, List.copyOf(outputs)));
  }
}
