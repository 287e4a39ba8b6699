package io.teraleaf.sql.binder;

import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows that an UPDATE or a DELETE of one table changes. */
final class TargetRows {
  private final BindingContext context;
  private final TableSchema table;
  private final Scope scope;

  TargetRows(BindingContext context, TableSchema table, String alias) {
    this.context = context;
    this.table = table;
    scope = Relation.ofTable(context, table, alias, null).scope();
  }

  /** The table's columns, in its order. A TIMESTAMP is read in the session's time zone. */
  Scope scope() {
    return scope;
  }

  /** Gives the chosen columns as they are stored, and then the row ids. */
  Plan plan(
      List<Integer> columns,
      @Nullable ExpressionNode where,
      List<QueryNode.Ordering> orderBy,
      QueryNode.@Nullable Range limit) {
    int width = table.columns().size();
    List<Integer> scanned =
        Stream.concat(IntStream.range(0, width).boxed(), Stream.of(RowIds.COLUMN)).toList();
    Plan rows = new Plan.Scan(table, scanned, List.of());
    List<Expression> values =
        Stream.concat(columns.stream(), Stream.of(width)).map(Plans.columnsOf(rows)::get).toList();
    if (where != null) {
      Expression condition =
          binder("where clause").withLiteralsAsParameters(true).bindCondition(where);
      rows = SharedValues.extractFrom(new Plan.Filter(rows, condition));
    }
    SelectList.checkWidth(orderBy.size());
    List<Expression> order = orderBy.stream().map(ordering -> orderKey(ordering.key())).toList();
    Plan sorted = new Output(rows, values, order).having(List.of()).sorted(orderBy);
    return QueryBinder.checkDepth(
        limit == null ? sorted : new Plan.Limit(sorted, limit.offset(), limit.count()));
  }

  private Expression orderKey(ExpressionNode key) {
    // No select list is there for a position to name, so any position fails.
    var _ = new SelectList(context, scope).byOrdinal(key, ResultBinder.ORDER_CLAUSE);
    return binder(ResultBinder.ORDER_CLAUSE).bind(key);
  }

  private ExpressionBinder binder(String clause) {
    return new ExpressionBinder(context, scope, name -> scope.resolve(name, clause));
  }
}
