package io.teraleaf.sql.binder;

import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.text.Literals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes a random value that is used in several places, as in {@code RAND() BETWEEN a AND b}, a
 * column of its own. Binding marks such values; no mark is left in a finished plan.
 */
final class SharedValues {
  private static final String MARK = "$shared";

  private final Map<Expression, Expression> columnsByNumber = new HashMap<>();
  private Plan input;
  private List<Expression> outputs;
  private int inputWidth;

  SharedValues(Plan input) {
    this.input = input;
    outputs = new ArrayList<>(Plans.columnsOf(input));
    inputWidth = outputs.size();
  }

  static Expression mark(Expression value, int number) {
    return new Call(MARK, List.of(value, Literals.of(number)), value.type(), false);
  }

  static boolean isMark(Expression expression) {
    return expression instanceof Call call && call.function().equals(MARK);
  }

  static boolean occurIn(Expression expression) {
    return expression.descendants().anyMatch(SharedValues::isMark);
  }

  /** The expression over {@link #plan()}, with a column for each marked value. */
  Expression extract(Expression expression) {
    return occurIn(expression) ? replaceMarks(expression) : expression;
  }

  private Expression replaceMarks(Expression expression) {
    // A value that reads a window is extracted later, once the window has become a column.
    if (!(expression instanceof Call call && isMark(call)) || Windows.occurIn(call)) {
      return expression.mapChildren(this::replaceMarks);
    }
    Expression number = call.arguments().getLast();
    Expression column = columnsByNumber.get(number);
    if (column == null) {
      column = addColumn(replaceMarks(call.arguments().getFirst()));
      columnsByNumber.put(number, column);
    }
    return column;
  }

  private Expression addColumn(Expression value) {
    if (value.inputColumns().stream().anyMatch(column -> column >= inputWidth)) {
      input = QueryBinder.checkDepth(plan());
      outputs = new ArrayList<>(Plans.columnsOf(input));
      inputWidth = outputs.size();
    }
    outputs.add(value);
    return new ColumnRef(outputs.size() - 1, value.type());
  }

  /** The input, with the columns added so far after its own. */
  Plan plan() {
    return outputs.size() == inputWidth ? input : new Plan.Project(input, List.copyOf(outputs));
  }

  /** The same operator over an input that holds its marked values. */
  static Plan extractFrom(Plan.Unary operator) {
    SharedValues shared = new SharedValues(operator.input());
    Plan.Unary unmarked = Plans.mapExpressions(operator, shared::extract);
    return Plans.withInput(unmarked, shared.plan());
  }
}
