package io.teraleaf.sql.decorrelation;

import io.teraleaf.sql.analysis.Conditions;
import io.teraleaf.sql.analysis.Correlation;
import io.teraleaf.sql.analysis.Expressions;
import io.teraleaf.sql.analysis.Repeatability;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.JoinKind;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Replaces each Apply by a join. It first tries to make the subquery's correlated conditions those
 * of the join, and then to run the subquery for all distinct outer values at once. An Apply that
 * allows neither stays.
 */
public final class Decorrelation {
  private final Plan.Apply apply;
  private final Correlation correlation;
  private final List<Expression> outer;

  private Decorrelation(Plan.Apply apply) {
    this.apply = apply;
    correlation = new Correlation(apply.correlation());
    outer = Plans.columnsOf(apply.input());
  }

  /** Conditions must not have been moved into the plan's scans yet. */
  public static Plan of(Plan plan) {
    Plan current = Plans.mapInputs(plan, Decorrelation::of);
    return current instanceof Plan.Apply apply
        ? new Decorrelation(apply).asJoin().orElse(apply)
        : current;
  }

  private Optional<Plan> asJoin() {
    Plan subquery = essential(apply.subquery());
    if (correlation.occursIn(subquery) && Repeatability.hasEffects(subquery)) {
      return Optional.empty();
    }
    return new Lifting(correlation)
        .lift(subquery)
        .or(() -> OuterValues.lift(apply.input(), subquery, correlation))
        .map(this::joined);
  }

  /** Without the operators at its top that cannot change the Apply's answer. */
  private Plan essential(Plan subquery) {
    boolean existence = !apply.kind().givesRightColumns() && apply.test().isEmpty();
    return switch (subquery) {
      case Plan.Project project when existence -> essential(project.input());
      case Plan.Sort sort -> essential(sort.input());
      case Plan.Limit(Plan input, long offset, long count)
          when offset == 0
              && (existence ? count > 0 : apply.kind() == JoinKind.SINGLE && count > 1) ->
          essential(input);
      // Repeated rows change no answer but that of a join which gives them.
      case Plan.Aggregate distinct
          when !apply.kind().givesRightColumns()
              && distinct.calls().isEmpty()
              && !distinct.keys().isEmpty()
              && apply.test().stream().allMatch(Conditions::treatsEqualsAlike) ->
          essential(new Plan.Project(distinct.input(), distinct.keys()));
      default -> subquery;
    };
  }

  private Plan joined(Lifted lifted) {
    List<Expression> conditions = overBoth(lifted.conditions());
    List<Expression> outputs = overBoth(lifted.outputs());
    List<Expression> test = Expressions.inlined(apply.test(), Expressions.concat(outer, outputs));
    if (lifted.having() != null) {
      Plan join = new Plan.Join(apply.input(), lifted.plan(), conditions, JoinKind.LEFT);
      return ofOneRow(join, outputs, overBoth(lifted.having()), test);
    }
    if (!apply.kind().givesRightColumns()) {
      return new Plan.Join(apply.input(), lifted.plan(), conditions, apply.kind(), test);
    }
    Plan right = lifted.plan();
    if (apply.kind() != JoinKind.INNER && !outputs.stream().allMatch(this::isNullIfUnmatched)) {
      List<Expression> marked = new ArrayList<>(Plans.columnsOf(right));
      Expression mark = Plans.shifted(Expressions.placeIn(marked, Expressions.TRUE), outer.size());
      right = new Plan.Project(right, List.copyOf(marked));
      outputs =
          outputs.stream()
              .map(each -> isNullIfUnmatched(each) ? each : onlyIf(mark, each))
              .toList();
    }
    return withOuter(new Plan.Join(apply.input(), right, conditions, apply.kind()), outputs);
  }

  /** The answer for a subquery whose one row is at hand, and counts if it passes {@code having}. */
  private Plan ofOneRow(
      Plan join, List<Expression> outputs, List<Expression> having, List<Expression> test) {
    Expression passes = Expressions.allOf(having);
    Expression mark =
        having.isEmpty()
            ? truthOf(test)
            : Expressions.choice(passes, truthOf(test), Expressions.FALSE);
    return switch (apply.kind()) {
      case INNER -> withOuter(Plans.filtered(join, having), outputs);
      case SEMI -> withOuter(Plans.filtered(join, having), List.of());
      case ANTI -> withOuter(new Plan.Filter(join, new Expression.Not(mark)), List.of());
      case MARK -> withOuter(join, List.of(mark));
      case LEFT, SINGLE, FULL ->
          withOuter(
              join,
              having.isEmpty()
                  ? outputs
                  : outputs.stream().map(output -> onlyIf(passes, output)).toList());
    };
  }

  private static Expression truthOf(List<Expression> test) {
    Expression all = Expressions.allOf(test);
    return test.isEmpty() || all instanceof Expression.Logical
        ? all
        : new Expression.Not(new Expression.Not(all));
  }

  private boolean isNullIfUnmatched(Expression output) {
    return Conditions.isNull(output, column -> column >= outer.size());
  }

  private static Expression onlyIf(Expression condition, Expression value) {
    return Expressions.choice(condition, value, Expressions.nullOf(value.type()));
  }

  private Plan withOuter(Plan join, List<Expression> added) {
    return new Plan.Project(join, Expressions.concat(outer, added));
  }

  private List<Expression> overBoth(List<Expression> expressions) {
    return Expressions.shifted(expressions, outer.size()).stream()
        .map(each -> correlation.replace(each, reference -> outer.get(reference.column())))
        .toList();
  }
}
