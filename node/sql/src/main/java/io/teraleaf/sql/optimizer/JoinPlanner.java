package io.teraleaf.sql.optimizer;

import io.teraleaf.sql.analysis.Conditions;
import io.teraleaf.sql.analysis.HashJoins;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.optimizer.JoinRegion.Member;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.session.OptimizerRule;
import io.teraleaf.sql.session.OptimizerRules;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Replaces each bound join with hash joins, and takes every condition as far down as it may go. */
final class JoinPlanner {
  private final Estimates estimates;
  private final OptimizerRules rules;
  private final Simplifier simplifier;

  JoinPlanner(Estimates estimates, OptimizerRules rules, Simplifier simplifier) {
    this.estimates = estimates;
    this.rules = rules;
    this.simplifier = simplifier;
  }

  /** The plan must have been simplified, so that its filters lie directly on its joins. */
  Plan plan(Plan plan) {
    if (rules.has(OptimizerRule.PUSH_FILTERS)) {
      if (!(plan instanceof Plan.Project) && JoinRegion.startsAt(plan)) {
        JoinRegion region = new JoinRegion(plan);
        // A projection that is too large to open up hides the joins below it.
        if (region.members.size() > 1) {
          return plan(region);
        }
      } else if (plan instanceof Plan.Filter filter && JoinRegion.startsAt(filter.input())) {
        List<Expression> random = new ArrayList<>(Plans.conjuncts(filter.condition()));
        List<Expression> others = take(random, Expression::isDeterministic);
        return Plans.filtered(plan(Plans.filtered(filter.input(), others)), random);
      }
    }
    Plan current = Plans.mapInputs(plan, this::plan);
    if (!(current instanceof Plan.Join join)) {
      return current;
    }
    Plan.HashJoin asWritten = HashJoins.of(join);
    return estimates.rows(join.left()) < estimates.rows(join.right())
        ? asWritten.flipped()
        : asWritten;
  }

  private Plan plan(JoinRegion region) {
    if (rules.has(OptimizerRule.SIMPLIFY_JOINS)) {
      JoinKinds.simplify(region);
    }
    List<Expression> known = withImplied(region.conditions, region.members);
    List<Expression> open = new ArrayList<>(known);
    List<Member> members = new ArrayList<>();
    for (Member member : region.members) {
      members.add(
          member.isAttached()
              ? attached(member, known)
              : planned(member, take(open, each -> each.isConstant() || member.covers(each))));
    }
    JoinGraph graph = new JoinGraph(members, open, estimates);
    JoinOrder order = new JoinOrder(graph);
    JoinOrder.Tree tree =
        rules.has(OptimizerRule.JOIN_ORDER) ? order.cheapest() : order.asWritten();
    return new JoinBuilder(graph).build(tree, region.outputs());
  }

  /** What holds for all of the region's rows may imply conditions on an attached member too. */
  private Member attached(Member member, List<Expression> ofRegion) {
    List<Expression> between = new ArrayList<>(factored(member.conditions()));
    List<Expression> known = new ArrayList<>(between);
    ofRegion.stream().filter(each -> !member.isReadBy(each)).forEach(known::add);
    List<Expression> own = take(withImplied(known, List.of(member)), member::covers);
    between.removeIf(member::covers);
    return planned(member.with(member.kind(), List.copyOf(between), member.test()), own);
  }

  private Member planned(Member member, List<Expression> conditions) {
    return member.with(
        plan(simplifier.simplify(Plans.filtered(member.plan(), member.own(conditions)))));
  }

  private List<Expression> factored(List<Expression> conditions) {
    return rules.has(OptimizerRule.IMPLY_CONDITIONS)
        ? conditions.stream().flatMap(each -> Disjunctions.factored(each).stream()).toList()
        : conditions;
  }

  private List<Expression> withImplied(List<Expression> conditions, List<Member> members) {
    if (!rules.has(OptimizerRule.IMPLY_CONDITIONS)) {
      return new ArrayList<>(conditions);
    }
    List<Expression> all = new ArrayList<>();
    for (Expression condition : factored(conditions)) {
      all.add(condition);
      members.forEach(member -> all.addAll(Disjunctions.impliedFor(condition, member::has)));
    }
    return Conditions.withImplied(all);
  }

  /** Removes the conditions that pass a test, and gives them. */
  private static List<Expression> take(List<Expression> conditions, Predicate<Expression> test) {
    List<Expression> taken = new ArrayList<>();
    conditions.removeIf(condition -> test.test(condition) && taken.add(condition));
    return taken;
  }
}
