package io.teraleaf.sql.binder;

import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.statement.Statement;

/** Binds the statements that make, change or remove views and procedures. */
final class ObjectBinder {
  private final BindingContext context;

  ObjectBinder(BindingContext context) {
    this.context = context;
  }

  Statement bind(StatementNode.ObjectDefinition definition) {
    context.serveOnce();
    return switch (definition) {
      case StatementNode.ViewNode view -> new ViewBinder(context, view).bind();
      case StatementNode.DropViewsNode drop ->
          new Statement.DropViews(
              DefinitionBinder.tableNames(context, drop.views()), drop.ifExists());
    };
  }
}
