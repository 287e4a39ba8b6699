package io.teraleaf.sql.decorrelation;

import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.sql.analysis.Conditions;
import io.teraleaf.sql.analysis.Correlation;
import io.teraleaf.sql.analysis.Expressions;
import io.teraleaf.sql.analysis.Nullability;
import io.teraleaf.sql.analysis.Repeatability;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.JoinKind;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Runs a subquery for all distinct outer values at once. They are joined in at its bottom, and
 * follow the columns of each operator from there upwards. See Neumann and Kemper, "Unnesting
 * Arbitrary Queries".
 */
final class OuterValues {
  /** The outer rows are worked out again, so each level of nesting may multiply a plan's size. */
  private static final int MAX_OPERATORS = 256;

  private static final SqlType BYTES =
      SqlType.string(TypeKind.TEXT, SqlType.LONG_TEXT_BYTES, Collation.BINARY);

  private final Correlation correlation;
  private final List<Integer> outerColumns;
  private final Plan values;
  private final List<Expression> valueColumns;

  private OuterValues(Correlation correlation, List<Integer> outerColumns, Plan values) {
    this.correlation = correlation;
    this.outerColumns = outerColumns;
    this.values = values;
    valueColumns = Plans.columnsOf(values);
  }

  static Optional<Lifted> lift(Plan input, Plan subquery, Correlation correlation) {
    List<Integer> outerColumns = correlation.columnsReadBy(subquery);
    List<Expression> read = Lists.pick(Plans.columnsOf(input), outerColumns);
    Plan values = distinct(input, read.stream().map(OuterValues::exact).toList());
    if (!Repeatability.givesTheSameRows(values) || !canJoinIn(subquery, correlation)) {
      return Optional.empty();
    }
    Plan plan = new OuterValues(correlation, outerColumns, values).forAll(subquery);
    List<Expression> columns = Plans.columnsOf(plan);
    int width = Plans.width(subquery);
    List<Expression> conditions = new ArrayList<>();
    for (int index = 0; index < read.size(); index++) {
      int column = outerColumns.get(index);
      Expression outer =
          new Expression.OuterRef(correlation.number(), column, read.get(index).type());
      conditions.add(
          new Expression.Comparison(
              Nullability.isNeverNull(input, column)
                  ? ComparisonOperator.EQUAL
                  : ComparisonOperator.NULL_SAFE_EQUAL,
              exact(outer),
              columns.get(width + index)));
    }
    return size(plan) > MAX_OPERATORS
        ? Optional.empty()
        : Optional.of(new Lifted(plan, List.copyOf(conditions), columns.subList(0, width)));
  }

  /** The subquery may tell apart strings that their collation holds equal. */
  private static Expression exact(Expression value) {
    return Conditions.isExactlyCompared(value.type()) ? value : new Expression.Cast(value, BYTES);
  }

  /** Leaves out the subqueries before this one that only add columns. */
  private static Plan distinct(Plan input, List<Expression> keys) {
    int last = keys.stream().flatMap(key -> key.inputColumns().stream()).reduce(0, Math::max);
    return switch (input) {
      case Plan.Project project when Expressions.areDeterministic(project.outputs()) ->
          distinct(project.input(), Expressions.inlined(keys, project.outputs()));
      case Plan.Join join
          when Set.of(JoinKind.LEFT, JoinKind.SINGLE, JoinKind.MARK).contains(join.kind())
              && last < Plans.width(join.left()) ->
          distinct(join.left(), keys);
      default -> new Plan.Aggregate(input, keys, List.of());
    };
  }

  private static int size(Plan plan) {
    return 1 + Plans.inputsOf(plan).stream().mapToInt(OuterValues::size).sum();
  }

  private static boolean canJoinIn(Plan plan, Correlation correlation) {
    if (!correlation.occursIn(plan)) {
      return true;
    }
    boolean known =
        switch (plan) {
          case Plan.Filter _, Plan.Project _, Plan.Aggregate _, Plan.Sort _ -> true;
          case Plan.Union _, Plan.Values _, Plan.Window _, Plan.Expand _ -> true;
          case Plan.Limit limit -> FirstRows.orderOf(limit.input()).isPresent();
          case Plan.Join join -> join.kind() != JoinKind.FULL;
          default -> false;
        };
    return known && Plans.inputsOf(plan).stream().allMatch(input -> canJoinIn(input, correlation));
  }

