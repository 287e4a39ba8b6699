package io.teraleaf.sql.binder;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.statement.Statement;
import java.util.List;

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
      case StatementNode.ProcedureNode procedure -> ProcedureBinder.bind(context, procedure);
      case StatementNode.AlterProcedureNode(TableNode name, ProcedureSchema.NamedTraits traits) ->
          new Statement.AlterProcedure(
              context.writableDatabaseName(name.database()),
              name.name(),
              ProcedureBinder.checked(traits, name.name()));
      case StatementNode.DropProcedureNode(TableNode name, boolean ifExists) ->
          new Statement.DropProcedure(
              context.writableDatabaseName(name.database()), name.name(), ifExists);
      case StatementNode.DropViewsNode drop ->
          new Statement.DropViews(
              DefinitionBinder.tableNames(context, drop.views()), drop.ifExists());
    };
  }

  /** A body that is not supported must not stop a dump's restore, so it fails when it is used. */
  static Statement keptInSpiteOf(SqlException refusal, Statement create) {
    return new Statement.Warned(
        create, List.of("The definition is kept, but using it will fail: " + refusal.getMessage()));
  }
}
