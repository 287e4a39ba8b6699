package io.teraleaf.sql.plan;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.And;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.Plan.Aggregate;
import io.teraleaf.sql.plan.Plan.Filter;
import io.teraleaf.sql.plan.Plan.Gather;
import io.teraleaf.sql.plan.Plan.Limit;
import io.teraleaf.sql.plan.Plan.Project;
import io.teraleaf.sql.plan.Plan.Sort;
import io.teraleaf.sql.plan.Plan.TopN;
import io.teraleaf.sql.plan.Plan.Unary;
import io.teraleaf.sql.plan.Plan.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Small builders and readers of plans. */
public final class Plans {
  /** One row of no columns. */
  public static final Plan ONE_ROW = new Values(List.of(), List.of(List.of()));

  private Plans() {}

  /** A reference to each column of a plan. */
  public static List<Expression> columnsOf(Plan plan) {
    return references(plan.types());
  }

  public static List<Expression> references(List<SqlType> types) {
    return IntStream.range(0, types.size())
        .<Expression>mapToObj(index -> new ColumnRef(index, types.get(index)))
        .toList();
  }

  /** The terms that must all hold for a condition to hold. */
  public static List<Expression> conjuncts(Expression condition) {
    if (!(condition instanceof And and)) {
      return List.of(condition);
    }
    List<Expression> terms = new ArrayList<>();
    for (Expression term : and.terms()) {
      terms.addAll(conjuncts(term));
    }
    return List.copyOf(terms);
  }

  /** The rows that pass all of the conditions, of which there may be none. */
  public static Plan filtered(Plan input, List<Expression> conditions) {
    return switch (conditions.size()) {
      case 0 -> input;
      case 1 -> new Filter(input, conditions.getFirst());
      default -> new Filter(input, new And(List.copyOf(conditions)));
    };
  }

  /** The expressions that an operator evaluates on its input. */
  public static List<Expression> expressionsOf(Unary operator) {
    return switch (operator) {
      case Filter filter -> List.of(filter.condition());
      case Project project -> project.outputs();
      case Aggregate aggregate ->
          Stream.concat(
                  aggregate.keys().stream(),
                  aggregate.calls().stream().flatMap(call -> call.arguments().stream()))
              .toList();
      case Sort _, TopN _, Limit _, Gather _ -> List.of();
    };
  }

  public static Unary withInput(Unary operator, Plan input) {
    return switch (operator) {
      case Filter filter -> new Filter(input, filter.condition());
      case Project project -> new Project(input, project.outputs());
      case Aggregate aggregate -> new Aggregate(input, aggregate.keys(), aggregate.calls());
      case Sort sort -> new Sort(input, sort.keys());
      case TopN top -> new TopN(input, top.keys(), top.count());
      case Limit limit -> new Limit(input, limit.offset(), limit.count());
      case Gather _ -> new Gather(input);
    };
  }

  /** An operator with each of its {@link #expressionsOf expressions} replaced. */
  public static Unary mapExpressions(Unary operator, UnaryOperator<Expression> mapper) {
    Plan input = operator.input();
    return switch (operator) {
      case Filter filter -> new Filter(input, mapper.apply(filter.condition()));
      case Project project -> new Project(input, project.outputs().stream().map(mapper).toList());
      case Aggregate aggregate ->
          new Aggregate(
              input,
              aggregate.keys().stream().map(mapper).toList(),
              aggregate.calls().stream()
                  .map(call ->
                      new AggregateCall(
                          call.kind(),
                          call.arguments().stream().map(mapper).toList(),
                          call.distinct(),
                          call.type()))
                  .toList());
      case Sort _, TopN _, Limit _, Gather _ -> operator;
    };
  }

  /** The number of operators in a plan. */
  public static int depth(Plan plan) {
    int depth = 1;
    for (Plan rest = plan; rest instanceof Unary unary; rest = unary.input()) {
      depth++;
    }
    return depth;
  }
}
