package io.teraleaf.sql.optimizer;

import io.teraleaf.sql.expression.Expression;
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
          ProjectRules::mergeIntoJoin,
          LimitRules::pushBelowProject,
          SessionRules::sortFirst,
          SessionRules::limitFirst,
          LimitRules::sortOnlyTheTop,
          AggregateRules::dropSortBelow,
          AggregateRules::replaceEmpty);

  private Optimizer() {}

  /** The estimates are consulted only for joins. */
  public static Plan optimize(Plan plan, Estimates estimates) {
    Plan joined = new JoinPlanner(estimates).plan(simplify(plan));
    return new Distribution(estimates).distribute(simplify(ColumnPruning.prune(joined)));
  }

  /** A fragment that gives only the rows which pass more conditions. */
  public static Plan narrow(Plan fragment, List<Expression> conditions) {
    return simplify(Plans.filtered(fragment, conditions));
  }

  /** If an optimized plan ends in a sort, one that finds only its first rows. */
  public static Optional<Plan> firstRows(Plan plan, long count) {
    return switch (plan) {
      case Plan.Project project ->
          firstRows(project.input(), count).map(input -> Plans.withInput(project, input));
      case Plan.Sort sort ->
          LimitRules.sortOnlyTheTop(new Plan.Limit(sort, 0, count))
              .map(top -> Distribution.splitLimit(top).orElse(top));
      default -> Optional.empty();
    };
  }

  /** Applies rules from the bottom up until none applies. */
  static Plan simplify(Plan plan) {
    Plan current = Plans.mapInputs(plan, Optimizer::simplify);
    Optional<Plan> rewritten = firstThatApplies(SIMPLIFY, current);
    while (rewritten.isPresent()) {
      current = Plans.mapInputs(rewritten.get(), Optimizer::simplify);
      rewritten = firstThatApplies(SIMPLIFY, current);
    }
    return current;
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
