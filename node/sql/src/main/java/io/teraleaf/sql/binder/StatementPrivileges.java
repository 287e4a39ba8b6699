package io.teraleaf.sql.binder;

import io.teraleaf.core.access.Level;
import io.teraleaf.core.access.Need;
import io.teraleaf.core.access.Privilege;
import io.teraleaf.core.access.User;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.schema.Security;
import io.teraleaf.core.schema.StoredObjects;
import io.teraleaf.sql.ast.Alteration;
import io.teraleaf.sql.ast.ConstraintNode;
import io.teraleaf.sql.ast.Listing;
import io.teraleaf.sql.ast.ProgramNode;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.SystemListing;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.OnDuplicate;
import io.teraleaf.sql.statement.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What each kind of statement needs, checked before it is bound so that no other error tells what
 * exists. No switch here has a default: a new statement must say what it needs. The tables that a
 * query reads are checked as {@link FromBinder} meets them.
 */
final class StatementPrivileges {
  private final BindingContext context;
  private final Permissions needs;

  StatementPrivileges(BindingContext context) {
    this.context = context;
    needs = context.permissions();
  }

  void check(StatementNode node) {
    switch (node) {
      case StatementNode.Complete(Statement.Direct statement) -> check(statement);
      case StatementNode.SelectNode _ -> {}
      case StatementNode.ShowNode show -> check(show.listing());
      case StatementNode.InsertRows insert -> insert(insert.table(), insert.onDuplicate());
      case StatementNode.InsertQuery insert -> insert(insert.table(), insert.onDuplicate());
      case StatementNode.LoadNode load -> insert(load.table(), load.onDuplicate());
      case StatementNode.UpdateNode update -> change(update.rows().from(), Privilege.UPDATE);
      case StatementNode.DeleteNode delete -> change(delete.rows().from(), Privilege.DELETE);
      // The statement within is checked as it is bound.
      case StatementNode.ExplainNode _, StatementNode.ProfileNode _ -> needs.showPlan();
      // Whose connection it is shows only as it runs.
      case StatementNode.KillNode _ -> {}
      // What these need depends on the accounts that AccountBinder finds them to name.
      case StatementNode.AboutAccounts _ -> {}
      case StatementNode.WarnedNode _ -> {}
      case StatementNode.LockTablesNode lock -> lock.tables().forEach(each -> lock(each.table()));
      case StatementNode.SetNode set -> {
        if (set.assignments().stream()
            .anyMatch(assignment -> assignment.variable().scope() == Variable.Scope.GLOBAL)) {
          needs.global(Privilege.SYSTEM_VARIABLES_ADMIN, Privilege.SUPER);
        }
      }
      case StatementNode.Procedural(ProgramNode program) -> check(program);
      case StatementNode.ObjectDefinition definition -> checkObject(definition);
      case StatementNode.Definition definition -> checkDefinition(definition);
    }
  }

  private void dropTable(TableNode table) {
    try {
      needs.onTable(table, Privilege.DROP);
    } catch (SqlException failure) {
      // The name is that of a lost temporary table, which the statement only forgets.
      if (failure.code() != ErrorCode.NO_SUCH_TABLE) {
        throw failure;
      }
    }
  }

  private void lock(TableNode table) {
    if (!needs.isTemporary(table)) {
      needs.onDatabase(table.database(), Privilege.LOCK_TABLES);
      needs.onTable(table, Privilege.SELECT);
    }
  }

  private void insert(TableNode table, StatementNode.DuplicateRule rule) {
    needs.onTable(table, Privilege.INSERT);
    if (rule.keyword() instanceof OnDuplicate.Replace) {
      needs.onTable(table, Privilege.DELETE);
    }
    if (!rule.assignments().isEmpty()) {
      needs.onTable(table, Privilege.UPDATE);
    }
  }

  /**
   * Which tables of a join are changed, and whether a single one is read, {@link TargetRows} finds.
   */
  private void change(QueryNode.From from, Privilege privilege) {
    Privilege needed = from instanceof QueryNode.StoredTable ? privilege : Privilege.SELECT;
    for (QueryNode.From table : from.tables().toList()) {
      if (table instanceof QueryNode.StoredTable stored) {
        needs.onTable(stored.table(), needed);
      }
    }
  }

