package io.teraleaf.sql.binder;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.sql.ast.CommonTable;
import io.teraleaf.sql.ast.QueryExpression;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.parameter.ParameterSource;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.session.Variable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Binds a recursive common table: a UNION of queries that do not read it, and then some that do.
 */
final class RecursionBinder {
  private static final Variable MAX_ROUNDS =
      new Variable(Variable.Scope.DEFAULT, "cte_max_recursion_depth");

  private final BindingContext context;
  private final QueryBinder binder;
  private final CommonTable table;

  /** The rows of the round before, while a step may still read them. */
  private QueryBinder.@Nullable Bound previous;

  RecursionBinder(BindingContext context, QueryBinder binder, CommonTable table) {
    this.context = context;
    this.binder = binder;
    this.table = table;
  }

  QueryBinder.Bound bind() {
    return bind(table.query());
  }

  QueryBinder.Bound previousRows() {
    QueryBinder.Bound rows = previous;
    if (rows == null) {
      throw inStep(
          ErrorCode.RECURSION_NOT_LINEAR, "must be referenced only once, and not in any subquery");
    }
    previous = null;
    return rows;
  }

  private QueryBinder.Bound bind(QueryExpression query) {
    return switch (query) {
      case QueryExpression.With with -> {
        context.commonTables().declare(with.tables(), binder);
        yield bind(with.body());
      }
      case QueryExpression.Ordered(QueryExpression body, var orderBy, var limit) -> {
        if (limit == null || !orderBy.isEmpty()) {
          throw SqlException.notSupported(
              "ORDER BY over UNION in a recursive common table expression");
        }
        QueryBinder.Bound rows = bind(body);
        yield new QueryBinder.Bound(
            new Plan.Limit(rows.plan(), limit.offset(), limit.count()), rows.columns());
      }
      case QueryExpression.Compound union -> union(union);
      default -> throw withoutUnion();
    };
  }

  private QueryBinder.Bound union(QueryExpression.Compound union) {
    List<QueryExpression> operands = union.operands();
    int anchors = (int) operands.stream().takeWhile(operand -> !isStep(operand)).count();
    if (anchors == operands.size()) {
      // The table is named somewhere else, for which binding gives the error.
      return binder.bind(union).renamed(table.columnNames());
    }
    if (anchors == 0 || !operands.stream().skip(anchors).allMatch(this::isStep)) {
      throw failure(
          ErrorCode.RECURSION_WITHOUT_ANCHOR,
          "should have one or more non-recursive query blocks followed by one or more recursive ones");
    }
    List<QueryExpression.Step> steps = union.steps().subList(anchors - 1, union.steps().size());
    if (steps.stream().anyMatch(step -> step.operator() != QueryExpression.SetOperator.UNION)) {
      throw withoutUnion();
    }
    boolean distinct = !steps.getLast().all();
    if (!distinct && !steps.stream().allMatch(QueryExpression.Step::all)) {
      throw SqlException.notSupported(
          "UNION ALL after UNION DISTINCT in a recursive common table expression");
    }
    QueryBinder.Bound anchor =
        anchor(
            anchors == 1
                ? union.first()
                : new QueryExpression.Compound(
                    union.first(), union.steps().subList(0, anchors - 1)));
    int id = context.newNumber();
    List<QueryBinder.Bound> bound = new ArrayList<>();
    for (QueryExpression.Step step : steps) {
      previous =
          new QueryBinder.Bound(new Plan.Previous(id, anchor.plan().types()), anchor.columns());
      bound.add(step((QueryNode) step.operand()));
      SetOperations.checkWidth(bound.getLast(), anchor);
    }
    Plan rows =
        new Plan.Recursive(
            id,
            anchor.plan(),
            SetOperations.unionAll(bound),
            distinct,
            anchor.columns().stream().map(ResultColumn::name).toList(),
            Coercions.cast(
                context.parameters().of(new ParameterSource.FromVariable(MAX_ROUNDS)),
                SqlType.BIGINT));
    return new QueryBinder.Bound(QueryBinder.checkDepth(rows), anchor.columns());
  }

  /** The anchor alone decides the types. A bare NULL makes a string with no room, as in MySQL. */
  private QueryBinder.Bound anchor(QueryExpression query) {
    QueryBinder.Bound rows = binder.bind(query).renamed(table.columnNames());
    List<ResultColumn> columns =
        rows.columns().stream()
            .map(column ->
                ResultColumn.of(
                    column.name(),
                    column.type().kind() == TypeKind.NULL ? SqlType.varchar(0) : column.type()))
            .toList();
    return new QueryBinder.Bound(
        SetOperations.converted(rows.plan(), columns.stream().map(ResultColumn::type).toList()),
        columns);
  }

  private QueryBinder.Bound step(QueryNode step) {
    if (step.distinct() || step.limit() != null || !step.orderBy().isEmpty()) {
      throw SqlException.notSupported(
          "ORDER BY, LIMIT or DISTINCT in the recursive part of a common table expression");
    }
    if (isOptional(requireNonNull(step.from()))) {
      throw inStep(
          ErrorCode.RECURSION_IN_OUTER_JOIN, "must not be on the optional side of an outer join");
    }
    QueryBinder.Bound rows = binder.bind(step);
    if (Plans.contains(rows.plan(), RecursionBinder::summarisesPrevious)) {
      throw failure(
          ErrorCode.RECURSION_WITH_AGGREGATE,
          "can contain neither aggregation nor window functions in recursive query block");
    }
    return rows;
  }

  private static boolean summarisesPrevious(Plan plan) {
    return (plan instanceof Plan.Aggregate || plan instanceof Plan.Window)
        && readsOpenRecursion(plan);
  }

  private static boolean readsOpenRecursion(Plan plan) {
    return plan instanceof Plan.Previous
        || (!(plan instanceof Plan.Recursive)
            && Plans.inputsOf(plan).stream().anyMatch(RecursionBinder::readsOpenRecursion));
  }

  private boolean isStep(QueryExpression operand) {
    return operand instanceof QueryNode select && select.from() != null && isIn(select.from());
  }

  private boolean isIn(QueryNode.From from) {
    return from.tables()
        .anyMatch(part ->
            part instanceof QueryNode.DerivedTable derived && table.equals(derived.query()));
  }

  private boolean isOptional(QueryNode.From from) {
    if (!(from instanceof QueryNode.JoinedTables join)) {
      return false;
    }
    return switch (join.kind()) {
      case INNER -> isOptional(join.left()) || isOptional(join.right());
      case LEFT -> isOptional(join.left()) || isIn(join.right());
      case RIGHT -> isIn(join.left()) || isOptional(join.right());
      case FULL -> isIn(join);
    };
  }

  private SqlException withoutUnion() {
    return failure(ErrorCode.RECURSION_WITHOUT_UNION, "should contain a UNION");
  }

  private SqlException failure(ErrorCode code, String rule) {
    return new SqlException(
        code, "Recursive Common Table Expression '" + table.name() + "' " + rule);
  }

  private SqlException inStep(ErrorCode code, String rule) {
    return new SqlException(
        code,
        "In recursive query block of Recursive Common Table Expression '"
            + table.name()
            + "', the recursive table "
            + rule);
  }
}
