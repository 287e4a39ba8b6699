package io.teraleaf.sql.optimizer;

import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plan.Aggregate;
import io.teraleaf.sql.plan.Plan.Filter;
import io.teraleaf.sql.plan.Plan.Gather;
import io.teraleaf.sql.plan.Plan.Limit;
import io.teraleaf.sql.plan.Plan.Project;
import io.teraleaf.sql.plan.Plan.TopN;
import io.teraleaf.sql.plan.Plan.Unary;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Gives the leaves all or part of the operator that reads a Gather. */
final class GatherRules {
  private GatherRules() {}

  static Optional<Plan> pushRowOperator(Plan plan) {
    return plan instanceof Unary operator
            && operator.input() instanceof Gather(Plan fragment)
            && (plan instanceof Filter || plan instanceof Project)
        ? Optional.of(new Gather(Plans.withInput(operator, fragment)))
        : Optional.empty();
  }

  static Optional<Plan> splitLimit(Plan plan) {
    return switch (plan) {
      case TopN top when top.input() instanceof Gather(Plan fragment) ->
          Optional.of(Plans.withInput(top, new Gather(Plans.withInput(top, fragment))));
      case Limit limit when limit.input() instanceof Gather(Plan fragment) ->
          Optional.of(
              Plans.withInput(
                  limit, new Gather(new Limit(fragment, 0, LimitRules.rowsRead(limit)))));
      default -> Optional.empty();
    };
  }

  /** Leaves cannot count distinct values for one another, so they group by those values too. */
  static Optional<Plan> splitAggregate(Plan plan) {
    if (!(plan
        instanceof
        Aggregate(Gather(Plan fragment), List<Expression> keys, List<AggregateCall> calls, _))) {
      return Optional.empty();
    }
    List<Expression> partialKeys = new ArrayList<>(keys);
    List<AggregateCall> merging = new ArrayList<>(calls);
    for (int index = 0; index < calls.size(); index++) {
      AggregateCall call = calls.get(index);
      if (call.distinct()) {
        List<Expression> arguments =
            call.arguments().stream().map(argument -> asKey(argument, partialKeys)).toList();
        merging.set(index, new AggregateCall(call.kind(), arguments, true, call.type()));
      }
    }
    List<AggregateCall> partialCalls = new ArrayList<>();
    for (int index = 0; index < calls.size(); index++) {
      AggregateCall call = calls.get(index);
      if (!call.distinct()) {
        Expression partial = new ColumnRef(partialKeys.size() + partialCalls.size(), call.type());
        AggregateCall.Kind kind =
            call.kind() == AggregateCall.Kind.COUNT ? AggregateCall.Kind.MERGE_COUNTS : call.kind();
        merging.set(index, new AggregateCall(kind, List.of(partial), false, call.type()));
        partialCalls.add(call);
      }
    }
    Plan partial =
        new Aggregate(fragment, List.copyOf(partialKeys), List.copyOf(partialCalls), true);
    return Optional.of(
        new Aggregate(
            new Gather(partial),
            Plans.references(keys.stream().map(Expression::type).toList()),
            List.copyOf(merging)));
  }

  private static Expression asKey(Expression argument, List<Expression> keys) {
    int index = argument.isDeterministic() ? keys.indexOf(argument) : -1;
    if (index < 0) {
      index = keys.size();
      keys.add(argument);
    }
    return new ColumnRef(index, argument.type());
  }
}