  private void check(Statement.Direct statement) {
    switch (statement) {
      case Statement.Begin _,
          Statement.Commit _,
          Statement.Rollback _,
          Statement.Savepoint _,
          Statement.RollbackToSavepoint _,
          Statement.ReleaseSavepoint _,
          Statement.ShowWarnings _,
          Statement.ShowProfile _ -> {}
      // The session checks these, as the protocol's commands and PROCESSLIST do the same work.
      case Statement.Use _, Statement.ShowProcessList _ -> {}
      case Statement.UnlockTables _ -> {}
      case Statement.Flush _, Statement.FlushWorkload _ ->
          needs.global(Privilege.RELOAD, Privilege.SUPER);
      case Statement.Administer _ -> needs.global(Privilege.CLUSTER_ADMIN, Privilege.SUPER);
      case Statement.Backup _, Statement.ShowBackups _, Statement.DropBackup _ ->
          needs.global(Privilege.BACKUP_ADMIN, Privilege.SUPER);
    }
  }

  private void check(Listing listing) {
    switch (listing) {
      // The session gives only the rows that the user may see.
      case Listing.Databases _, Listing.Nodes _ -> {}
      case Listing.OfSystemTable(SystemListing kind, String database) -> {
        if (kind.databaseColumn() != null) {
          needs.anyInDatabase(database);
        }
      }
      case Listing.Variables _, Listing.Status _ -> {}
      case Listing.Tables tables -> needs.anyInDatabase(tables.database());
      case Listing.DatabaseDefinition show -> needs.anyInDatabase(show.database());
      case Listing.Partitions(String database) -> {
        if (database != null && !context.session().user().seesCluster()) {
          needs.anyInDatabase(database);
        }
      }
      case Listing.Columns columns -> needs.anyOnTable(columns.table());
      case Listing.Indexes(TableNode table) -> needs.anyOnTable(table);
      case Listing.TableDefinition(TableNode table) -> {
        needs.anyOnTable(table);
        if (context.views().find(table).isPresent()) {
          check(new Listing.ViewDefinition(table));
        }
      }
      case Listing.ViewDefinition(TableNode view) ->
          needs.onTable(view, Privilege.SELECT, Privilege.SHOW_VIEW);
      case Listing.ProcedureDefinition(TableNode name) -> procedureText(name);
    }
  }

  /** As in MySQL, a procedure that may not be seen does not exist. */
  private void procedureText(TableNode name) {
    ProcedureSchema procedure = ProcedureBinder.find(context, name);
    User user = context.session().user();
    if (!user.sees(procedure)) {
      throw ProcedureSchema.missing(procedure.database(), name.name());
    }
  }

  private void check(ProgramNode program) {
    switch (program) {
      case ProgramNode.CallNode call -> needs.onProcedure(call.procedure(), Privilege.EXECUTE);
      // A statement that is prepared by name is checked whenever it is planned.
      case ProgramNode.Complete _,
          ProgramNode.PrepareNode _,
          ProgramNode.DoNode _,
          ProgramNode.SelectIntoNode _,
          ProgramNode.SelectAssigningNode _,
          ProgramNode.SignalNode _,
          ProgramNode.GetConditionNode _ -> {}
    }
  }

  private void checkObject(StatementNode.ObjectDefinition definition) {
    switch (definition) {
      case StatementNode.ViewNode view -> view(view);
      case StatementNode.DropViewsNode drop ->
          drop.views().forEach(view -> needs.onSharedTable(view, Privilege.DROP));
      case StatementNode.ProcedureNode create -> {
        needs.onDatabase(create.procedure().database(), Privilege.CREATE_ROUTINE);
        needs.toActAs(create.definer());
      }
      case StatementNode.AlterProcedureNode(TableNode name, ProcedureSchema.NamedTraits traits) -> {
        needs.onProcedure(name, Privilege.ALTER_ROUTINE);
        objectsBeside(name)
            .procedure(name.name())
            .filter(old -> old.traits().security() == Security.INVOKER)
            .filter(_ -> traits.security() == Security.DEFINER)
            .ifPresent(old -> needs.toActAs(old.definer()));
      }
      case StatementNode.DropProcedureNode drop ->
          needs.onProcedure(drop.procedure(), Privilege.ALTER_ROUTINE);
    }
  }

  private void view(StatementNode.ViewNode view) {
    needs.onSharedTable(view.view(), Privilege.CREATE_VIEW);
    needs.toActAs(view.definer());
    if (view.existing() != Statement.Existing.REFUSED) {
      needs.onSharedTable(view.view(), Privilege.DROP);
    }
    if (view.existing() == Statement.Existing.REQUIRED) {
      objectsBeside(view.view())
          .view(view.view().name())
          .ifPresent(old -> needs.toActAs(old.definer()));
    }
  }

