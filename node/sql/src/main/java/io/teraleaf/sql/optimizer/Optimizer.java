package io.teraleaf.sql.optimizer;

import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.List;
import java.util.Optional;

/**
 * Runs the rules: first on the plan as a whole, and then to move work from above a Gather below.
 */
public final class Optimizer {
  private static final List<Rule> SIMPLIFY =
      List.of(
          FilterRules::mergeFilters,
          FilterRules::pushBelowSort,
          FilterRules::pushBelowProject,
          FilterRules::pushIntoScan,
          ProjectRules::removeIdentity,
          ProjectRules::inlineIntoReader,
          LimitRules::pushBelowProject,
          SessionRules::limitFirst,
          LimitRules::sortOnlyTheTop,
          AggregateRules::dropSortBelow,
          AggregateRules::replaceEmpty);

  private static final List<Rule> DISTRIBUTE =
      List.of(GatherRules::pushRowOperator, GatherRules::splitAggregate, GatherRules::splitLimit);

  private Optimizer() {}

  public static Plan optimize(Plan plan) {
    return distribute(simplify(ColumnPruning.prune(simplify(plan))));
  }

  /** Applies rules from the bottom up until none applies. */
  private static Plan simplify(Plan plan) {
    Plan current =
        plan instanceof Plan.Unary unary ? Plans.withInput(unary, simplify(unary.input())) : plan;
    Optional<Plan> rewritten = firstThatApplies(SIMPLIFY, current);
    while (rewritten.isPresent()) {
      Plan next = rewritten.get();
      current =
          next instanceof Plan.Unary unary ? Plans.withInput(unary, simplify(unary.input())) : next;
      rewritten = firstThatApplies(SIMPLIFY, current);
    }
    return current;
  }

  /** Puts a Gather on the scan and lifts it past each operator that leaves can run. */
  private static Plan distribute(Plan plan) {
    if (!(plan instanceof Plan.Unary unary)) {
      return plan instanceof Plan.Scan ? new Plan.Gather(plan) : plan;
    }
    Plan current = Plans.withInput(unary, distribute(unary.input()));
    return SessionRules.needsSession(unary)
        ? current
        : firstThatApplies(DISTRIBUTE, current).orElse(current);
  }

  private static Optional<Plan> firstThatApplies(List<Rule> rules, Plan plan) {
    for (Rule rule : rules) {
      Optional<Plan> rewritten = rule.apply(plan);
      if (rewritten.isPresent()) {
        return rewritten;
      }
    }
    return Optional.empty();
  }
}
