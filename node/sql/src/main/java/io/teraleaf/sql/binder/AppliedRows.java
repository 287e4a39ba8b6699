package io.teraleaf.sql.binder;

import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.And;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.Expression.IsNull;
import io.teraleaf.sql.expression.Expression.Not;
import io.teraleaf.sql.expression.Expression.Or;
import io.teraleaf.sql.expression.Expression.When;
import io.teraleaf.sql.plan.JoinKind;
import io.teraleaf.sql.plan.OuterRefs;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.text.Literals;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An operator's input, to which each subquery in its expressions adds columns. A scalar subquery in
 * a branch is emptied for the rows that do not take it, so that they cannot fail with 1242.
 */
final class AppliedRows {
  /** Conditions under which a part is evaluated: these, and those further out. */
  private record Guard(@Nullable Guard outer, Expression condition) {}

  private record Added(SubqueryCalls.Run run, List<Expression> guards, int firstColumn) {}

  private final BindingContext context;
  private final SubqueryCalls calls;
  private final List<Added> added = new ArrayList<>();
  private Plan plan;

  AppliedRows(BindingContext context, Plan input) {
    this.context = context;
    calls = context.subqueryCalls();
    plan = input;
  }

  Plan plan() {
    return plan;
  }

  /** The expression over {@link #plan()}, with a column for each subquery. */
  Expression extract(Expression expression) {
    return extract(expression, null, true);
  }

  /** Drops the rows that do not pass a condition. */
  void keep(Expression condition) {
    Expression plain = extract(condition);
    plan = new Plan.Filter(plan, plain);
  }

  /** Branches within a subquery's test may depend on its own rows, and so guard nothing. */
  private Expression extract(Expression part, @Nullable Guard guard, boolean branchesGuard) {
    if (!SubqueryCalls.occurIn(part)) {
      return part;
    }
    if (SubqueryCalls.isCall(part)) {
      Expression call = part.mapChildren(child -> extract(child, guard, false));
      return new ColumnRef(
          firstColumn(calls.run(call), guard) + SubqueryCalls.column(call), call.type());
    }
    Expression shape = branchesGuard ? part : Literals.NULL;
    return switch (shape) {
      case And all -> new And(inTurn(all.terms(), guard, term -> isNotTrue(new Not(term))));
      case Or any -> new Or(inTurn(any.terms(), guard, AppliedRows::isNotTrue));
      case Call call when call.function().equals("coalesce") ->
          new Call(
              call.function(),
              inTurn(call.arguments(), guard, IsNull::new),
              call.type(),
              call.deterministic());
      case Expression.Case choice -> choice(choice, guard);
      default -> part.mapChildren(child -> extract(child, guard, branchesGuard));
    };
  }

  private List<Expression> inTurn(
      List<Expression> parts, @Nullable Guard outer, UnaryOperator<Expression> goesOn) {
    List<Expression> plain = new ArrayList<>();
    Guard guard = outer;
    for (Expression part : parts) {
      plain.add(extract(part, guard, true));
      guard = new Guard(guard, goesOn.apply(plain.getLast()));
    }
    return List.copyOf(plain);
  }

  private Expression choice(Expression.Case choice, @Nullable Guard outer) {
    List<When> branches = new ArrayList<>();
    Guard guard = outer;
    for (When branch : choice.branches()) {
      Expression condition = extract(branch.condition(), guard, true);
      branches.add(
          new When(condition, extract(branch.result(), new Guard(guard, condition), true)));
      guard = new Guard(guard, isNotTrue(condition));
    }
    return new Expression.Case(
        List.copyOf(branches), extract(choice.otherwise(), guard, true), choice.type());
  }

  private static Expression isNotTrue(Expression condition) {
    return new Not(
        Coercions.compare(ComparisonOperator.NULL_SAFE_EQUAL, new Not(condition), Literals.of(0)));
  }

  private int firstColumn(SubqueryCalls.Run run, @Nullable Guard guard) {
    SubqueryCalls.Body body = calls.body(run);
    List<Expression> guards =
        body.kind() == JoinKind.SINGLE && !hasAtMostOneRow(body.plan())
            ? conditions(guard)
            : List.of();
    for (Added earlier : added) {
      if (earlier.run.equals(run) && guards.containsAll(earlier.guards)) {
        return earlier.firstColumn;
      }
    }
    context.countQueries(1);
    int width = plan.types().size();
    int correlation = context.newNumber();
    Plan subquery =
        Plans.filtered(
            OuterRefs.replace(
                body.plan(),
                body.correlation(),
                value -> OuterRefs.fromInside(run.values().get(value.column()), correlation)),
            guards.stream()
                .map(condition -> OuterRefs.fromInside(condition, correlation))
                .toList());
    List<Expression> test =
        run.test().stream()
            .map(term ->
                OuterRefs.replace(
                    term,
                    body.candidates(),
                    value -> new ColumnRef(width + value.column(), value.type())))
            .toList();
    plan = new Plan.Apply(plan, subquery, correlation, body.kind(), test);
    added.add(new Added(run, guards, width));
    QueryBinder.checkDepth(added.size());
    return width;
  }

  /** A random condition could not be repeated. */
  private static List<Expression> conditions(@Nullable Guard innermost) {
    List<Expression> conditions = new ArrayList<>();
    for (Guard guard = innermost; guard != null; guard = guard.outer) {
      if (guard.condition.isDeterministic()) {
        conditions.add(guard.condition);
      }
    }
    return conditions.reversed();
  }

  private static boolean hasAtMostOneRow(Plan plan) {
    return switch (plan) {
      case Plan.Aggregate aggregate -> aggregate.keys().isEmpty();
      case Plan.Limit limit -> limit.count() <= 1;
      case Plan.Values values -> values.rows().size() <= 1;
      case Plan.Project _, Plan.Filter _, Plan.Sort _ ->
          hasAtMostOneRow(((Plan.Unary) plan).input());
      default -> false;
    };
  }
}
