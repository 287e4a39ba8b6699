package io.teraleaf.sql.binder;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.ExpressionNode.Between;
import io.teraleaf.sql.ast.ExpressionNode.Bits;
import io.teraleaf.sql.ast.ExpressionNode.Compare;
import io.teraleaf.sql.ast.ExpressionNode.InQuery;
import io.teraleaf.sql.ast.ExpressionNode.InValues;
import io.teraleaf.sql.ast.ExpressionNode.ScalarQuery;
import io.teraleaf.sql.ast.QueryExpression;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.And;
import java.util.ArrayList;
import java.util.List;

/** Binds comparisons, BETWEEN, IN, ANY and ALL, whose sides may be rows or subqueries. */
final class ComparisonBinder {
  private final BindingContext context;
  private final ExpressionBinder operands;

  ComparisonBinder(BindingContext context, ExpressionBinder operands) {
    this.context = context;
    this.operands = operands;
  }

  private static boolean mayBeRow(ExpressionNode node) {
    return node instanceof ExpressionNode.RowValue || node instanceof ScalarQuery;
  }

  /** One side of a comparison that may be of rows, whose values may be used more than once. */
  private RowValues.Operand operand(ExpressionNode node) {
    if (node instanceof ExpressionNode.RowValue(List<ExpressionNode> values)) {
      List<RowValues.Operand> parts = new ArrayList<>();
      for (ExpressionNode value : values) {
        parts.add(repeatable(operand(value)));
      }
      return new RowValues.Row(parts);
    }
    return RowValues.of(
        node instanceof ScalarQuery(QueryExpression query)
            ? operands.subquery(query).row()
            : List.of(operands.part(node)));
  }

  private RowValues.Operand repeatable(RowValues.Operand operand) {
    return operand instanceof RowValues.Single(Expression value)
        ? new RowValues.Single(context.shared(value))
        : operand;
  }

  Expression in(InQuery in, boolean filters) {
    List<Expression> values = RowValues.flat(operand(in.operand()));
    return operands.subquery(in.query()).in(values, filters);
  }

  Expression in(InValues in) {
    RowValues.Operand operand = repeatable(operand(in.operand()));
    return operand instanceof RowValues.Single(Expression value)
        ? Coercions.inList(
            value,
            ExpressionBinder.each(
                in.candidates(), candidate -> operands.meeting(candidate, value.type())))
        : RowValues.in(operand, in.candidates().stream().map(this::operand).toList());
  }

  Expression compare(Compare compare) {
    if (mayBeRow(compare.left()) && !(compare.right() instanceof Bits)) {
      return RowValues.compare(
          compare.operator(), operand(compare.left()), operand(compare.right()));
    }
    if (compare.left() instanceof Bits) {
      Expression right = operands.part(compare.right());
      return Coercions.compare(
          compare.operator(), operands.meeting(compare.left(), right.type()), right);
    }
    Expression left = operands.part(compare.left());
    return Coercions.compare(
        compare.operator(), left, operands.meeting(compare.right(), left.type()));
  }

  Expression between(Between between) {
    Expression operand = context.shared(operands.part(between.operand()));
    Expression low = operands.meeting(between.low(), operand.type());
    Expression high = operands.meeting(between.high(), operand.type());
    // One number among the bounds makes a string a number for both.
    if (operand.type().isString()
        && low.type().isString() != high.type().isString()
        && Coercions.comparisonType(List.of(operand, low, high)).isNumeric()) {
      operand = Coercions.widen(operand, SqlType.DOUBLE);
    }
    return new And(
        List.of(
            Coercions.compare(ComparisonOperator.GREATER_OR_EQUAL, operand, low),
            Coercions.compare(ComparisonOperator.LESS_OR_EQUAL, operand, high)));
  }

  Expression quantified(ExpressionNode.Quantified test) {
    Expression operand = operands.part(test.operand());
    return operands.subquery(test.query()).quantified(test.operator(), test.all(), operand);
  }
}
