package io.teraleaf.sql.optimizer;

import io.teraleaf.core.type.Value;
import io.teraleaf.sql.decorrelation.Decorrelation;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.session.Assumptions;
import io.teraleaf.sql.session.OptimizerRule;
import io.teraleaf.sql.session.OptimizerRules;
import io.teraleaf.sql.session.SessionView;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Takes a bound plan through the passes that make it a distributed one. */
public final class Optimizer {
  private Optimizer() {}

  /** Statistics are consulted only for joins and groups, and noted in the assumptions. */
  public static Plan optimize(
      Plan bound, SessionView session, List<Value> parameters, Assumptions assumptions) {
    OptimizerRules rules = session.optimizerRules();
    boolean joins =
        Plans.contains(bound, part -> part instanceof Plan.Join || part instanceof Plan.Apply);
    Estimates estimates = new Estimates(new SessionFacts(session, parameters, assumptions, joins));
    Simplifier simplifier = Simplifier.of(rules);
    UnaryOperator<Plan> tidy =
        plan ->
            simplifier.simplify(
                rules.has(OptimizerRule.PRUNE_COLUMNS) ? ColumnPruning.prune(plan) : plan);
    Plan plan = bound;
    if (rules.has(OptimizerRule.DECORRELATE)
        && Plans.contains(plan, Plan.Apply.class::isInstance)) {
      plan = Decorrelation.of(Simplifier.logical(rules).simplify(plan));
    }
    plan =
        tidy.apply(new JoinPlanner(estimates, rules, simplifier).plan(simplifier.simplify(plan)));
    if (joins) {
      if (rules.has(OptimizerRule.AGGREGATE_EARLY)) {
        plan = fromTheTop(plan, new EarlyAggregation(estimates)::apply);
      }
      if (rules.has(OptimizerRule.SIMPLIFY_GROUPS)) {
        plan = fromTheTop(plan, GroupKeys::simplify);
      }
      plan = tidy.apply(plan);
    }
    return new Distribution(estimates).distribute(plan);
  }

  /** A fragment that gives only the rows which pass more conditions. */
  public static Plan narrow(Plan fragment, List<Expression> conditions) {
    return Simplifier.of(OptimizerRules.ALL).simplify(Plans.filtered(fragment, conditions));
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

  /** Tries a rule once on each operator, and goes on below what it gives. */
  private static Plan fromTheTop(Plan plan, Rule rule) {
    return Plans.mapInputs(rule.apply(plan).orElse(plan), input -> fromTheTop(input, rule));
  }
}
