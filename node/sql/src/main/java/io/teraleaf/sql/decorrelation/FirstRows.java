package io.teraleaf.sql.decorrelation;

import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.analysis.Expressions;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.plan.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A LIMIT within each of many groups, by numbering their rows. */
final class FirstRows {
  record Order(List<Expression> keys, List<Boolean> descending) {
    Order inlined(List<Expression> outputs) {
      return new Order(Expressions.inlined(keys, outputs), descending);
    }
  }

  private FirstRows() {}

  /** The order of a plan's rows; nothing if it has one that its columns do not show. */
  static Optional<Order> orderOf(Plan plan) {
    if (plan instanceof Plan.Sort sort) {
      List<Expression> columns = Plans.columnsOf(sort);
      return Optional.of(
          new Order(
              sort.keys().stream().map(key -> columns.get(key.column())).toList(),
              sort.keys().stream().map(SortColumn::descending).toList()));
    }
    return isSorted(plan) ? Optional.empty() : Optional.of(new Order(List.of(), List.of()));
  }

  private static boolean isSorted(Plan plan) {
    return switch (plan) {
      case Plan.Sort _ -> true;
      case Plan.Project _, Plan.Filter _, Plan.Limit _ -> isSorted(((Plan.Unary) plan).input());
      default -> false;
    };
  }

  /** Gives the columns of the input. */
  static Plan ofEach(Plan input, List<Expression> partition, Order order, Plan.Limit limit) {
    List<Expression> columns = new ArrayList<>(Plans.columnsOf(input));
    List<Integer> groups =
        partition.stream().map(key -> Expressions.placeIn(columns, key).index()).toList();
    List<SortColumn> keys = new ArrayList<>();
    for (Expression key : order.keys) {
      keys.add(
          new SortColumn(
              Expressions.placeIn(columns, key).index(), order.descending.get(keys.size())));
    }
    Plan numbered =
        new Plan.Window(
            new Plan.Project(input, List.copyOf(columns)),
            groups,
            List.copyOf(keys),
            List.of(WindowCall.rowNumber()));
    Expression number = Plans.columnsOf(numbered).getLast();
    long last = limit.offset() + Math.min(limit.count(), Long.MAX_VALUE - limit.offset());
    List<Expression> bounds = new ArrayList<>();
    bounds.add(compared(number, ComparisonOperator.LESS_OR_EQUAL, last));
    if (limit.offset() > 0) {
      bounds.add(compared(number, ComparisonOperator.GREATER, limit.offset()));
    }
    return new Plan.Project(Plans.filtered(numbered, bounds), Plans.columnsOf(input));
  }

  private static Expression compared(Expression number, ComparisonOperator operator, long bound) {
    return Coercions.compare(
        operator, number, new Expression.Literal(Value.of(bound), SqlType.BIGINT));
  }
}
