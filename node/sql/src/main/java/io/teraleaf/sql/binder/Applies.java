package io.teraleaf.sql.binder;

import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.Expression.OuterRef;
import io.teraleaf.sql.plan.JoinKind;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Replaces the {@link SubqueryCalls} of a bound plan with Apply operators. */
final class Applies {
  private final BindingContext context;

  Applies(BindingContext context) {
    this.context = context;
  }

  Plan expand(Plan plan) {
    return context.subqueryCalls().isEmpty() ? plan : expand(plan, 1);
  }

  private Plan expand(Plan plan, int depth) {
    QueryBinder.checkDepth(depth);
    return Plans.ownExpressions(plan).stream().anyMatch(SubqueryCalls::occurIn)
        ? expand(withoutCalls(plan), depth)
        : Plans.mapInputs(plan, input -> expand(input, depth + 1));
  }

  private Plan withoutCalls(Plan plan) {
    if (plan instanceof Plan.Join join) {
      return join(join);
    }
    if (plan instanceof Plan.Filter filter) {
      return filter(filter);
    }
    Plan.Unary operator = (Plan.Unary) plan;
    AppliedRows rows = new AppliedRows(context, operator.input());
    Plan.Unary plain = Plans.mapExpressions(operator, rows::extract);
    Plan result = Plans.withInput(plain, rows.plan());
    int extra = result.types().size() - operator.types().size();
    return without(result, operator.input().types().size(), extra);
  }

  /** A subquery runs only for rows that have passed the plain conditions, and those before it. */
  private Plan filter(Plan.Filter filter) {
    Map<Boolean, List<Expression>> terms =
        Plans.conjuncts(filter.condition()).stream()
            .collect(Collectors.partitioningBy(SubqueryCalls::occurIn));
    AppliedRows rows =
        new AppliedRows(
            context, Plans.filtered(filter.input(), terms.getOrDefault(false, List.of())));
    terms.getOrDefault(true, List.of()).forEach(rows::keep);
    int width = filter.types().size();
    return without(rows.plan(), width, rows.plan().types().size() - width);
  }

  private Plan join(Plan.Join join) {
    Map<Boolean, List<Expression>> terms =
        join.conditions().stream().collect(Collectors.partitioningBy(SubqueryCalls::occurIn));
    if (join.kind() == JoinKind.INNER) {
      return Plans.filtered(
          new Plan.Join(
              join.left(), join.right(), terms.getOrDefault(false, List.of()), JoinKind.INNER),
          terms.getOrDefault(true, List.of()));
    }
    int width = join.left().types().size();
    Set<Expression> parts = new LinkedHashSet<>();
    if (join.conditions().stream()
        .allMatch(condition -> collectOneSided(condition, width, parts))) {
      return overComputedSides(join, parts);
    }
    if (join.kind() == JoinKind.FULL) {
      throw SqlException.notSupported(
          "a subquery in the ON clause of a FULL JOIN that reads both sides");
    }
    return perLeftRow(join.left(), join.right(), join.conditions(), context.newNumber());
  }

  /** A left join whose right side, with the conditions, is a subquery for each left row. */
  static Plan perLeftRow(Plan left, Plan right, List<Expression> conditions, int correlation) {
    int width = left.types().size();
    List<Expression> inside =
        conditions.stream()
            .map(condition ->
                condition.mapColumns(column ->
                    column.index() < width
                        ? new OuterRef(correlation, column.index(), column.type())
                        : new ColumnRef(column.index() - width, column.type())))
            .toList();
    return new Plan.Apply(
        left, Plans.filtered(right, inside), correlation, JoinKind.LEFT, List.of());
  }

  /** Collects the largest parts with subqueries that read one side; false if one reads both. */
  private static boolean collectOneSided(Expression part, int width, Set<Expression> parts) {
    if (!SubqueryCalls.occurIn(part)) {
      return true;
    }
    List<Integer> columns = part.inputColumns();
    if (columns.isEmpty() || columns.getLast() < width || columns.getFirst() >= width) {
      parts.add(part);
      return true;
    }
    return !SubqueryCalls.isCall(part)
        && part.children().stream().allMatch(child -> collectOneSided(child, width, parts));
  }

  /** The same join over sides that have these parts of its conditions as further columns. */
  private static Plan overComputedSides(Plan.Join join, Set<Expression> parts) {
    int width = join.left().types().size();
    List<Expression> columns = Plans.columnsOf(join);
    List<Expression> left = new ArrayList<>(columns.subList(0, width));
    List<Expression> right = new ArrayList<>(columns.subList(width, columns.size()));
    for (Expression part : parts) {
      (part.inputColumns().stream().anyMatch(column -> column < width) ? left : right).add(part);
    }
    List<Expression> both = Lists.concat(left, right);
    UnaryOperator<Expression> moved =
        expression -> Grouping.replace(expression, both, column -> column);
    return new Plan.Project(
        new Plan.Join(
            new Plan.Project(join.left(), List.copyOf(left)),
            new Plan.Project(
                join.right(), right.stream().map(value -> Plans.shifted(value, -width)).toList()),
            join.conditions().stream().map(moved).toList(),
            join.kind()),
        columns.stream().map(moved).toList());
  }

  private static Plan without(Plan plan, int firstColumn, int count) {
    if (count == 0) {
      return plan;
    }
    List<Expression> columns = new ArrayList<>(Plans.columnsOf(plan));
    columns.subList(firstColumn, firstColumn + count).clear();
    return new Plan.Project(plan, List.copyOf(columns));
  }
}
