package io.teraleaf.sql.binder;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableOptions;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.sql.ast.Alteration;
import io.teraleaf.sql.ast.KeyNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.StatementNode.CreateDatabaseNode;
import io.teraleaf.sql.ast.StatementNode.CreateTableLike;
import io.teraleaf.sql.ast.StatementNode.CreateTableNode;
import io.teraleaf.sql.ast.StatementNode.Definition;
import io.teraleaf.sql.ast.StatementNode.DropTablesNode;
import io.teraleaf.sql.ast.StatementNode.OptimizeNode;
import io.teraleaf.sql.ast.StatementNode.TruncateNode;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.describe.TableKeys;
import io.teraleaf.sql.session.DatabaseView;
import io.teraleaf.sql.statement.DatabaseLayout;
import io.teraleaf.sql.statement.Statement;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Binds the statements that make, change or remove databases and tables. */
final class DefinitionBinder {
  private static final int MAX_TABLE_COMMENT_LENGTH = 2048;

  private final BindingContext context;

  DefinitionBinder(BindingContext context) {
    this.context = context;
  }

  Statement bind(Definition definition) {
    Statement statement = statement(definition);
    return context.warnings().isEmpty()
        ? statement
        : new Statement.Warned(statement, context.warnings());
  }

  private Statement statement(Definition definition) {
    context.serveOnce();
    if (!(definition instanceof StatementNode.CreateFilledNode)) {
      context.forbidStoredFunctions();
    }
    return switch (definition) {
      case StatementNode.DropDatabaseNode(String name, boolean ifExists) ->
          new Statement.DropDatabase(context.writableDatabaseName(name), ifExists);
      case CreateDatabaseNode create ->
          new Statement.CreateDatabase(
              Identifiers.checkDatabase(context.writableDatabaseName(create.name())),
              create.ifNotExists(),
              create.layout(),
              create.collation());
      case StatementNode.AlterDatabaseNode(
              String name,
              DatabaseLayout _,
              Collation collation,
              boolean _)
          when collation != null ->
          new Statement.SetDatabaseCollation(context.writableDatabaseName(name), collation);
      case StatementNode.AlterDatabaseNode alter ->
          new Statement.AlterDatabase(
              context.writableDatabaseName(alter.name()),
              alter.layout().replicas(),
              alter.layout().minInSync(),
              alter.noWait());
      case StatementNode.RestoreNode(Statement.Restore restore) -> {
        String _ = Identifiers.checkDatabase(context.writableDatabaseName(restore.target()));
        yield restore;
      }
      case CreateTableNode create ->
          new Statement.CreateTable(
              table(create, List.of()), create.ifNotExists(), create.temporary(), null);
      case StatementNode.CreateFilledNode create -> filled(create);
      case StatementNode.ReplaceTableNode(CreateTableNode create) ->
          new Statement.ReplaceTable(
              new Statement.CreateTable(table(create, List.of()), false, false, null));
      case CreateTableLike create ->
          new Statement.CreateTable(
              new ConstraintBinder(context, copy(create))
                  .adding(ConstraintBinder.copiedFrom(context.table(create.model()))),
              create.ifNotExists(),
              create.temporary(),
              null);
      case StatementNode.CreateIndexNode create -> {
        TableSchema table = context.writableTable(create.table());
        if (create.ifNotExists()) {
          yield altered(
              table,
              List.of(
                  new Alteration.Conditional(
                      Alteration.Subject.KEY,
                      requireNonNull(create.key().name()),
                      false,
                      List.of(new Alteration.AddKey(create.key())))));
        }
        yield KeyColumns.areNeededBy(table, create.key())
            ? new AlterationBinder(context, table, List.of(new Alteration.AddKey(create.key())))
                .bind()
            : new Statement.CreateIndex(
                table, new KeyBinder(context, table).newIndex(create.key()));
      }
      case StatementNode.AlterIndexNode alter -> new PartialIndexBinder(context).bind(alter);
      case StatementNode.BuildIndexNode build -> new PartialIndexBinder(context).bind(build);
      case StatementNode.DropIndexNode drop -> {
        TableSchema table = context.writableTable(drop.table());
        List<Alteration> actions = List.of(new Alteration.DropKey(drop.name()));
        yield altered(
            table,
            drop.ifExists()
                ? List.of(
                    new Alteration.Conditional(Alteration.Subject.KEY, drop.name(), true, actions))
                : actions);
      }
      case StatementNode.AlterTableNode alter ->
          altered(context.writableTable(alter.table()), alter.actions());
      case StatementNode.RenameTablesNode rename -> new RenameBinder(context).bind(rename);
      case DropTablesNode drop ->
          new Statement.DropTables(
              tableNames(context, drop.tables()), drop.ifExists(), drop.onlyTemporary());
      case TruncateNode truncate -> new Statement.Truncate(context.writableTable(truncate.table()));
      case StatementNode.AnalyzeNode analyze ->
          new Statement.Analyze(analyze.tables().stream().map(context::writableTable).toList());
      case OptimizeNode optimize ->
          new Statement.Optimize(
              optimize.tables().stream().map(context::writableTable).toList(),
              optimize.mode(),
              optimize.leaf());
    };
  }

