package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.ast.AggregateFunction;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.CommonTypes;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.parameter.ParameterSource;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.text.Literals;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Types one aggregate, of a group or over a window, and puts it in terms of a plan's calls. */
final class AggregateBinder {
  private static final int SUM_EXTRA_DIGITS = 22;
  private static final int AVERAGE_EXTRA_SCALE = 4;
  private static final Variable CONCAT_LIMIT =
      new Variable(Variable.Scope.DEFAULT, "group_concat_max_len");

  private final BindingContext context;
  private final Function<ExpressionNode, Expression> binder;
  private final Function<AggregateCall, Expression> result;

  /** {@code result} gives the expression that stands for a call's value. */
  AggregateBinder(
      BindingContext context,
      Function<ExpressionNode, Expression> binder,
      Function<AggregateCall, Expression> result) {
    this.context = context;
    this.binder = binder;
    this.result = result;
  }

  /**
   * Whether it is made of literals and parameters alone, so that a run can begin with its value.
   */
  static boolean isSetting(Expression expression) {
    return expression
        .descendants()
        .allMatch(part ->
            switch (part) {
              case Expression.Literal _, Expression.Parameter _, Expression.Cast _ -> true;
              case Expression.Call call -> call.deterministic() && !call.function().startsWith("$");
              default -> false;
            });
  }

  /** The average of exact numbers is {@linkplain Averages#mark marked}. */
  Expression bind(ExpressionNode.Aggregation call) {
    SelectList.checkWidth(call.arguments().size() + call.order().size());
    List<Expression> arguments = new ArrayList<>();
    for (ExpressionNode argument : call.arguments()) {
      arguments.add(binder.apply(argument));
    }
    return bind(call, List.copyOf(arguments));
  }

  private Expression bind(ExpressionNode.Aggregation call, List<Expression> arguments) {
    return switch (call.function()) {
      case COUNT -> count(arguments, call.distinct());
      case SUM -> sum(number(arguments.getFirst()), call.distinct());
      case AVG -> average(number(arguments.getFirst()), call.distinct());
      case MIN -> plain(AggregateCall.Kind.MIN, arguments.getFirst());
      case MAX -> plain(AggregateCall.Kind.MAX, arguments.getFirst());
      case BIT_AND -> bits(AggregateCall.Kind.BIT_AND, arguments.getFirst());
      case BIT_OR -> bits(AggregateCall.Kind.BIT_OR, arguments.getFirst());
      case BIT_XOR -> bits(AggregateCall.Kind.BIT_XOR, arguments.getFirst());
      case VAR_POP, VARIANCE -> plain(AggregateCall.Kind.VAR_POP, floating(arguments.getFirst()));
      case VAR_SAMP -> plain(AggregateCall.Kind.VAR_SAMP, floating(arguments.getFirst()));
      case STDDEV_POP, STD, STDDEV -> deviation(AggregateCall.Kind.VAR_POP, arguments.getFirst());
      case STDDEV_SAMP -> deviation(AggregateCall.Kind.VAR_SAMP, arguments.getFirst());
      case GROUP_CONCAT -> concatenation(call, arguments);
      case JSON_ARRAYAGG -> document(context.call("json_array", arguments), "[", "]");
      case JSON_OBJECTAGG -> document(context.call("json_object", arguments), "{", "}");
      case PERCENTILE_CONT, PERCENTILE_DISC -> percentile(call);
      case MEDIAN ->
          percentile(
              AggregateCall.Kind.PERCENTILE_CONT,
              List.of(floating(arguments.getFirst())),
              new AggregateCall.Options(List.of(number(0.5)), List.of(false)));
      case APPROX_PERCENTILE -> {
        List<Expression> settings = new ArrayList<>(fractions(call));
        if (settings.size() == 1) {
          settings.add(number(0.01));
        }
        yield percentile(
            AggregateCall.Kind.APPROX_PERCENTILE,
            List.of(floating(arguments.getFirst())),
            new AggregateCall.Options(List.copyOf(settings), List.of()));
      }
      case APPROX_COUNT_DISTINCT ->
          result.apply(
              new AggregateCall(
                  AggregateCall.Kind.APPROX_COUNT_DISTINCT, arguments, false, SqlType.BIGINT));
      case GROUPING -> Rollup.markGrouping(arguments);
    };
  }

  /** A call whose result has the type of its argument. */
  private Expression plain(AggregateCall.Kind kind, Expression argument) {
    return result.apply(new AggregateCall(kind, List.of(argument), false, argument.type()));
  }

  private Expression count(List<Expression> arguments, boolean distinct) {
    return result.apply(
        new AggregateCall(AggregateCall.Kind.COUNT, arguments, distinct, SqlType.BIGINT));
  }