  private StoredObjects objectsBeside(TableNode name) {
    return context.session().objects(context.databaseName(name.database()));
  }

  private void checkDefinition(StatementNode.Definition definition) {
    switch (definition) {
      case StatementNode.CreateDatabaseNode create ->
          needs.onDatabase(create.name(), Privilege.CREATE);
      case StatementNode.DropDatabaseNode drop -> needs.onDatabase(drop.name(), Privilege.DROP);
      case StatementNode.AlterDatabaseNode alter ->
          needs.require(
              new Need(
                  List.of(Privilege.ALTER, Privilege.CLUSTER_ADMIN),
                  Level.ofDatabase(context.databaseName(alter.name()))));
      case StatementNode.RestoreNode(Statement.Restore restore) -> {
        needs.global(Privilege.BACKUP_ADMIN, Privilege.SUPER);
        needs.onDatabase(restore.target(), Privilege.CREATE);
      }
      case StatementNode.CreateTableNode create -> {
        create(create.table(), create.temporary());
        create.constraints().forEach(constraint -> refer(create.table(), constraint));
      }
      case StatementNode.ReplaceTableNode(StatementNode.CreateTableNode create) -> {
        checkDefinition(create);
        needs.onSharedTable(create.table(), Privilege.DROP);
      }
      case StatementNode.CreateFilledNode filled -> {
        checkDefinition(filled.table());
        if (!filled.table().temporary()) {
          needs.onSharedTable(filled.table().table(), Privilege.INSERT);
        }
      }
      case StatementNode.CreateTableLike create -> {
        create(create.table(), create.temporary());
        needs.onTable(create.model(), Privilege.SELECT);
      }
      case StatementNode.DropTablesNode drop -> {
        if (!drop.onlyTemporary()) {
          drop.tables().forEach(this::dropTable);
        }
      }
      case StatementNode.TruncateNode(TableNode table) -> needs.onTable(table, Privilege.DROP);
      case StatementNode.CreateIndexNode create -> index(create.table());
      case StatementNode.DropIndexNode drop -> index(drop.table());
      case StatementNode.AlterIndexNode alter -> index(alter.table());
      case StatementNode.BuildIndexNode build -> index(build.table());
      case StatementNode.AlterTableNode alter -> alter(alter);
      case StatementNode.RenameTablesNode rename ->
          rename.renamings().forEach(each -> rename(each.from(), each.to()));
      case StatementNode.AnalyzeNode analyze -> maintain(analyze.tables());
      case StatementNode.OptimizeNode optimize -> maintain(optimize.tables());
    }
  }

  private void create(TableNode table, boolean temporary) {
    if (temporary) {
      needs.onDatabase(table.database(), Privilege.CREATE_TEMPORARY_TABLES);
    } else {
      needs.onSharedTable(table, Privilege.CREATE);
    }
  }

  private void alter(StatementNode.AlterTableNode alter) {
    needs.onTable(alter.table(), Privilege.ALTER);
    for (Alteration action : ApplicableActions.all(alter.actions())) {
      if (action instanceof Alteration.AddConstraint(ConstraintNode constraint)) {
        refer(alter.table(), constraint);
      }
      if (action instanceof Alteration.RenameTable(TableNode target)
          && !needs.isTemporary(alter.table())) {
        rename(alter.table(), target);
      }
    }
  }

  private void refer(TableNode child, ConstraintNode constraint) {
    if (constraint instanceof ConstraintNode.Foreign key) {
      needs.onSharedTable(
          new TableNode(child.database(), key.parent().name()), Privilege.REFERENCES);
    }
  }

  private void rename(TableNode from, TableNode to) {
    needs.onSharedTable(from, Privilege.ALTER, Privilege.DROP);
    needs.onSharedTable(to, Privilege.CREATE, Privilege.INSERT);
  }

  /** Without a table, the index is looked for in all of the current database. */
  private void index(@Nullable TableNode table) {
    if (table == null) {
      needs.onDatabase(null, Privilege.INDEX);
    } else {
      needs.onTable(table, Privilege.INDEX);
    }
  }

  private void maintain(List<TableNode> tables) {
    tables.forEach(table -> needs.onTable(table, Privilege.SELECT, Privilege.INSERT));
  }
}
