package io.teraleaf.sql.plan;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.And;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.Plan.Aggregate;
import io.teraleaf.sql.plan.Plan.Apply;
import io.teraleaf.sql.plan.Plan.Exchange;
import io.teraleaf.sql.plan.Plan.Expand;
import io.teraleaf.sql.plan.Plan.Filter;
import io.teraleaf.sql.plan.Plan.Gather;
import io.teraleaf.sql.plan.Plan.HashJoin;
import io.teraleaf.sql.plan.Plan.Join;
import io.teraleaf.sql.plan.Plan.Limit;
import io.teraleaf.sql.plan.Plan.Lock;
import io.teraleaf.sql.plan.Plan.Previous;
import io.teraleaf.sql.plan.Plan.Project;
import io.teraleaf.sql.plan.Plan.Receive;
import io.teraleaf.sql.plan.Plan.Recursive;
import io.teraleaf.sql.plan.Plan.Scan;
import io.teraleaf.sql.plan.Plan.Shared;
import io.teraleaf.sql.plan.Plan.Sort;
import io.teraleaf.sql.plan.Plan.TopN;
import io.teraleaf.sql.plan.Plan.Unary;
import io.teraleaf.sql.plan.Plan.Union;
import io.teraleaf.sql.plan.Plan.Values;
import io.teraleaf.sql.plan.Plan.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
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

  /** The number of a plan's columns, without working out their types. */
  public static int width(Plan plan) {
    return switch (plan) {
      case Scan scan -> scan.columns().size();
      case Project project -> project.outputs().size();
      case HashJoin join -> join.columns().size();
      case Filter filter -> width(filter.input());
      case Join join when join.kind().givesRightColumns() ->
          width(join.left()) + width(join.right());
      default -> plan.types().size();
    };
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
      case Window window ->
          window.calls().stream().flatMap(call -> call.arguments().stream()).toList();
      case Expand expand -> expand.projections().stream().flatMap(List::stream).toList();
      case Exchange exchange -> exchange.keys();
      case Sort _, TopN _, Limit _, Lock _, Shared _, Gather _ -> List.of();
    };
  }

  /** The expressions of a plan's top operator, whichever columns they refer to. */
  public static List<Expression> ownExpressions(Plan plan) {
    List<Expression> expressions = new ArrayList<>();
    var _ =
        mapOwnExpressions(
            plan,
            expression -> {
              expressions.add(expression);
              return expression;
            });
    return expressions;
  }

  /** A plan's top operator with each of its expressions replaced. */
  public static Plan mapOwnExpressions(Plan plan, UnaryOperator<Expression> mapper) {
    return switch (plan) {
      case Unary unary -> mapExpressions(unary, mapper);
      case Values values ->
          new Values(
              values.types(), values.rows().stream().map(row -> mapped(row, mapper)).toList());
      case Scan scan -> new Scan(scan.table(), scan.columns(), mapped(scan.conditions(), mapper));
      case Apply(
              Plan input,
              Plan subquery,
              int correlation,
              JoinKind kind,
              List<Expression> test) ->
          new Apply(input, subquery, correlation, kind, mapped(test, mapper));
      case Join(Plan left, Plan right, var conditions, JoinKind kind, var test) ->
          new Join(left, right, mapped(conditions, mapper), kind, mapped(test, mapper));
      case HashJoin join ->
          new HashJoin(
              join.probe(),
              join.build(),
              join.kind(),
              join.preserved(),
              join.keys().stream()
                  .map(key ->
                      new Plan.JoinKey(
                          mapper.apply(key.probe()), mapper.apply(key.build()), key.nullSafe()))
                  .toList(),
              mapped(join.residual(), mapper),
              mapped(join.test(), mapper),
              join.columns());
      case Union _, Recursive _, Previous _, Receive _ -> plan;
    };
  }

  private static List<Expression> mapped(
      List<Expression> expressions, UnaryOperator<Expression> mapper) {
    return expressions.stream().map(mapper).toList();
  }

  public static Unary withInput(Unary operator, Plan input) {
    return switch (operator) {
      case Filter filter -> new Filter(input, filter.condition());
      case Project project -> new Project(input, project.outputs());
      case Aggregate aggregate ->
          new Aggregate(input, aggregate.keys(), aggregate.calls(), aggregate.partial());
      case Sort sort -> new Sort(input, sort.keys());
      case TopN top -> new TopN(input, top.keys(), top.count());
      case Limit limit -> new Limit(input, limit.offset(), limit.count());
      case Lock lock -> new Lock(input, lock.tables(), lock.count());
      case Window window -> new Window(input, window.partition(), window.order(), window.calls());
      case Expand expand -> new Expand(input, expand.projections());
      case Shared shared -> new Shared(shared.id(), input);
      case Gather _ -> new Gather(input);
      case Exchange exchange -> new Exchange(input, exchange.keys());
    };
  }

  public static List<Plan> inputsOf(Plan plan) {
    return switch (plan) {
      case Unary unary -> List.of(unary.input());
      case Join join -> List.of(join.left(), join.right());
      case HashJoin join -> List.of(join.probe(), join.build());
      case Apply apply -> List.of(apply.input(), apply.subquery());
      case Union union -> union.inputs();
      case Recursive recursive -> List.of(recursive.anchor(), recursive.step());
      case Values _, Scan _, Previous _, Receive _ -> List.of();
    };
  }

  /** An operator with each of its inputs replaced, in order. */
  public static Plan mapInputs(Plan plan, UnaryOperator<Plan> mapper) {
    return switch (plan) {
      case Unary unary -> withInput(unary, mapper.apply(unary.input()));
      case Join(Plan left, Plan right, var conditions, JoinKind kind, var test) ->
          new Join(mapper.apply(left), mapper.apply(right), conditions, kind, test);
      case Apply(Plan input, Plan subquery, int correlation, JoinKind kind, var test) ->
          new Apply(mapper.apply(input), mapper.apply(subquery), correlation, kind, test);
      case Union union -> new Union(union.inputs().stream().map(mapper).toList());
      case Recursive recursive ->
          recursive.withInputs(mapper.apply(recursive.anchor()), mapper.apply(recursive.step()));
      case HashJoin join -> join.withInputs(mapper.apply(join.probe()), mapper.apply(join.build()));
      case Values _, Scan _, Previous _, Receive _ -> plan;
    };
  }

  /** Whether any of a plan's operators passes a test. */
  public static boolean contains(Plan plan, Predicate<Plan> test) {
    if (test.test(plan)) {
      return true;
    }
    for (Plan input : inputsOf(plan)) {
      if (contains(input, test)) {
        return true;
      }
    }
    return false;
  }

  /** The expression over columns that lie {@code distance} further to the right. */
  public static Expression shifted(Expression expression, int distance) {
    return renumbered(expression, column -> column + distance);
  }

  public static Expression renumbered(Expression expression, IntUnaryOperator newIndex) {
    return expression.mapColumns(
        column -> new ColumnRef(newIndex.applyAsInt(column.index()), column.type()));
  }

  public static int joinCount(Plan plan) {
    List<Plan> inputs = inputsOf(plan);
    int joins = inputs.size() > 1 ? 1 : 0;
    for (Plan input : inputs) {
      joins += joinCount(input);
    }
    return joins;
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
                  .map(call -> call.withArguments(mapped(call.arguments(), mapper)))
                  .toList(),
              aggregate.partial());
      case Exchange exchange -> new Exchange(input, exchange.keys().stream().map(mapper).toList());
      case Window(var _, var partition, var order, List<WindowCall> calls) ->
          new Window(
              input,
              partition,
              order,
              calls.stream().map(call -> call.mapArguments(mapper)).toList());
      case Expand expand ->
          new Expand(input, expand.projections().stream().map(row -> mapped(row, mapper)).toList());
      case Sort _, TopN _, Limit _, Lock _, Shared _, Gather _ -> operator;
    };
  }

  /** The number of operators in a plan's longest chain. */
  public static int depth(Plan plan) {
    int below = 0;
    for (Plan input : inputsOf(plan)) {
      below = Math.max(below, depth(input));
    }
    return below + 1;
  }
}
