package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.And;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.Expression.Or;
import io.teraleaf.sql.expression.ExpressionSizes;
import java.util.ArrayList;
import java.util.List;

/** Comparisons of row values, written out as those of their parts. */
final class RowValues {
  /** A single value, or a row of such operands. */
  sealed interface Operand {
    default int width() {
      return this instanceof Row row ? row.parts.size() : 1;
    }
  }

  record Single(Expression value) implements Operand {}

  record Row(List<Operand> parts) implements Operand {}

  private record Pair(Expression left, Expression right) {
    Expression compared(ComparisonOperator operator) {
      return Coercions.compare(operator, left, right);
    }
  }

  private RowValues() {}

  static void checkWidth(int given, int wanted) {
    if (given != wanted) {
      throw wrongWidth(wanted);
    }
  }

  static SqlException wrongWidth(int wanted) {
    return new SqlException(
        ErrorCode.WRONG_OPERAND_COLUMNS, "Operand should contain " + wanted + " column(s)");
  }

  static Operand of(List<Expression> values) {
    return values.size() == 1
        ? new Single(values.getFirst())
        : new Row(values.stream().<Operand>map(Single::new).toList());
  }

  /** The values of an operand that has no row within a row. */
  static List<Expression> flat(Operand operand) {
    List<Expression> values = new ArrayList<>();
    for (Operand part : operand instanceof Row row ? row.parts : List.of(operand)) {
      if (!(part instanceof Single(Expression value))) {
        throw wrongWidth(part.width());
      }
      values.add(value);
    }
    return values;
  }

  static Expression compare(ComparisonOperator operator, Operand left, Operand right) {
    return compare(operator, pairs(left, right));
  }

  private static Expression compare(ComparisonOperator operator, List<Pair> pairs) {
    if (pairs.size() == 1) {
      return pairs.getFirst().compared(operator);
    }
    return switch (operator) {
      case EQUAL, NULL_SAFE_EQUAL ->
          new And(pairs.stream().map(pair -> pair.compared(operator)).toList());
      case NOT_EQUAL -> new Or(pairs.stream().map(pair -> pair.compared(operator)).toList());
      case LESS, LESS_OR_EQUAL -> inOrder(operator, ComparisonOperator.LESS, pairs);
      case GREATER, GREATER_OR_EQUAL -> inOrder(operator, ComparisonOperator.GREATER, pairs);
    };
  }

  /** As {@code a <= x AND (a < x OR rest)}, whose first term can seek or skip segments. */
  private static Expression inOrder(
      ComparisonOperator operator, ComparisonOperator strict, List<Pair> pairs) {
    if (pairs.size() > ExpressionSizes.MAX_DEPTH / 2) {
      throw new SqlException(
          ErrorCode.NESTING_TOO_DEEP,
          "Rows that are compared for order may have at most "
              + ExpressionSizes.MAX_DEPTH / 2
              + " values");
    }
    Expression rest = pairs.getLast().compared(operator);
    for (Pair pair : pairs.subList(0, pairs.size() - 1).reversed()) {
      rest =
          new And(
              List.of(
                  pair.compared(strict.flipped().negated()),
                  new Or(List.of(pair.compared(strict), rest))));
    }
    return rest;
  }

  /** Each column that meets only constants also gets an IN of its own, which can seek. */
  static Expression in(Operand operand, List<Operand> candidates) {
    List<List<Pair>> rows =
        candidates.stream().map(candidate -> pairs(operand, candidate)).toList();
    if (rows.size() == 1) {
      return compare(ComparisonOperator.EQUAL, rows.getFirst());
    }
    List<Expression> terms = new ArrayList<>();
    for (int index = 0; index < rows.getFirst().size(); index++) {
      int column = index;
      List<Expression> values = rows.stream().map(row -> row.get(column).right).toList();
      Expression value = rows.getFirst().get(column).left;

      if (value instanceof ColumnRef && values.stream().allMatch(Expression::isConstant)) {
        terms.add(Coercions.inList(value, values));
      }
    }
    terms.add(new Or(rows.stream().map(row -> compare(ComparisonOperator.EQUAL, row)).toList()));
    return terms.size() == 1 ? terms.getFirst() : new And(List.copyOf(terms));
  }

  private static List<Pair> pairs(Operand left, Operand right) {
    checkWidth(right.width(), left.width());
    if (left instanceof Single(Expression value)) {
      return List.of(new Pair(value, ((Single) right).value));
    }
    List<Pair> pairs = new ArrayList<>();
    for (int index = 0; index < left.width(); index++) {
      pairs.addAll(pairs(((Row) left).parts.get(index), ((Row) right).parts.get(index)));
    }
    return pairs;
  }
}
