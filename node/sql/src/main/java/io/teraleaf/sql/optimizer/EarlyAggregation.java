package io.teraleaf.sql.optimizer;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.analysis.Conditions;
import io.teraleaf.sql.analysis.Determinants;
import io.teraleaf.sql.analysis.Expressions;
import io.teraleaf.sql.analysis.HashJoins;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.JoinKind;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plan.HashJoin;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Aggregates one side of a join by its keys first, so that the join sees groups and not rows. A
 * fact table is then grouped on its codes, and its dimensions are looked up once for each group.
 */
final class EarlyAggregation {
  /** The joined rows for each group from which a second aggregate pays. */
  private static final double LEAST_REDUCTION = 4;

  /** With more groups than a scan can keep by code, grouping a row costs more than joining it. */
  private static final double MOST_GROUPS = 1 << 18;

  /** A join that keeps less of a side leaves little to aggregate anyway. */
  private static final double LEAST_KEPT = 0.05;

  private static final double MOSTLY_KEPT = 0.5;

  /** Fewer rows are joined sooner than a second aggregate is set up. */
  private static final double LEAST_ROWS = 2048;

  private static final Set<AggregateCall.Kind> MERGEABLE =
      Set.of(
          AggregateCall.Kind.COUNT,
          AggregateCall.Kind.SUM,
          AggregateCall.Kind.MIN,
          AggregateCall.Kind.MAX);

  private final Estimates estimates;

  EarlyAggregation(Estimates estimates) {
    this.estimates = estimates;
  }

  Optional<Plan> apply(Plan plan) {
    if (!(plan instanceof Plan.Aggregate aggregate && aggregate.input() instanceof HashJoin join)
        || (join.kind() != JoinKind.INNER && join.kind() != JoinKind.LEFT)
        || !aggregate.calls().stream().allMatch(EarlyAggregation::canBeEarly)
        || !Expressions.areDeterministic(aggregate.keys())
        || !Expressions.areDeterministic(Plans.ownExpressions(join))) {
      return Optional.empty();
    }
    return ofProbeSide(aggregate, join, false)
        .or(() -> ofProbeSide(aggregate, join.flipped(), true));
  }

  private static boolean canBeEarly(AggregateCall call) {
    return !call.distinct()
        && MERGEABLE.contains(call.kind())
        && call.arguments().stream().allMatch(EarlyAggregation::cannotFail);
  }

  /** Arguments come to be worked out for rows that the join would have dropped. */
  private static boolean cannotFail(Expression expression) {
    boolean safe =
        switch (expression) {
          case Expression.Call call ->
              Set.of("+", "-", "*").contains(call.function())
                  && call.type().kind() == TypeKind.DECIMAL
                  && call.type().precision() < SqlType.MAX_DECIMAL_DIGITS;
          case Expression.Cast(Expression operand, SqlType type) ->
              operand.type().isExact()
                  && (type.isFloating()
                      || (type.kind() == TypeKind.DECIMAL
                          && type.precision() - type.scale()
                              >= operand.type().precision() - operand.type().scale()));
          default -> true;
        };
    return safe && expression.children().stream().allMatch(EarlyAggregation::cannotFail);
  }

  private Optional<Plan> ofProbeSide(Plan.Aggregate original, HashJoin join, boolean wasBuilt) {
    var aggregate =
        (Plan.Aggregate)
            Plans.mapExpressions(original, each -> Plans.renumbered(each, join.columns()::get));
    if (!canSplit(aggregate, join)) {
      return Optional.empty();
    }
    int width = Plans.width(join.probe());
    List<Expression> keys =
        Stream.concat(
                HashJoins.probeKeys(join).stream(),
                aggregate.keys().stream().filter(key -> reads(key, width)))
            .distinct()
            .toList();
    Plan.Aggregate early = new Plan.Aggregate(join.probe(), keys, aggregate.calls());
    double rows = estimates.rows(join.probe());
    double kept = Math.min(1, estimates.rows(join) / rows);
    if (rows < LEAST_ROWS || kept < LEAST_KEPT) {
      return Optional.empty();
    }
    int distance = Plans.width(early) - width;
    UnaryOperator<Expression> moved =
        each ->
            reads(each, width)
                ? new Expression.ColumnRef(keys.indexOf(each), each.type())
                : Plans.shifted(each, distance);
    HashJoin joined =
        new HashJoin(
            early,
            join.build(),
            join.preserved(),
            join.keys().stream()
                .map(key -> new Plan.JoinKey(moved.apply(key.probe()), key.build(), key.nullSafe()))
                .toList(),
            Expressions.shifted(join.residual(), distance),
            Expressions.range(0, Plans.width(early) + Plans.width(join.build())));
    List<Expression> lateKeys = aggregate.keys().stream().map(moved).toList();
    double groups = estimates.rows(early);
    boolean reduces = groups <= MOST_GROUPS && kept * rows >= LEAST_REDUCTION * groups;
    // If the joined groups are the final ones, the one aggregate has only moved.
    if (!reduces
        && !(kept >= MOSTLY_KEPT
            && groups < rows
            && new Determinants(joined).areUnique(lateKeys))) {
      return Optional.empty();
    }
    // While the other side filters this one, it has to be built first.
    boolean builds = wasBuilt || (kept >= MOSTLY_KEPT && groups < estimates.rows(join.build()));
    return Optional.of(
        new Plan.Aggregate(
            builds ? joined.flipped() : joined, lateKeys, merging(early, isPadded(join))));
  }

  private static boolean canSplit(Plan.Aggregate aggregate, HashJoin join) {
    int width = Plans.width(join.probe());
    IntPredicate ofSide = column -> column < width;
    Predicate<Expression> canMove =
        each ->
            Conditions.readsOnly(each, ofSide)
                && (!isPadded(join) || Conditions.isNull(each, ofSide));
    return !join.keys().isEmpty()
        && join.residual().stream().noneMatch(each -> reads(each, width))
        && aggregate.keys().stream()
            .allMatch(key -> !reads(key, width) || (canMove.test(key) && cannotFail(key)))
        && aggregate.calls().stream().flatMap(call -> call.arguments().stream()).allMatch(canMove);
  }

  private static boolean reads(Expression expression, int probeWidth) {
    return Conditions.reads(expression, column -> column < probeWidth);
  }

  /** Whether the join adds rows with NULLs for the probe side. */
  private static boolean isPadded(HashJoin join) {
    return join.keepsUnmatchedBuild();
  }

  private static List<AggregateCall> merging(Plan.Aggregate early, boolean padded) {
    List<AggregateCall> merging = new ArrayList<>();
    for (AggregateCall call : early.calls()) {
      Expression result =
          new Expression.ColumnRef(early.keys().size() + merging.size(), call.type());
      if (padded && call.kind() == AggregateCall.Kind.COUNT) {
        Value ofPadding = Value.of(call.arguments().isEmpty() ? 1 : 0);
        result =
            Expressions.choice(
                new Expression.IsNull(result),
                new Expression.Literal(ofPadding, call.type()),
                result);
      }
      merging.add(call.merging(result));
    }
    return List.copyOf(merging);
  }
}
