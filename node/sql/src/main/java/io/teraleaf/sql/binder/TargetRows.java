package io.teraleaf.sql.binder;

import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.ast.StatementNode.RowChoice;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.plan.Query;
import java.util.ArrayList;
import java.util.List;

/** The rows that an UPDATE or a DELETE changes: those of one table, which may be part of a join. */
final class TargetRows {
  private final BindingContext context;
  private final RowChoice choice;
  private final TableSchema table;
  private final Relation relation;
  private final int rowIdColumn;

  TargetRows(BindingContext context, RowChoice choice, QueryNode.StoredTable target) {
    this.context = context;
    this.choice = choice;
    table = context.targetTable(target.table());
    // A table that is to be locked brings its row ids.
    QueryNode.Locking locking =
        new QueryNode.Locking(
            List.of(new TableNode(table.database(), target.alias())), LockPolicy.WAIT);
    QueryNode query =
        new QueryNode(
            false,
            List.of(),
            choice.from(),
            null,
            List.of(),
            null,
            List.of(),
            null,
            List.of(locking));
    relation = new FromBinder(context, null, true, query).bind();
    rowIdColumn = relation.locked().getFirst().column();
  }

  TableSchema table() {
    return table;
  }

  /** The columns of all the statement's tables. */
  Scope scope() {
    return relation.scope();
  }

  /** Where in the scope the columns of the table begin. */
  int firstColumn() {
    return rowIdColumn - table.columns().size();
  }

  boolean isJoined() {
    return choice.from() instanceof QueryNode.JoinedTables;
  }

  /**
   * Gives the chosen columns of the table as they are stored, the other values, and the row ids.
   */
  Query query(List<Integer> columns, List<Expression> others) {
    Plan rows = relation.plan();
    List<Expression> stored = Plans.columnsOf(rows);
    List<Expression> values = new ArrayList<>();
    columns.forEach(column -> values.add(stored.get(firstColumn() + column)));
    values.addAll(others);
    values.add(stored.get(rowIdColumn));
    if (choice.where() != null) {
      Expression condition =
          binder("where clause").withLiteralsAsParameters(true).bindCondition(choice.where());
      rows = SharedValues.extractFrom(new Plan.Filter(rows, condition));
    }
    SelectList.checkWidth(choice.orderBy().size());
    List<Expression> order =
        choice.orderBy().stream().map(ordering -> orderKey(ordering.key())).toList();
    Plan sorted =
        new Output(rows, List.copyOf(values), order).having(List.of()).sorted(choice.orderBy());
    return context.finish(
        QueryBinder.checkDepth(
            choice.limit() == null ? sorted : new Plan.Limit(sorted, 0, choice.limit().count())));
  }

  private Expression orderKey(ExpressionNode key) {
    // No select list is there for a position to name, so any position fails.
    var _ = new SelectList(context, scope()).byOrdinal(key, ResultBinder.ORDER_CLAUSE);
    return binder(ResultBinder.ORDER_CLAUSE).bind(key);
  }

  private ExpressionBinder binder(String clause) {
    return new ExpressionBinder(context, scope(), name -> scope().resolve(name, clause));
  }
}
