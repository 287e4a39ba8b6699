package io.teraleaf.sql.parser;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.ast.Listing;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.StatementNode.Complete;
import io.teraleaf.sql.ast.StatementNode.CreateTableLike;
import io.teraleaf.sql.ast.StatementNode.DropTablesNode;
import io.teraleaf.sql.ast.StatementNode.ExplainNode;
import io.teraleaf.sql.ast.StatementNode.OptimizeNode;
import io.teraleaf.sql.ast.StatementNode.ProfileNode;
import io.teraleaf.sql.ast.StatementNode.SelectNode;
import io.teraleaf.sql.ast.StatementNode.ShowNode;
import io.teraleaf.sql.ast.StatementNode.TruncateNode;
import io.teraleaf.sql.ast.SystemListing;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.parser.SqlParser.AlterTableContext;
import io.teraleaf.sql.parser.SqlParser.BeginContext;
import io.teraleaf.sql.parser.SqlParser.CommitContext;
import io.teraleaf.sql.parser.SqlParser.CreateDatabaseContext;
import io.teraleaf.sql.parser.SqlParser.CreateIndexContext;
import io.teraleaf.sql.parser.SqlParser.CreateTableContext;
import io.teraleaf.sql.parser.SqlParser.CreateTableLikeContext;
import io.teraleaf.sql.parser.SqlParser.DescribeContext;
import io.teraleaf.sql.parser.SqlParser.DropDatabaseContext;
import io.teraleaf.sql.parser.SqlParser.DropIndexContext;
import io.teraleaf.sql.parser.SqlParser.DropTablesContext;
import io.teraleaf.sql.parser.SqlParser.ExplainContext;
import io.teraleaf.sql.parser.SqlParser.IdentifierContext;
import io.teraleaf.sql.parser.SqlParser.KillContext;
import io.teraleaf.sql.parser.SqlParser.LoadDataContext;
import io.teraleaf.sql.parser.SqlParser.OptimizeContext;
import io.teraleaf.sql.parser.SqlParser.PlainRowsContext;
import io.teraleaf.sql.parser.SqlParser.ProfileContext;
import io.teraleaf.sql.parser.SqlParser.RollbackContext;
import io.teraleaf.sql.parser.SqlParser.RowStatementContext;
import io.teraleaf.sql.parser.SqlParser.SavepointContext;
import io.teraleaf.sql.parser.SqlParser.SetTransactionContext;
import io.teraleaf.sql.parser.SqlParser.SetVariablesContext;
import io.teraleaf.sql.parser.SqlParser.ShowColumnsContext;
import io.teraleaf.sql.parser.SqlParser.ShowContext;
import io.teraleaf.sql.parser.SqlParser.ShowCreateDatabaseContext;
import io.teraleaf.sql.parser.SqlParser.ShowCreateTableContext;
import io.teraleaf.sql.parser.SqlParser.ShowDatabasesContext;
import io.teraleaf.sql.parser.SqlParser.ShowFilterContext;
import io.teraleaf.sql.parser.SqlParser.ShowIndexesContext;
import io.teraleaf.sql.parser.SqlParser.ShowProcessListContext;
import io.teraleaf.sql.parser.SqlParser.ShowProfileContext;
import io.teraleaf.sql.parser.SqlParser.ShowSubjectContext;
import io.teraleaf.sql.parser.SqlParser.ShowTablesContext;
import io.teraleaf.sql.parser.SqlParser.ShowVariablesContext;
import io.teraleaf.sql.parser.SqlParser.ShowWarningsContext;
import io.teraleaf.sql.parser.SqlParser.StartOptionContext;
import io.teraleaf.sql.parser.SqlParser.StatementContext;
import io.teraleaf.sql.parser.SqlParser.TableNameContext;
import io.teraleaf.sql.parser.SqlParser.TruncateContext;
import io.teraleaf.sql.parser.SqlParser.UseContext;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.SqlText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds statements from the parse tree. */
final class StatementBuilder {
  private final Source source;
  private final ExpressionBuilder expressions;
  private final WriteBuilder writes;

  StatementBuilder(Source source) {
    this.source = source;
    expressions = new ExpressionBuilder(source);
    writes = new WriteBuilder(source, expressions);
  }