  private static Expression number(double value) {
    return new Expression.Literal(Value.of(value), SqlType.DOUBLE);
  }

  private Expression number(Expression argument) {
    return context.checked(Coercions.cast(argument, CommonTypes.numeric(argument.type())));
  }

  private Expression floating(Expression argument) {
    return context.checked(Coercions.cast(argument, SqlType.DOUBLE));
  }

  private Expression sum(Expression argument, boolean distinct) {
    SqlType type = argument.type();
    SqlType total =
        type.isExact()
            ? decimal(type.precision() + SUM_EXTRA_DIGITS, type.scale())
            : SqlType.DOUBLE;
    return result.apply(
        new AggregateCall(AggregateCall.Kind.SUM, List.of(argument), distinct, total));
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

  private Expression bits(AggregateCall.Kind kind, Expression argument) {
    if (argument.type().isString() && argument.type().collation() == Collation.BINARY) {
      throw SqlException.notSupported(kind + " of binary strings");
    }
    Expression unsigned = context.call("|", List.of(argument, Literals.of(0)));
    return plain(kind, context.checked(Coercions.cast(unsigned, SqlType.BIGINT_UNSIGNED)));
  }

  private Expression deviation(AggregateCall.Kind variance, Expression argument) {
    return context.call("sqrt", List.of(plain(variance, floating(argument))));
  }

  private Expression concatenation(ExpressionNode.Aggregation call, List<Expression> values) {
    List<Expression> arguments = new ArrayList<>();
    values.forEach(value -> arguments.add(context.checked(Coercions.text(value))));
    List<Boolean> descending = new ArrayList<>();
    for (QueryNode.Ordering ordering : call.order()) {
      Expression key =
          SelectList.atPosition(values, ordering.key(), ResultBinder.ORDER_CLAUSE)
              .orElseGet(() -> binder.apply(ordering.key()));
      arguments.add(Coercions.sortKey(key));
      descending.add(ordering.descending());
    }
    if (call.distinct() && call.order().isEmpty()) {
      // MySQL promises no order here, but gives this one.
      for (Expression value : values) {
        arguments.add(Coercions.sortKey(value));
        descending.add(false);
      }
    }
    Expression separator = binder.apply(call.settings().getFirst());
    Expression limit = context.parameters().of(new ParameterSource.FromVariable(CONCAT_LIMIT));
    Collation collation = context.call("concat", values).type().collation();
    return result.apply(
        new AggregateCall(
            AggregateCall.Kind.GROUP_CONCAT,
            List.copyOf(arguments),
            call.distinct(),
            SqlType.string(TypeKind.TEXT, SqlType.LONG_TEXT_BYTES, collation),
            new AggregateCall.Options(
                List.of(
                    Coercions.widen(separator, SqlType.varchar(1).withCollation(collation)), limit),
                List.copyOf(descending))));
  }

  /** Joins the members of each row's own document, and reads the text as one. */
  private Expression document(Expression ofRow, String opening, String closing) {
    Expression members = context.checked(context.call("$json_members", List.of(ofRow)));
    Expression joined =
        result.apply(
            new AggregateCall(
                AggregateCall.Kind.GROUP_CONCAT,
                List.of(members),
                false,
                members.type(),
                new AggregateCall.Options(
                    List.of(Literals.of(", "), Literals.of(Long.MAX_VALUE)), List.of())));
    Expression text =
        context.call("concat", List.of(Literals.of(opening), joined, Literals.of(closing)));
    return context.call("$json_joined", List.of(text));
  }

  private Expression percentile(ExpressionNode.Aggregation call) {
    QueryNode.Ordering ordering = call.order().getFirst();
    Expression value = binder.apply(ordering.key());
    AggregateCall.Options options =
        new AggregateCall.Options(fractions(call), List.of(ordering.descending()));
    return call.function() == AggregateFunction.PERCENTILE_CONT
        ? percentile(AggregateCall.Kind.PERCENTILE_CONT, List.of(floating(value)), options)
        : percentile(
            AggregateCall.Kind.PERCENTILE_DISC,
            Stream.of(value, Coercions.sortKey(value)).distinct().toList(),
            options);
  }

  private Expression percentile(
      AggregateCall.Kind kind, List<Expression> arguments, AggregateCall.Options options) {
    return result.apply(
        new AggregateCall(kind, arguments, false, arguments.getFirst().type(), options));
  }

  private List<Expression> fractions(ExpressionNode.Aggregation call) {
    List<Expression> settings = call.settings().stream().map(binder).map(this::floating).toList();
    if (!settings.stream().allMatch(AggregateBinder::isSetting)) {
      throw new SqlException(
          ErrorCode.BAD_ARGUMENTS,
          "Incorrect arguments to " + call.function() + ": a fraction must be a constant");
    }
    return settings;
  }
}
