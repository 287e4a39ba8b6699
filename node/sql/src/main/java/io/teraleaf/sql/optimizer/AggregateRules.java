package io.teraleaf.sql.optimizer;

import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plan.Aggregate;
import io.teraleaf.sql.plan.Plan.Sort;
import io.teraleaf.sql.plan.Plans;
import java.util.Optional;

/** Removes work that an aggregate makes needless. */
final class AggregateRules {
  private AggregateRules() {}

  static Optional<Plan> dropSortBelow(Plan plan) {
    return plan instanceof Aggregate aggregate
            && aggregate.input() instanceof Sort sort
            && aggregate.calls().stream().noneMatch(AggregateCall::followsInputOrder)
        ? Optional.of(Plans.withInput(aggregate, sort.input()))
        : Optional.empty();
  }

  static Optional<Plan> replaceEmpty(Plan plan) {
    return plan instanceof Aggregate aggregate
            && aggregate.keys().isEmpty()
            && aggregate.calls().isEmpty()
        ? Optional.of(Plans.ONE_ROW)
        : Optional.empty();
  }
}
