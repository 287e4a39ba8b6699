package io.teraleaf.sql.optimizer;

import io.teraleaf.sql.analysis.Expressions;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.session.OptimizerRule;
import io.teraleaf.sql.session.OptimizerRules;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies the rules that always pay, from the bottom up, until none applies. */
final class Simplifier {
  /** A rule without a switch is always on. */
  private record Switched(@Nullable OptimizerRule by, Rule rule) {}

  private static final List<Switched> LOGICAL =
      List.of(
          new Switched(OptimizerRule.PUSH_FILTERS, FilterRules::mergeFilters),
          new Switched(OptimizerRule.PUSH_FILTERS, FilterRules::pushBelowSort),
          new Switched(OptimizerRule.PUSH_FILTERS, FilterRules::pushBelowProject),
          new Switched(OptimizerRule.PUSH_FILTERS, FilterRules::pushBelowAggregate),
          new Switched(OptimizerRule.PUSH_FILTERS, FilterRules::pushBelowWindow),
          new Switched(OptimizerRule.PUSH_FILTERS, FilterRules::pushBelowApply),
          new Switched(OptimizerRule.PUSH_FILTERS, FilterRules::pushIntoUnion),
          new Switched(OptimizerRule.PUSH_FILTERS, JoinRules::liftRandomConditions),
          new Switched(OptimizerRule.SIMPLIFY_JOINS, JoinRules::fullToLeft),
          new Switched(OptimizerRule.SIMPLIFY_JOINS, JoinRules::dropUnreadSide),
          new Switched(OptimizerRule.MERGE_PROJECTIONS, ProjectRules::removeIdentity),
          new Switched(OptimizerRule.MERGE_PROJECTIONS, ProjectRules::inlineIntoReader),
          new Switched(OptimizerRule.MERGE_PROJECTIONS, ProjectRules::mergeIntoJoin),
          new Switched(null, LimitRules::pushBelowProject),
          new Switched(null, SessionRules::sortFirst),
          new Switched(null, SessionRules::limitFirst),
          new Switched(OptimizerRule.SIMPLIFY_GROUPS, AggregateRules::dropSortBelow),
          new Switched(null, AggregateRules::replaceEmpty));

  private static final List<Switched> ALL =
      Expressions.concat(
          LOGICAL,
          List.of(
              new Switched(OptimizerRule.PUSH_FILTERS, FilterRules::pushIntoScan),
              new Switched(OptimizerRule.TOP_N, LimitRules::sortOnlyTheTop)));

  private final List<Switched> rules;
  private final OptimizerRules switches;
  private final Set<Plan> finished = Collections.newSetFromMap(new IdentityHashMap<>());

  private Simplifier(List<Switched> rules, OptimizerRules switches) {
    this.rules = rules;
    this.switches = switches;
  }

  static Simplifier of(OptimizerRules switches) {
    return new Simplifier(ALL, switches);
  }

  /** Leaves filters, sorts and limits as operators of their own. */
  static Simplifier logical(OptimizerRules switches) {
    return new Simplifier(LOGICAL, switches);
  }

  Plan simplify(Plan plan) {
    Plan current = plan;
    while (!finished.contains(current)) {
      current = Plans.mapInputs(current, this::simplify);
      Optional<Plan> rewritten = firstThatApplies(current);
      if (rewritten.isEmpty()) {
        finished.add(current);
      }
      current = rewritten.orElse(current);
    }
    return current;
  }

  private Optional<Plan> firstThatApplies(Plan plan) {
    for (Switched each : rules) {
      Optional<Plan> rewritten =
          each.by == null || switches.has(each.by) ? each.rule.apply(plan) : Optional.empty();
      if (rewritten.isPresent()) {
        return rewritten;
      }
    }
    return Optional.empty();
  }
}
