package io.teraleaf.sql.optimizer;

import io.teraleaf.core.collect.Lists;
import io.teraleaf.sql.analysis.Conditions;
import io.teraleaf.sql.analysis.Determinants;
import io.teraleaf.sql.analysis.Expressions;
import io.teraleaf.sql.analysis.HashJoins;
import io.teraleaf.sql.analysis.Repeatability;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.JoinKind;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Turns joins that cannot be reordered into ones that can. */
final class JoinRules {
  private JoinRules() {}

  static Optional<Plan> liftRandomConditions(Plan plan) {
    if (!(plan instanceof Plan.Join join)
        || join.kind() != JoinKind.INNER
        || Expressions.areDeterministic(join.conditions())) {
      return Optional.empty();
    }
    List<Expression> kept = new ArrayList<>();
    List<Expression> random = new ArrayList<>();
    join.conditions().forEach(each -> (each.isDeterministic() ? kept : random).add(each));
    return Optional.of(
        Plans.filtered(
            new Plan.Join(join.left(), join.right(), List.copyOf(kept), JoinKind.INNER), random));
  }

  /** A full join need not add rows that a filter drops. */
  static Optional<Plan> fullToLeft(Plan plan) {
    if (!(plan instanceof Plan.Filter(Plan.Join join, Expression condition))
        || join.kind() != JoinKind.FULL) {
      return Optional.empty();
    }
    int leftWidth = Plans.width(join.left());
    int rightWidth = Plans.width(join.right());
    if (Conditions.rejectsNulls(condition, column -> column < leftWidth)) {
      return Optional.of(
          new Plan.Filter(
              new Plan.Join(join.left(), join.right(), join.conditions(), JoinKind.LEFT),
              condition));
    }
    if (!Conditions.rejectsNulls(condition, column -> column >= leftWidth)) {
      return Optional.empty();
    }
    UnaryOperator<List<Expression>> swapped =
        expressions ->
            expressions.stream()
                .map(each ->
                    Plans.renumbered(each, at -> at < leftWidth ? at + rightWidth : at - leftWidth))
                .toList();
    Plan mirrored =
        new Plan.Join(
            /* left= */ join.right(),
            /* right= */ join.left(),
            swapped.apply(join.conditions()),
            JoinKind.LEFT);
    return Optional.of(
        new Plan.Filter(
            new Plan.Project(mirrored, swapped.apply(Plans.columnsOf(join))), condition));
  }

  /** A left join changes nothing if no row has two partners and nobody reads theirs. */
  static Optional<Plan> dropUnreadSide(Plan plan) {
    if (!(plan instanceof Plan.HashJoin given)
        || (given.kind() != JoinKind.LEFT && given.kind() != JoinKind.MARK)) {
      return Optional.empty();
    }
    Plan.HashJoin join = HashJoins.leftFirst(given);
    int width = Plans.width(join.probe());
    if (join.columns().stream().anyMatch(column -> column >= width)
        || Repeatability.hasEffects(join.build())
        || !Expressions.areDeterministic(Plans.ownExpressions(join))
        || (join.kind() == JoinKind.LEFT
            && !new Determinants(join.build()).areUnique(HashJoins.buildKeys(join)))) {
      return Optional.empty();
    }
    List<Expression> left = Plans.columnsOf(join.probe());
    return Optional.of(new Plan.Project(join.probe(), Lists.pick(left, join.columns())));
  }
}
