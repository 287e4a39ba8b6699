package io.teraleaf.sql.binder;

import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plan.Aggregate;
import io.teraleaf.sql.plan.Plan.Project;
import io.teraleaf.sql.plan.Plan.Sort;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The last steps of a query: rows or groups, what is selected from them and what orders them. */
record Output(Plan plan, List<Expression> values, List<Expression> order) {
  /**
   * The first step. An item that is random has one value in the result, in HAVING and in ORDER BY.
   */
  Output having(List<Expression> conditions) {
    SharedValues shared = new SharedValues(plan);
    List<Expression> plainConditions = conditions.stream().map(shared::extract).toList();
    List<Expression> plainValues = values.stream().map(shared::extract).toList();
    List<Expression> plainOrder = order.stream().map(shared::extract).toList();
    return new Output(Plans.filtered(shared.plan(), plainConditions), plainValues, plainOrder);
  }

  /** A random key of the order reads a column that is not selected, and takes any row's. */
  Output distinct() {
    List<Expression> keys = values.stream().distinct().toList();
    List<AggregateCall> extras = new ArrayList<>();
    UnaryOperator<Expression> overGroups =
        expression ->
            Grouping.replace(
                expression,
                keys,
                column -> {
                  extras.add(
                      new AggregateCall(
                          AggregateCall.Kind.ANY_VALUE, List.of(column), false, column.type()));
                  return new ColumnRef(keys.size() + extras.size() - 1, column.type());
                });
    List<Expression> groupValues = values.stream().map(overGroups).toList();
    List<Expression> groupOrder = order.stream().map(overGroups).toList();
    return new Output(new Aggregate(plan, keys, List.copyOf(extras)), groupValues, groupOrder);
  }

  /** As {@link #sorted}, and locks the rows up to the last that the limit will give. */
  Plan sortedAndLocked(
      List<QueryNode.Ordering> directions,
      List<Plan.Locked> locked,
      QueryNode.@Nullable Range limit) {
    List<Expression> columns = new ArrayList<>(values);
    List<Plan.Locked> tables = new ArrayList<>();
    for (Plan.Locked table : locked) {
      tables.add(table.at(columns.size()));
      columns.add(new ColumnRef(table.column(), RowIds.TYPE));
    }
    Plan rows = new Output(plan, columns, order).sorted(directions);
    long count =
        limit == null
            ? Long.MAX_VALUE
            : limit.offset() + Math.min(limit.count(), Long.MAX_VALUE - limit.offset());
    if (limit != null
        && locked.stream().noneMatch(each -> each.policy() == LockPolicy.SKIP_LOCKED)) {
      rows = new Plan.Limit(rows, 0, count);
    }
    return new Project(
        new Plan.Lock(rows, List.copyOf(tables), count),
        Plans.columnsOf(rows).subList(0, values.size()));
  }

  /** A key that has no direction ascends. */
  Plan sorted(List<QueryNode.Ordering> directions) {
    List<Expression> columns = new ArrayList<>(values);
    List<SortColumn> keys = new ArrayList<>();
    for (int index = 0; index < order.size(); index++) {
      Expression key = Coercions.sortKey(order.get(index));
      if (!key.isConstant()) {
        if (!columns.contains(key)) {
          columns.add(key);
        }
        boolean descending = index < directions.size() && directions.get(index).descending();
        keys.add(new SortColumn(columns.indexOf(key), descending));
      }
    }
    Plan projected = new Project(plan, List.copyOf(columns));
    if (keys.isEmpty()) {
      return projected;
    }
    return new Project(
        new Sort(projected, List.copyOf(keys)),
        Plans.columnsOf(projected).subList(0, values.size()));
  }
}
