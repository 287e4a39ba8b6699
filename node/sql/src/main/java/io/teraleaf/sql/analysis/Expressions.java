package io.teraleaf.sql.analysis;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.And;
import io.teraleaf.sql.expression.Expression.Case;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.expression.Expression.Or;
import io.teraleaf.sql.expression.Expression.When;
import io.teraleaf.sql.plan.Plans;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds the expressions that rewrites need, from operands whose types already agree. */
public final class Expressions {
  public static final Literal TRUE = new Literal(Value.of(1), SqlType.BOOLEAN);
  public static final Literal FALSE = new Literal(Value.of(0), SqlType.BOOLEAN);

  private Expressions() {}

  public static Expression allOf(List<Expression> terms) {
    return switch (terms.size()) {
      case 0 -> TRUE;
      case 1 -> terms.getFirst();
      default -> new And(List.copyOf(terms));
    };
  }

  public static Expression anyOf(List<Expression> terms) {
    return terms.size() == 1 ? terms.getFirst() : new Or(List.copyOf(terms));
  }

  public static Expression choice(Expression condition, Expression then, Expression otherwise) {
    return new Case(List.of(new When(condition, then)), otherwise, otherwise.type());
  }

  public static Expression nullOf(SqlType type) {
    return new Literal(Value.NULL, type);
  }

  /** An expression over some outputs, as one over what those are computed from. */
  public static Expression inlined(Expression expression, List<Expression> outputs) {
    return expression.mapColumns(column -> outputs.get(column.index()));
  }

  public static List<Expression> inlined(List<Expression> expressions, List<Expression> outputs) {
    return expressions.stream().map(expression -> inlined(expression, outputs)).toList();
  }

  public static List<Expression> shifted(List<Expression> expressions, int distance) {
    return expressions.stream().map(expression -> Plans.shifted(expression, distance)).toList();
  }

  public static boolean areDeterministic(List<Expression> expressions) {
    return expressions.stream().allMatch(Expression::isDeterministic);
  }

  /** A reference to an expression's place in a list, to which it is added if it is missing. */
  public static ColumnRef placeIn(List<Expression> outputs, Expression expression) {
    if (!outputs.contains(expression)) {
      outputs.add(expression);
    }
    return new ColumnRef(outputs.indexOf(expression), expression.type());
  }

  public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    return Stream.<T>concat(first.stream(), second.stream()).toList();
  }

  public static List<Integer> range(int from, int to) {
    return IntStream.range(from, to).boxed().toList();
  }
}