  StatementNode statement(StatementContext context) {
    return switch (context) {
      case PlainRowsContext rows -> rowStatement(rows.rowStatement());
      case ProfileContext profile -> new ProfileNode(rowStatement(profile.rowStatement()));
      case ExplainContext explain ->
          new ExplainNode(rowStatement(explain.rowStatement()), explain.extended != null);
      case DescribeContext describe ->
          new ShowNode(
              new Listing.Columns(Source.table(describe.tableName()), false),
              describe.column == null ? null : Source.name(describe.column),
              null);
      case LoadDataContext load -> writes.loadData(load);
      case CreateDatabaseContext create -> new OptionBuilder(source).database(create);
      case CreateTableContext create -> new DefinitionBuilder(source, expressions).table(create);
      case CreateTableLikeContext create ->
          new CreateTableLike(
              Source.table(create.name),
              create.ifNotExists() != null,
              Source.table(create.model),
              create.store == null ? null : Source.upperCase(create.store).equals("ROWSTORE"),
              create.temporary != null);
      case SqlParser.CreateFullTextContext create ->
          new StatementNode.AlterTableNode(Source.table(create.tableName()), List.of());
      case CreateIndexContext create -> new KeyBuilder(source, expressions).createIndex(create);
      case SqlParser.AlterIndexContext alter ->
          new KeyBuilder(source, expressions).alterIndex(alter);
      case SqlParser.BuildIndexContext build -> KeyBuilder.buildIndex(build);
      case DropIndexContext drop -> new KeyBuilder(source, expressions).dropIndex(drop);
      case AlterTableContext alter -> new AlterationBuilder(source, expressions).alterTable(alter);
      case SqlParser.RenameTablesContext rename -> AlterationBuilder.renameTables(rename);
      case DropDatabaseContext drop ->
          new StatementNode.DropDatabaseNode(
              Source.name(drop.identifier()), drop.ifExists() != null);
      case DropTablesContext drop ->
          new DropTablesNode(
              tables(drop.tableName()), drop.ifExists() != null, drop.temporary != null);
      case SqlParser.ProgramContext program ->
          new StatementNode.Procedural(
              new ProgramStatements(source, expressions).statement(program.programStatement()));
      case SqlParser.StoredObjectContext object ->
          ObjectBuilder.statement(source, object.objectStatement());
      case TruncateContext truncate -> new TruncateNode(Source.table(truncate.tableName()));
      case SqlParser.AnalyzeContext analyze ->
          new StatementNode.AnalyzeNode(tables(analyze.tableName()));
      case OptimizeContext optimize ->
          new OptimizeNode(
              tables(optimize.tableName()),
              optimize.how == null
                  ? Statement.OptimizeMode.MERGE
                  : Statement.OptimizeMode.valueOf(Source.upperCase(optimize.how)),
              optimize.leaf == null ? null : SqlText.unquote(optimize.leaf.getText()));
      case SqlParser.LockContext lock -> LockBuilder.statement(lock.lockStatement());
      case UseContext use -> new Complete(new Statement.Use(Source.name(use.identifier())));
      case SetTransactionContext set -> SetBuilder.transaction(set);
      case SetVariablesContext set ->
          AccountBuilder.ownPassword(set).orElseGet(() -> SetBuilder.variables(set, expressions));
      case SqlParser.AccountContext account ->
          new StatementNode.AboutAccounts(AccountBuilder.statement(account.accountStatement()));
      case BeginContext begin -> new Complete(begin(begin));
      case CommitContext _ -> new Complete(new Statement.Commit());
      case RollbackContext rollback ->
          new Complete(
              rollback.identifier() == null
                  ? new Statement.Rollback()
                  : new Statement.RollbackToSavepoint(Source.name(rollback.identifier())));
      case SavepointContext savepoint -> new Complete(savepoint(savepoint));
      case KillContext kill ->
          new StatementNode.KillNode(
              expressions.expression(kill.expression()),
              kill.queryOnly != null,
              kill.node == null ? null : SqlText.unquote(kill.node.getText()));
      case ShowContext show -> show(show.showSubject());
      case SqlParser.ClusterContext cluster ->
          new ClusterBuilder(source).statement(cluster.clusterStatement());
      default -> throw new AssertionError(context.getClass());
    };
  }

  private static List<TableNode> tables(List<TableNameContext> names) {
    return names.stream().map(Source::table).toList();
  }

  private StatementNode rowStatement(RowStatementContext context) {
    if (context.insert() != null) {
      return writes.insert(context.insert());
    }
    QueryBuilder queries = expressions.queries();
    if (context.queryBody() != null) {
      return new SelectNode(
          queries.query(context.with(), context.queryBody()), Hints.timeLimitMillis(source));
    }
    return queries.after(
        context.with(),
        () ->
            context.update() != null
                ? writes.update(context.update())
                : writes.delete(context.delete()));
  }

  private static Statement.Direct savepoint(SavepointContext context) {
    String name = Source.name(context.identifier());
    if (name.codePointCount(0, name.length()) > TableSchema.MAX_NAME_LENGTH) {
      throw new SqlException(
          ErrorCode.NAME_TOO_LONG,
          "Identifier name '" + SqlText.excerpt(name, 0, name.length(), 100) + "' is too long");
    }
    return context.release == null
        ? new Statement.Savepoint(name)
        : new Statement.ReleaseSavepoint(name);
  }

