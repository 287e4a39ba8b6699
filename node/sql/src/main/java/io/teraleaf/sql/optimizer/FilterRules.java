package io.teraleaf.sql.optimizer;

import io.teraleaf.core.order.SortColumn;
import io.teraleaf.sql.analysis.Conditions;
import io.teraleaf.sql.analysis.Expressions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plan.Filter;
import io.teraleaf.sql.plan.Plan.Project;
import io.teraleaf.sql.plan.Plan.Scan;
import io.teraleaf.sql.plan.Plan.Sort;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Moves conditions towards the scan. Those that are not deterministic stay out of it. */
final class FilterRules {
  private FilterRules() {}

  static Optional<Plan> mergeFilters(Plan plan) {
    return plan instanceof Filter(Filter(Plan input, Expression first), Expression second)
        ? Optional.of(
            Plans.filtered(
                input, Expressions.concat(Plans.conjuncts(first), Plans.conjuncts(second))))
        : Optional.empty();
  }

  static Optional<Plan> pushBelowSort(Plan plan) {
    return plan instanceof Filter(Sort(Plan input, List<SortColumn> keys), Expression condition)
        ? Optional.of(new Sort(new Filter(input, condition), keys))
        : Optional.empty();
  }

  static Optional<Plan> pushBelowProject(Plan plan) {
    if (!(plan instanceof Filter(Project project, Expression condition))) {
      return Optional.empty();
    }
    Inlining inlining = new Inlining(project);
    if (!inlining.staysSmall(List.of(condition))) {
      return Optional.empty();
    }
    return split(
        condition,
        term -> inlining.apply(term).isDeterministic(),
        pushed ->
            new Project(
                Plans.filtered(project.input(), pushed.stream().map(inlining::apply).toList()),
                project.outputs()));
  }

  /** Whole groups are dropped before they are made. */
  static Optional<Plan> pushBelowAggregate(Plan plan) {
    if (!(plan instanceof Filter(Plan.Aggregate aggregate, Expression condition))) {
      return Optional.empty();
    }
    List<Expression> keys = aggregate.keys();
    Inlining inlining = new Inlining(new Project(aggregate.input(), keys));
    return split(
        condition,
        term ->
            picksGroups(term, column -> column < keys.size())
                && inlining.staysSmall(List.of(term))
                && inlining.apply(term).isDeterministic(),
        pushed -> filteredBelow(aggregate, Expressions.inlined(pushed, keys)));
  }

  static Optional<Plan> pushBelowWindow(Plan plan) {
    return plan instanceof Filter(Plan.Window window, Expression condition)
        ? split(
            condition,
            term -> picksGroups(term, window.partition()::contains),
            pushed -> filteredBelow(window, pushed))
        : Optional.empty();
  }

  private static boolean picksGroups(Expression term, IntPredicate keys) {
    return Conditions.readsOnly(term, keys)
        && term.isDeterministic()
        && Conditions.treatsEqualsAlike(term);
  }

  private static Plan filteredBelow(Plan operator, List<Expression> conditions) {
    return Plans.mapInputs(operator, input -> Plans.filtered(input, conditions));
  }

  static Optional<Plan> pushIntoUnion(Plan plan) {
    return plan instanceof Filter(Plan.Union union, Expression condition)
        ? split(condition, Expression::isDeterministic, pushed -> filteredBelow(union, pushed))
        : Optional.empty();
  }

  static Optional<Plan> pushBelowApply(Plan plan) {
    if (!(plan instanceof Filter(Plan.Apply apply, Expression condition))) {
      return Optional.empty();
    }
    int width = Plans.width(apply.input());
    return split(
        condition,
        term ->
            term.isDeterministic()
                && term.inputColumns().stream().allMatch(column -> column < width),
        pushed ->
            new Plan.Apply(
                Plans.filtered(apply.input(), pushed),
                apply.subquery(),
                apply.correlation(),
                apply.kind(),
                apply.test()));
  }

  static Optional<Plan> pushIntoScan(Plan plan) {
    if (!(plan instanceof Filter(Scan scan, Expression condition))) {
      return Optional.empty();
    }
    UnaryOperator<Expression> onTable =
        term ->
            Widenings.removeFrom(term)
                .mapColumns(
                    column -> new ColumnRef(scan.columns().get(column.index()), column.type()));
    return split(
        condition,
        Expression::isDeterministic,
        pushed ->
            new Scan(
                scan.table(),
                scan.columns(),
                Expressions.concat(scan.conditions(), pushed.stream().map(onTable).toList())));
  }

  /** Filters, by the terms that cannot move, the plan that takes in those that can. */
  private static Optional<Plan> split(
      Expression condition,
      Predicate<Expression> canMove,
      Function<List<Expression>, Plan> takeIn) {
    List<Expression> moved = new ArrayList<>();
    List<Expression> kept = new ArrayList<>();
    for (Expression term : Plans.conjuncts(condition)) {
      (canMove.test(term) ? moved : kept).add(term);
    }
    return moved.isEmpty()
        ? Optional.empty()
        : Optional.of(Plans.filtered(takeIn.apply(moved), kept));
  }
}