  /** The rows of a plan for each outer value, with that value after their columns. */
  private Plan forAll(Plan plan) {
    if (!correlation.occursIn(plan)) {
      return new Plan.Join(plan, values, List.of(), JoinKind.INNER);
    }
    return switch (plan) {
      case Plan.Union union -> Plans.mapInputs(union, this::forAll);
      case Plan.Values rows ->
          new Plan.Expand(
              values, rows.rows().stream().map(row -> withValues(bound(row, 0), 0)).toList());
      case Plan.Join join -> join(join);
      default -> unary((Plan.Unary) plan);
    };
  }

  private Plan unary(Plan.Unary original) {
    Plan input = forAll(original.input());
    int width = Plans.width(original.input());
    return switch (Plans.mapExpressions(original, each -> bound(each, width))) {
      case Plan.Project project -> new Plan.Project(input, withValues(project.outputs(), width));
      case Plan.Expand expand ->
          new Plan.Expand(
              input, expand.projections().stream().map(row -> withValues(row, width)).toList());
      case Plan.Aggregate aggregate -> aggregate(aggregate, input, width);
      case Plan.Window window ->
          withValuesLast(
              new Plan.Window(
                  input,
                  Expressions.concat(
                      window.partition(), Expressions.range(width, Plans.width(input))),
                  window.order(),
                  window.calls()),
              width);
      case Plan.Limit limit ->
          FirstRows.ofEach(
              input, valuesAt(width), FirstRows.orderOf(limit.input()).orElseThrow(), limit);
      case Plan.Sort _ -> input;
      case Plan.Unary filter -> Plans.withInput(filter, input);
    };
  }

  private Plan aggregate(Plan.Aggregate aggregate, Plan input, int width) {
    Plan grouped =
        new Plan.Aggregate(input, withValues(aggregate.keys(), width), aggregate.calls());
    if (!aggregate.keys().isEmpty()) {
      return withValuesLast(grouped, aggregate.keys().size());
    }
    int count = valueColumns.size();
    Plan join = new Plan.Join(values, grouped, sameValues(0, count), JoinKind.LEFT);
    List<Expression> results = Plans.columnsOf(join).subList(2 * count, Plans.width(join));
    return new Plan.Project(join, withValues(EmptyGroups.results(aggregate, results), 0));
  }

  private Plan join(Plan.Join join) {
    int leftWidth = Plans.width(join.left());
    int rightWidth = Plans.width(join.right());
    int count = valueColumns.size();
    boolean onRight = correlation.occursIn(join.right());
    if (onRight && join.kind() == JoinKind.INNER && !correlation.occursIn(join.left())) {
      return new Plan.Join(
          join.left(),
          forAll(join.right()),
          bound(join.conditions(), leftWidth + rightWidth),
          JoinKind.INNER);
    }
    UnaryOperator<List<Expression>> moved =
        terms ->
            terms.stream()
                .map(term -> Plans.renumbered(term, at -> at < leftWidth ? at : at + count))
                .map(term -> bound(term, leftWidth))
                .toList();
    List<Expression> conditions = new ArrayList<>(moved.apply(join.conditions()));
    if (onRight) {
      conditions.addAll(sameValues(leftWidth, leftWidth + count + rightWidth));
    }
    Plan joined =
        new Plan.Join(
            forAll(join.left()),
            onRight ? forAll(join.right()) : join.right(),
            List.copyOf(conditions),
            join.kind(),
            moved.apply(join.test()));
    List<Expression> own = Plans.columnsOf(joined).subList(0, Plans.width(join) + count);
    return withValuesLast(new Plan.Project(joined, own), leftWidth);
  }

  private List<Expression> sameValues(int oneOffset, int otherOffset) {
    return valueColumns.stream()
        .<Expression>map(column ->
            new Expression.Comparison(
                ComparisonOperator.NULL_SAFE_EQUAL,
                Plans.shifted(column, oneOffset),
                Plans.shifted(column, otherOffset)))
        .toList();
  }

  private Plan withValuesLast(Plan plan, int offset) {
    List<Expression> others = new ArrayList<>(Plans.columnsOf(plan));
    others.subList(offset, offset + valueColumns.size()).clear();
    return new Plan.Project(plan, withValues(others, offset));
  }

  private List<Expression> withValues(List<Expression> expressions, int offset) {
    return Expressions.concat(expressions, valuesAt(offset));
  }

  private List<Expression> valuesAt(int offset) {
    return Expressions.shifted(valueColumns, offset);
  }

  private List<Expression> bound(List<Expression> expressions, int offset) {
    return expressions.stream().map(each -> bound(each, offset)).toList();
  }

  /** Reads the outer values from the columns at an offset. */
  private Expression bound(Expression expression, int offset) {
    return correlation.replace(
        expression,
        outer ->
            Coercions.cast(
                valuesAt(offset).get(outerColumns.indexOf(outer.column())), outer.type()));
  }
}