  private Statement.Direct begin(BeginContext begin) {
    Statement.Access access = Statement.Access.DEFAULT;
    boolean withSnapshot = false;
    for (StartOptionContext option : begin.startOption()) {
      if (option.accessMode() == null) {
        withSnapshot = true;
        continue;
      }
      if (access != Statement.Access.DEFAULT) {
        throw source.errorAt(option.getStart());
      }
      access =
          option.accessMode().only == null
              ? Statement.Access.READ_WRITE
              : Statement.Access.READ_ONLY;
    }
    return new Statement.Begin(access, withSnapshot);
  }

  private StatementNode show(ShowSubjectContext subject) {
    return switch (subject) {
      case ShowDatabasesContext show -> listing(new Listing.Databases(), show.showFilter());
      case ShowTablesContext show ->
          listing(
              new Listing.Tables(Source.optionalName(show.identifier()), show.full != null),
              show.showFilter());
      case ShowColumnsContext show ->
          listing(
              new Listing.Columns(tableIn(show.tableName(), show.identifier()), show.full != null),
              show.showFilter());
      case ShowIndexesContext show ->
          new ShowNode(
              new Listing.Indexes(tableIn(show.tableName(), show.identifier())),
              null,
              expressions.optional(show.expression()));
      case ShowProcessListContext show ->
          new Complete(new Statement.ShowProcessList(show.full != null));
      case ShowCreateTableContext show ->
          listing(new Listing.TableDefinition(Source.table(show.tableName())), null);
      case SqlParser.ShowCreateViewContext show ->
          listing(new Listing.ViewDefinition(Source.table(show.tableName())), null);
      case SqlParser.ShowCreateProcedureContext show ->
          listing(
              new Listing.ProcedureDefinition(
                  ObjectBuilder.routine(show.routineWord(), show.tableName())),
              null);
      case SqlParser.ShowRoutinesContext show ->
          listing(
              new Listing.OfSystemTable(
                  show.functions == null ? SystemListing.PROCEDURES : SystemListing.FUNCTIONS,
                  null),
              show.showFilter());
      case SqlParser.ShowOfDatabaseContext show ->
          listing(
              new Listing.OfSystemTable(
                  show.kind == null
                      ? SystemListing.TABLE_STATUS
                      : SystemListing.valueOf(Source.upperCase(show.kind)),
                  Source.optionalName(show.identifier())),
              show.showFilter());
      case SqlParser.ShowCharacterSetsContext show ->
          listing(
              new Listing.OfSystemTable(
                  show.characterSetWord() == null
                      ? SystemListing.COLLATIONS
                      : SystemListing.CHARACTER_SETS,
                  null),
              show.showFilter());
      case SqlParser.ShowOfServerContext show ->
          listing(
              new Listing.OfSystemTable(SystemListing.valueOf(Source.upperCase(show.kind)), null),
              null);
      case ShowCreateDatabaseContext show ->
          listing(
              new Listing.DatabaseDefinition(
                  Source.name(show.identifier()), show.ifNotExists() != null),
              null);
      case ShowVariablesContext show -> {
        boolean global = show.scope() != null && show.scope().global != null;
        yield listing(
            show.status == null ? new Listing.Variables(global) : new Listing.Status(global),
            show.showFilter());
      }
      case ShowWarningsContext show -> {
        QueryNode.Range range =
            show.limit() == null
                ? new QueryNode.Range(0, Long.MAX_VALUE)
                : expressions.queries().range(show.limit());
        yield new Complete(
            new Statement.ShowWarnings(show.errors != null, range.offset(), range.count()));
      }
      case ShowProfileContext show -> new Complete(new Statement.ShowProfile(show.json != null));
      case SqlParser.ShowNodesContext show ->
          listing(new Listing.Nodes(Source.upperCase(show.nodes)), show.showFilter());
      case SqlParser.ShowPartitionsContext show ->
          listing(
              new Listing.Partitions(Source.optionalName(show.identifier())), show.showFilter());
      default -> throw new AssertionError(subject.getClass());
    };
  }

  private static TableNode tableIn(TableNameContext name, @Nullable IdentifierContext database) {
    TableNode table = Source.table(name);
    return database == null ? table : new TableNode(Source.name(database), table.name());
  }

  private StatementNode listing(Listing listing, @Nullable ShowFilterContext filter) {
    if (filter == null) {
      return new ShowNode(listing, null, null);
    }
    return new ShowNode(
        listing,
        filter.STRING() == null ? null : SqlText.unquote(filter.STRING().getText()),
        expressions.optional(filter.expression()));
  }
}
