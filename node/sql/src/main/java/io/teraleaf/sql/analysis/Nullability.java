package io.teraleaf.sql.analysis;

import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.JoinKind;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.function.IntPredicate;

/** Which values are never NULL. */
public final class Nullability {
  private Nullability() {}

  public static boolean isNeverNull(Expression expression, IntPredicate neverNullColumns) {
    return switch (expression) {
      case Expression.ColumnRef column -> neverNullColumns.test(column.index());
      case Expression.Literal literal -> !literal.value().isNull();
      case Expression.IsNull _ -> true;
      case Expression.Comparison comparison ->
          comparison.children().stream().allMatch(side -> isNeverNull(side, neverNullColumns));
      case Expression.Cast(Expression operand, SqlType type) ->
          operand.type().isExact() && type.isNumeric() && isNeverNull(operand, neverNullColumns);
      default -> false;
    };
  }

  public static boolean isNeverNull(Plan plan, int column) {
    return switch (plan) {
      case Plan.Scan scan -> {
        int stored = scan.columns().get(column);
        yield stored == RowIds.COLUMN
            || !scan.table().columns().get(stored).nullable()
            || Conditions.rejectNulls(scan.conditions(), each -> each == stored);
      }
      case Plan.Filter filter ->
          Conditions.rejectsNulls(filter.condition(), each -> each == column)
              || isNeverNull(filter.input(), column);
      case Plan.Project project -> isNeverNullOver(project, project.outputs().get(column));
      case Plan.Aggregate aggregate ->
          column < aggregate.keys().size()
              && isNeverNullOver(aggregate, aggregate.keys().get(column));
      case Plan.Sort _, Plan.TopN _, Plan.Limit _, Plan.Lock _ ->
          isNeverNull(((Plan.Unary) plan).input(), column);
      case Plan.Union union -> union.inputs().stream().allMatch(each -> isNeverNull(each, column));
      case Plan.Join join -> {
        int width = Plans.width(join.left());
        yield column < width
            ? join.kind() != JoinKind.FULL && isNeverNull(join.left(), column)
            : join.kind() == JoinKind.INNER && isNeverNull(join.right(), column - width);
      }
      default -> false;
    };
  }

  private static boolean isNeverNullOver(Plan.Unary operator, Expression expression) {
    return isNeverNull(expression, column -> isNeverNull(operator.input(), column));
  }
}
