package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.WindowNode;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.AggregateCall.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * The aggregate calls of one query, each once. Until {@link Grouping} places them, their results
 * read as further columns after those of the scope.
 */
final class Aggregates {

  private final BindingContext context;
  private final Scope scope;
  private final Names namesInArguments;
  private final List<AggregateCall> calls = new ArrayList<>();
  private final Windows windows;
  private int uses;

  Aggregates(
      BindingContext context, Scope scope, Names namesInArguments, List<WindowNode> namedWindows) {
    windows =
        new Windows(
            context,
            namedWindows,
            clause ->
                new ExpressionBinder(context, scope, name -> scope.resolve(name, clause))
                    .withAggregates(this));
    this.context = context;
    this.scope = scope;
    this.namesInArguments = namesInArguments;
  }

  static SqlException misplaced() {
    return new SqlException(ErrorCode.MISPLACED_AGGREGATE, "Invalid use of group function");
  }

  Names namesInArguments() {
    return namesInArguments;
  }

  /** The query's calls over windows, which may stand wherever an aggregate is selected. */
  Windows windows() {
    return windows;
  }

  List<AggregateCall> calls() {
    return List.copyOf(calls);
  }

  /** Whether any call so far makes the query an aggregating one, which ANY_VALUE does not. */
  boolean areUsed() {
    return uses > 0;
  }

  /** The index of the call that a column stands for; negative for a column of the scope. */
  int callIndex(ColumnRef column) {
    return column.index() - scope.fields().size();
  }

  /** Whether it reads an aggregate, GROUPING or a window, and so has no value for a row alone. */
  boolean occurIn(Expression expression) {
    return expression
        .descendants()
        .anyMatch(part ->
            part instanceof ColumnRef column
                ? callIndex(column) >= 0
                : Rollup.isGrouping(part) || Windows.isMark(part));
  }

  boolean isCount(Expression expression) {
    return expression instanceof ColumnRef column
        && callIndex(column) >= 0
        && calls.get(callIndex(column)).kind() == Kind.COUNT;
  }

  Expression add(ExpressionNode.Aggregation call, Function<ExpressionNode, Expression> binder) {
    Function<ExpressionNode, Expression> perRow =
        node -> {
          Expression argument = binder.apply(node);
          if (occurIn(argument)) {
            throw misplaced();
          }
          return argument;
        };
    uses++;
    return new AggregateBinder(context, perRow, bound -> result(withoutNullTest(bound))).bind(call);
  }

  private AggregateCall withoutNullTest(AggregateCall call) {
    return call.kind() == Kind.COUNT
            && !call.distinct()
            && call.arguments().stream().allMatch(scope::isNeverNull)
        ? call.withArguments(List.of())
        : call;
  }

  ColumnRef anyValue(Expression argument) {
    return result(new AggregateCall(Kind.ANY_VALUE, List.of(argument), false, argument.type()));
  }

  /** In a query that does not aggregate, ANY_VALUE is its argument. */
  Expression withoutAnyValues(Expression expression) {
    return calls.isEmpty()
        ? expression
        : context.checked(
            expression.mapColumns(column ->
                callIndex(column) < 0
                    ? column
                    : calls.get(callIndex(column)).arguments().getFirst()));
  }

  private ColumnRef result(AggregateCall call) {
    int index =
        call.arguments().stream().allMatch(Expression::isDeterministic) ? calls.indexOf(call) : -1;
    if (index < 0) {
      index = calls.size();
      calls.add(call);
      SelectList.checkWidth(calls.size());
    }
    return new ColumnRef(scope.fields().size() + index, call.type());
  }
}
