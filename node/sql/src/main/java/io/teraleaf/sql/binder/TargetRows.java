package io.teraleaf.sql.binder;

import io.teraleaf.core.access.Privilege;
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

/** The rows that an UPDATE or a DELETE changes: those of one table, or of some tables of a join. */
final class TargetRows {
  /** A table to change, whose columns are in the scope just before its row ids. */
  record Target(TableSchema table, int rowIdColumn) {
    int firstColumn() {
      return rowIdColumn - table.columns().size();
    }
  }

  private final BindingContext context;
  private final RowChoice choice;
  private final Relation relation;

  TargetRows(
      BindingContext context,
      RowChoice choice,
      List<QueryNode.StoredTable> targets,
      Privilege needed) {
    targets.forEach(target -> context.permissions().onTable(target.table(), needed));
    this.context = context;
    this.choice = choice;
    // A table that is to be locked brings its row ids.
    QueryNode.Locking locking =
        new QueryNode.Locking(
            targets.stream()
                .map(target ->
                    new TableNode(context.targetTable(target.table()).database(), target.alias()))
                .toList(),
            LockPolicy.WAIT);
    QueryNode query =
        new QueryNode(
            false,
            List.of(),
            choice.from(),
            null,
            List.of(),
            false,
            null,
            List.of(),
            List.of(),
            null,
            List.of(locking));
    relation = new FromBinder(context, null, true, query).bindTargets();
  }

  Target target(QueryNode.StoredTable stored) {
    String database = context.databaseName(stored.table().database());
    return relation.locked().stream()
        .map(locked -> new Target(locked.table(), locked.column()))
        .filter(target ->
            scope().fields().get(target.firstColumn()).belongsTo(database, stored.alias()))
        .findAny()
        .orElseThrow();
  }

  /** The columns of all the statement's tables. */
  Scope scope() {
    return relation.scope();
  }

  boolean isJoined() {
    return choice.from() instanceof QueryNode.JoinedTables;
  }

  /** A single table may be changed without the right to read it, if no column is read. */
  void noteRead(Expression value) {
    if (choice.from() instanceof QueryNode.StoredTable only && !value.inputColumns().isEmpty()) {
      context.permissions().onTable(only.table(), Privilege.SELECT);
    }
  }

  /** The chosen columns of a table as they are stored, the other values, and the row ids. */
  List<Expression> values(Target target, List<Integer> columns, List<Expression> others) {
    List<Expression> stored = Plans.columnsOf(relation.plan());
    List<Expression> values = new ArrayList<>();
    columns.forEach(column -> values.add(stored.get(target.firstColumn() + column)));
    values.addAll(others);
    values.add(stored.get(target.rowIdColumn));
    return values;
  }

  Query query(List<Expression> values) {
    Plan rows = relation.plan();
    boolean narrowed = choice.limit() != null;
    if (choice.where() != null) {
      Expression condition =
          binder("where clause").withLiteralsAsParameters(true).bindCondition(choice.where());
      noteRead(condition);
      rows = SharedValues.extractFrom(new Plan.Filter(rows, condition));
      narrowed =
          narrowed
              || isJoined()
              || SafeUpdates.usesKey(condition, relation.locked().getFirst().table());
    }
    if (!narrowed) {
      SafeUpdates.noteUnsafe(context);
    }
    SelectList.checkWidth(choice.orderBy().size());
    List<Expression> order =
        choice.orderBy().stream().map(ordering -> orderKey(ordering.key())).toList();
    order.forEach(this::noteRead);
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
