package io.teraleaf.sql.binder;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.Expression.Cast;
import java.util.List;
import java.util.Set;

/**
 * The AVG of exact numbers shows four places more than its argument but, as in MySQL, gives still
 * more to the operator that reads it: {@code AVG(x) * 100} is 66.6667, not 66.6700. Binding marks
 * each such average, and {@link #resolve} replaces the marks.
 */
final class Averages {
  private static final String MARK = "$average";
  private static final int HIDDEN_PLACES = 5;

  /** The functions that compute with all the digits of their operands. */
  private static final Set<String> ARITHMETIC =
      Set.of("+", "-", "*", "/", "%", "negate", "abs", "round", "truncate", "floor", "ceiling");

  private final BindingContext context;

  Averages(BindingContext context) {
    this.context = context;
  }

  static Expression mark(Expression sum, Expression count, SqlType type) {
    return new Call(MARK, List.of(sum, count), type, true);
  }

  /** The value as it is shown, if it is a marked average. One over a window hides no places. */
  Expression unmarked(Expression value) {
    return value instanceof Call call && call.function().equals(MARK) ? quotient(call) : value;
  }

  private Expression quotient(Call mark) {
    return Coercions.cast(context.call("/", mark.arguments()), mark.type());
  }

  /** The same expressions, of the same types, without marks. */
  List<Expression> resolve(List<Expression> expressions) {
    return expressions.stream().map(expression -> context.checked(shown(expression))).toList();
  }

  private Expression shown(Expression expression) {
    if (!occurIn(expression)) {
      return expression;
    }
    return switch (expression) {
      case Call call when call.function().equals(MARK) -> quotient(call);
      case Call call when call.type().isExact() && ARITHMETIC.contains(call.function()) ->
          Coercions.cast(
              context.call(call.function(), call.arguments().stream().map(this::precise).toList()),
              call.type());
      case Call call when call.function().equals("format") -> call.mapChildren(this::precise);
      case Cast cast when cast.type().isNumeric() -> cast.mapChildren(this::precise);
      // The other side may be an average that a subquery has rounded.
      case Expression.Logical logical ->
          logical.mapChildren(
              side -> side instanceof Cast ? side.mapChildren(this::shown) : shown(side));
      default -> expression.mapChildren(this::shown);
    };
  }

  /** An average with its hidden places, and anything else as it is shown. */
  private Expression precise(Expression operand) {
    return operand instanceof Call call && call.function().equals(MARK)
        ? context.call(
            "/", List.of(withHiddenPlaces(call.arguments().getFirst()), call.arguments().getLast()))
        : shown(operand);
  }

  private static Expression withHiddenPlaces(Expression sum) {
    SqlType type = sum.type();
    int room =
        Math.min(
            SqlType.MAX_DECIMAL_DIGITS - type.precision(),
            SqlType.MAX_DECIMAL_SCALE - type.scale());
    int places = Math.min(HIDDEN_PLACES, room);
    return Coercions.cast(sum, SqlType.decimal(type.precision() + places, type.scale() + places));
  }

  private static boolean occurIn(Expression expression) {
    return expression
        .descendants()
        .anyMatch(part -> part instanceof Call call && call.function().equals(MARK));
  }
}
