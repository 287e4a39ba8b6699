package io.teraleaf.sql.decorrelation;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.analysis.Conditions;
import io.teraleaf.sql.analysis.Correlation;
import io.teraleaf.sql.analysis.Expressions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.ExpressionSizes;
import io.teraleaf.sql.plan.JoinKind;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Moves all that a subquery does with the outer row to its top. */
final class Lifting {
  /** Each level may repeat the outputs of the one below, and so double their size. */
  private static final int MAX_INLINED_NODES = 10_000;

  private final Correlation correlation;

  Lifting(Correlation correlation) {
    this.correlation = correlation;
  }

  Optional<Lifted> lift(Plan plan) {
    if (!correlation.occursIn(plan)) {
      return Optional.of(new Lifted(plan, List.of(), Plans.columnsOf(plan)));
    }
    Optional<Lifted> lifted =
        switch (plan) {
          case Plan.Filter filter -> lift(filter.input()).map(input -> filter(filter, input));
          case Plan.Project project ->
              lift(project.input())
                  .map(input ->
                      new Lifted(
                          input.plan(),
                          input.conditions(),
                          Expressions.inlined(project.outputs(), input.outputs()),
                          input.having()));
          case Plan.Sort sort -> lift(sort.input());
          case Plan.Aggregate aggregate ->
              liftRows(aggregate.input()).flatMap(input -> aggregate(aggregate, input));
          case Plan.Limit limit -> limit(limit);
          case Plan.Join join when join.kind() != JoinKind.FULL -> join(join);
          default -> Optional.empty();
        };
    return lifted.filter(Lifting::isSmall);
  }

  private Optional<Lifted> liftRows(Plan plan) {
    return lift(plan).filter(lifted -> !lifted.isOneRow());
  }

  private static boolean isSmall(Lifted lifted) {
    ExpressionSizes sizes = new ExpressionSizes();
    return Stream.of(lifted.outputs(), lifted.conditions(), lifted.having())
        .filter(Objects::nonNull)
        .flatMap(List::stream)
        .allMatch(each ->
            sizes.nodes(each) <= MAX_INLINED_NODES
                && sizes.depth(each) <= ExpressionSizes.MAX_DEPTH / 4);
  }

  private Lifted filter(Plan.Filter filter, Lifted input) {
    List<Expression> terms =
        Expressions.inlined(Plans.conjuncts(filter.condition()), input.outputs());
    List<Expression> having = input.having();
    return having == null
        ? filtered(input, terms)
        : new Lifted(
            input.plan(), input.conditions(), input.outputs(), Expressions.concat(having, terms));
  }

  private Lifted filtered(Lifted input, List<Expression> terms) {
    List<Expression> lifted = new ArrayList<>(input.conditions());
    List<Expression> kept = new ArrayList<>();
    terms.forEach(term -> (correlation.occursIn(term) ? lifted : kept).add(term));
    return new Lifted(Plans.filtered(input.plan(), kept), List.copyOf(lifted), input.outputs());
  }

  /** Groups also by whatever the outer row must equal. */
  private Optional<Lifted> aggregate(Plan.Aggregate original, Lifted input) {
    var aggregate =
        (Plan.Aggregate)
            Plans.mapExpressions(original, each -> Expressions.inlined(each, input.outputs()));
    if (correlation.occursIn(Plans.expressionsOf(aggregate))) {
      return Optional.empty();
    }
    List<Expression> keys = new ArrayList<>(aggregate.keys());
    return overKeys(input.conditions(), keys)
        .map(conditions -> {
          Plan grouped = new Plan.Aggregate(input.plan(), List.copyOf(keys), aggregate.calls());
          List<Expression> columns = Plans.columnsOf(grouped);
          List<Expression> results = columns.subList(keys.size(), columns.size());
          return aggregate.keys().isEmpty()
              ? new Lifted(grouped, conditions, EmptyGroups.results(aggregate, results), List.of())
              : new Lifted(
                  grouped,
                  conditions,
                  Expressions.concat(columns.subList(0, aggregate.keys().size()), results));
        });
  }

  /**
   * The conditions over a list of keys, which it extends so that each outer row picks one value of
   * each added key. Nothing if one of them is no such equality.
   */
  private Optional<List<Expression>> overKeys(List<Expression> conditions, List<Expression> keys) {
    List<Expression> rewritten = new ArrayList<>();
    for (Expression condition : conditions) {
      if (condition.isConstant()) {
        rewritten.add(condition);
        continue;
      }
      if (Conditions.equality(
              condition, side -> !correlation.occursIn(side), Expression::isConstant)
          .isEmpty()) {
        return Optional.empty();
      }
      rewritten.add(
          condition.mapChildren(
              side -> side.isConstant() ? side : Expressions.placeIn(keys, side)));
    }
    return Optional.of(List.copyOf(rewritten));
  }

  /** Takes the first rows for each value that the outer row may pick. */
  private Optional<Lifted> limit(Plan.Limit limit) {
    Optional<Lifted> lifted = lift(limit.input());
    if (lifted.isEmpty() || lifted.get().isOneRow()) {
      return lifted.filter(_ -> limit.offset() == 0 && limit.count() > 0);
    }
    Lifted input = lifted.get();
    List<Expression> partition = new ArrayList<>();
    return FirstRows.orderOf(limit.input())
        .map(order -> order.inlined(input.outputs()))
        .filter(order ->
            !correlation.occursIn(order.keys())
                && overKeys(input.conditions(), partition).isPresent())
        .map(order ->
            new Lifted(
                FirstRows.ofEach(input.plan(), partition, order, limit),
                input.conditions(),
                input.outputs()));
  }

  private Optional<Lifted> join(Plan.Join join) {
    boolean inner = join.kind() == JoinKind.INNER;
    if (!inner && correlation.occursIn(join.right())) {
      return Optional.empty();
    }
    return liftRows(join.left())
        .flatMap(left -> liftRows(join.right()).flatMap(right -> join(join, left, right)));
  }

  private Optional<Lifted> join(Plan.Join join, Lifted left, Lifted right) {
    int width = Plans.width(left.plan());
    List<Expression> rightOutputs = Expressions.shifted(right.outputs(), width);
    List<Expression> both = Expressions.concat(left.outputs(), rightOutputs);
    List<Expression> on = Expressions.inlined(join.conditions(), both);
    if (join.kind() == JoinKind.INNER) {
      Plan pairs = new Plan.Join(left.plan(), right.plan(), List.of(), JoinKind.INNER);
      List<Expression> conditions =
          Expressions.concat(left.conditions(), Expressions.shifted(right.conditions(), width));
      return Optional.of(filtered(new Lifted(pairs, conditions, both), on));
    }
    List<Expression> test = Expressions.inlined(join.test(), both);
    if (correlation.occursIn(on) || correlation.occursIn(test)) {
      return Optional.empty();
    }
    Expression mark = new Expression.ColumnRef(width, SqlType.BOOLEAN);
    return Optional.of(
        new Lifted(
            new Plan.Join(left.plan(), right.plan(), on, join.kind(), test),
            left.conditions(),
            join.kind().columns(left.outputs(), rightOutputs, mark)));
  }
}
