package io.teraleaf.sql.binder;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.StatementNode.RowChoice;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.statement.ComputedColumn;
import io.teraleaf.sql.statement.Statement;
import java.util.List;
import java.util.stream.IntStream;

/** Binds one UPDATE or DELETE. */
final class ChangeBinder {
  private final BindingContext context;
  private final RowChoice choice;
  private final TableSchema table;
  private final TargetRows rows;

  ChangeBinder(BindingContext context, RowChoice choice) {
    this.context = context;
    this.choice = choice;
    table = context.writableTable(choice.table());
    rows = new TargetRows(context, table, choice.alias());
  }

  Statement update(StatementNode.UpdateNode update) {
    Scope scope = rows.scope();
    List<ComputedColumn> assignments =
        new AssignmentBinder(context, table, scope, name -> scope.resolve(name, "field list"))
            .bind(update.assignments());
    return new Statement.Update(table, query(allColumns()), assignments, update.ignore());
  }

  Statement delete() {
    List<Integer> columns =
        table.options().reference()
            ? allColumns()
            : table.indexes().stream()
                .filter(index -> index.kind() != IndexSchema.Kind.PLAIN && !table.isLocal(index))
                .flatMap(index -> index.columns().stream())
                .distinct()
                .sorted()
                .toList();
    return new Statement.Delete(table, query(columns), columns);
  }

  private Query query(List<Integer> columns) {
    return context.finish(rows.plan(columns, choice.where(), choice.orderBy(), choice.limit()));
  }

  private List<Integer> allColumns() {
    return IntStream.range(0, table.columns().size()).boxed().toList();
  }
}
