package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.ast.ExpressionNode.AggregateFunction;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.CommonTypes;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.AggregateCall.Kind;
import java.util.ArrayList;
import java.util.List;

/**
 * The aggregate calls of one query, each once. Until {@link Grouping} places them, their results
 * read as further columns after those of the scope.
 */
final class Aggregates {
  private static final int SUM_EXTRA_DIGITS = 22;
  private static final int AVERAGE_EXTRA_SCALE = 4;

  private final BindingContext context;
  private final Scope scope;
  private final Names namesInArguments;
  private final List<AggregateCall> calls = new ArrayList<>();
  private int uses;

  Aggregates(BindingContext context, Scope scope, Names namesInArguments) {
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

  boolean occurIn(Expression expression) {
    return expression.inputColumns().stream().anyMatch(column -> column >= scope.fields().size());
  }

  boolean isCount(Expression expression) {
    return expression instanceof ColumnRef column
        && callIndex(column) >= 0
        && calls.get(callIndex(column)).kind() == Kind.COUNT;
  }

  Expression add(AggregateFunction function, boolean distinct, List<Expression> arguments) {
    if (arguments.stream().anyMatch(this::occurIn)) {
      throw misplaced();
    }
    uses++;
    return switch (function) {
      case COUNT -> count(arguments, distinct);
      case SUM -> sum(number(arguments.getFirst()), distinct);
      case AVG -> average(number(arguments.getFirst()), distinct);
      case MIN ->
          result(new AggregateCall(Kind.MIN, arguments, false, arguments.getFirst().type()));
      case MAX ->
          result(new AggregateCall(Kind.MAX, arguments, false, arguments.getFirst().type()));
    };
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

  private Expression count(List<Expression> arguments, boolean distinct) {
    boolean everyRow = !distinct && arguments.stream().allMatch(scope::isNeverNull);
    return result(
        new AggregateCall(Kind.COUNT, everyRow ? List.of() : arguments, distinct, SqlType.BIGINT));
  }

  private Expression number(Expression argument) {
    return context.checked(Coercions.cast(argument, CommonTypes.numeric(argument.type())));
  }

  private Expression sum(Expression argument, boolean distinct) {
    SqlType type = argument.type();
    SqlType total =
        type.isExact()
            ? decimal(type.precision() + SUM_EXTRA_DIGITS, type.scale())
            : SqlType.DOUBLE;
    return result(new AggregateCall(Kind.SUM, List.of(argument), distinct, total));
  }

  private Expression average(Expression argument, boolean distinct) {
    Expression sum = sum(argument, distinct);
    Expression count = count(List.of(argument), distinct);
    SqlType type = argument.type();
    return type.isExact()
        ? Averages.mark(
            sum,
            count,
            decimal(type.precision() + AVERAGE_EXTRA_SCALE, type.scale() + AVERAGE_EXTRA_SCALE))
        : context.call("/", List.of(sum, count));
  }

  private static SqlType decimal(int precision, int scale) {
    return SqlType.decimal(
        Math.min(precision, SqlType.MAX_DECIMAL_DIGITS),
        Math.min(scale, SqlType.MAX_DECIMAL_SCALE));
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
