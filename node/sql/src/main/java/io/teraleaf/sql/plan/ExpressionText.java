package io.teraleaf.sql.plan;

import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.And;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.Expression.Case;
import io.teraleaf.sql.expression.Expression.Cast;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.Expression.Comparison;
import io.teraleaf.sql.expression.Expression.InList;
import io.teraleaf.sql.expression.Expression.InSubquery;
import io.teraleaf.sql.expression.Expression.IsNull;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.expression.Expression.Logical;
import io.teraleaf.sql.expression.Expression.Not;
import io.teraleaf.sql.expression.Expression.Or;
import io.teraleaf.sql.expression.Expression.OuterRef;
import io.teraleaf.sql.expression.Expression.Parameter;
import io.teraleaf.sql.expression.Expression.ScalarSubquery;
import io.teraleaf.sql.expression.Expression.When;
import io.teraleaf.sql.text.Literals;
import io.teraleaf.sql.text.SqlText;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Writes expressions much as SQL would, for people to read. */
final class ExpressionText {
  private static final int MAX_LENGTH = 2000;
  private static final Set<String> INFIX =
      Set.of("+", "-", "*", "/", "%", "div", "&", "|", "^", "<<", ">>", "xor", "like", "regexp");

  private final List<String> columnNames;
  private final List<Value> parameters;
  private final StringBuilder out = new StringBuilder();

  ExpressionText(List<String> columnNames, List<Value> parameters) {
    this.columnNames = columnNames;
    this.parameters = parameters;
  }

  static String joined(List<String> items) {
    return cut(String.join(", ", items));
  }

  private static String cut(String text) {
    return text.length() <= MAX_LENGTH
        ? text
        : SqlText.excerpt(text, 0, text.length(), MAX_LENGTH) + "...";
  }

  List<String> ofEach(List<Expression> expressions) {
    return expressions.stream().map(this::of).toList();
  }

  String of(Expression expression) {
    out.setLength(0);
    append(expression);
    return cut(out.toString());
  }

  private void append(Expression expression) {
    if (out.length() > MAX_LENGTH) {
      return;
    }
    switch (expression) {
      case ColumnRef column -> out.append(columnNames.get(column.index()));
      case Literal literal -> out.append(constant(literal.value(), literal.type()));
      case Parameter parameter ->
          out.append(constant(parameters.get(parameter.index()), parameter.type()));
      case OuterRef outer ->
          out.append("outer")
              .append(outer.correlation())
              .append(".column")
              .append(outer.column() + 1);
      case ScalarSubquery subquery ->
          out.append("(subquery ").append(subquery.index() + 1).append(')');
      case Call call when isInfix(call) -> infix(call, call.function().toUpperCase(Locale.ROOT));
      case Call call -> list(call.function() + "(", call.arguments(), ")");
      case Cast cast -> list("CAST(", cast.children(), " AS " + cast.type() + ")");
      case Case choice -> {
        out.append("CASE");
        for (When branch : choice.branches()) {
          list(" WHEN ", List.of(branch.condition()), " THEN ");
          append(branch.result());
        }
        list(" ELSE ", List.of(choice.otherwise()), " END");
      }
      case Comparison comparison -> infix(comparison, comparison.operator().symbol());
      case And and -> infix(and, "AND");
      case Or or -> infix(or, "OR");
      case Not not -> list("NOT (", not.children(), ")");
      case IsNull test -> {
        operand(test.operand());
        out.append(" IS NULL");
      }
      case InList in -> {
        operand(in.operand());
        list(" IN (", in.candidates(), ")");
      }
      case InSubquery in -> {
        operand(in.operand());
        out.append(" IN (subquery ").append(in.index() + 1).append(')');
      }
    }
  }

  private static boolean isInfix(Call call) {
    return call.arguments().size() == 2 && INFIX.contains(call.function());
  }

  private void infix(Expression expression, String operator) {
    String separator = "";
    for (Expression operand : expression.children()) {
      out.append(separator);
      operand(operand);
      separator = " " + operator + " ";
    }
  }

  private void operand(Expression operand) {
    boolean compound =
        operand instanceof Logical || (operand instanceof Call call && isInfix(call));
    list(compound ? "(" : "", List.of(operand), compound ? ")" : "");
  }

  private void list(String open, List<Expression> items, String close) {
    out.append(open);
    for (int index = 0; index < items.size(); index++) {
      out.append(index == 0 ? "" : ", ");
      append(items.get(index));
    }
    out.append(close);
  }

  private static String constant(Value value, SqlType type) {
    return type.isNumeric() && !value.isNull()
        ? ValueText.of(type, value)
        : Literals.quote(value, type);
  }
}
