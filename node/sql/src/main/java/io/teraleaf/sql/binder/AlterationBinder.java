package io.teraleaf.sql.binder;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.ast.Alteration;
import io.teraleaf.sql.ast.KeyNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.statement.Statement;
import java.util.List;

/** Binds one ALTER TABLE. */
final class AlterationBinder {
  private final BindingContext context;
  private final TableSchema table;
  private final List<Alteration> actions;

  AlterationBinder(BindingContext context, StatementNode.AlterTableNode alter) {
    this.context = context;
    table = context.writableTable(alter.table());
    actions =
        alter.actions().stream()
            .filter(action ->
                !(action instanceof Alteration.Algorithm
                    || action instanceof Alteration.KeepWritable))
            .toList();
  }

  Statement bind() {
    if (actions.isEmpty()) {
      return new Statement.SetVariables(List.of(), context.finish(Plans.ONE_ROW));
    }
    if (actions.size() == 1 && actions.getFirst() instanceof Alteration.AddKey(KeyNode key)) {
      return new Statement.CreateIndex(table, new KeyBinder(context, table).newIndex(key));
    }
    if (actions.size() == 1 && actions.getFirst() instanceof Alteration.DropKey(String name)) {
      return new Statement.DropIndex(table, new KeyBinder(context, table).droppedIndex(name));
    }
    throw SqlException.notSupported("ALTER TABLE other than to add or drop one key");
  }
}