  private Statement altered(TableSchema table, List<Alteration> actions) {
    return new AlterationBinder(context, table, ApplicableActions.of(context, table, actions))
        .bind();
  }

  static List<Statement.TableName> tableNames(BindingContext context, List<TableNode> tables) {
    Set<Statement.TableName> names = new LinkedHashSet<>();
    for (TableNode table : tables) {
      if (!names.add(
          new Statement.TableName(
              context.writableDatabaseName(table.database()),
              Identifiers.checkTable(table.name())))) {
        throw new SqlException(
            ErrorCode.TABLE_GIVEN_TWICE, "Not unique table/alias: '" + table.name() + "'");
      }
    }
    return List.copyOf(names);
  }

  static void checkComment(String comment, String table) {
    Identifiers.checkComment(
        comment,
        MAX_TABLE_COMMENT_LENGTH,
        ErrorCode.TABLE_COMMENT_TOO_LONG,
        "table '" + table + "'");
  }

  private TableSchema copy(CreateTableLike create) {
    TableSchema model = context.table(create.model());
    TableNode table = create.table();
    TableOptions options = model.options();
    return new TableSchema(
        0,
        0,
        context.database(context.writableDatabaseName(table.database())).name(),
        Identifiers.checkTable(table.name()),
        model.columns(),
        model.shardKey(),
        model.sortKey(),
        TableKeys.ready(model).stream()
            .map(index ->
                index.withId(0).withTarget(index.condition(), IndexSchema.Builder.BACKGROUND))
            .toList(),
        new TableOptions(
            Objects.requireNonNullElse(create.rowstore(), options.rowstore()),
            options.reference(),
            options.sparse(),
            1,
            null,
            options.collation(),
            options.hints()),
        model.comment());
  }

  private Statement filled(StatementNode.CreateFilledNode create) {
    QueryBinder.Bound rows = new QueryBinder(context, null, false).bind(create.rows().query());
    List<String> names =
        rows.columns().stream().map(column -> Identifiers.checkColumn(column.name())).toList();
    Identifiers.checkDistinct(names);
    context.forbidStoredFunctions();
    TableSchema table = table(create.table(), ResultTables.columns(context, rows.columns(), names));
    InsertBinder.refuseGenerated(table, table.indexesOf(names));
    return new Statement.CreateTable(
        table,
        create.table().ifNotExists(),
        create.table().temporary(),
        new Statement.Filling(
            context.finish(rows.plan()), table.indexesOf(names), create.onDuplicate()));
  }

  /** The selected columns come last, each as it is declared if it is. */
  private TableSchema table(CreateTableNode create, List<ColumnSchema> selected) {
    DatabaseView database =
        context.database(context.writableDatabaseName(create.table().database()));
    String name = Identifiers.checkTable(create.table().name());
    if (create.columns().isEmpty() && selected.isEmpty()) {
      throw new SqlException(
          ErrorCode.TABLE_WITHOUT_COLUMNS, "A table must have at least 1 column");
    }
    SelectList.checkWidth(create.columns().size());
    checkComment(create.comment(), name);
    Collation collation = create.collation() == null ? database.collation() : create.collation();
    ColumnBinder binder = new ColumnBinder(context, create, collation);
    List<ColumnSchema> columns =
        new ArrayList<>(create.columns().stream().map(binder::bind).toList());
    Identifiers.checkDistinct(columns.stream().map(ColumnSchema::name).toList());
    for (ColumnSchema column : selected) {
      Optional<ColumnSchema> declared =
          columns.stream().filter(other -> other.name().equalsIgnoreCase(column.name())).findAny();
      declared.ifPresent(columns::remove);
      columns.add(declared.orElseGet(() -> binder.adopt(column)));
    }
    SelectList.checkWidth(columns.size());
    TableSchema unkeyed =
        new TableSchema(
            0,
            0,
            database.name(),
            name,
            List.copyOf(columns),
            List.of(),
            List.of(),
            List.of(),
            create.options().withCollation(collation),
            create.comment());
    KeyColumns keyColumns = new KeyColumns(context, unkeyed);
    List<KeyNode> keys = keyColumns.resolve(create.keys(), List.of());
    TableSchema keyed =
        new KeyBinder(
                context, unkeyed.withColumns(keyColumns.columns(), List.of(), List.of(), List.of()))
            .withKeys(keys);
    KeyBinder.checkAutoIncrement(keyed, create.myIsam());
    return new ConstraintBinder(context, keyed).adding(create.constraints());
  }
}
