package io.teraleaf.sql.ast;

import io.teraleaf.core.schema.Account;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.schema.Security;
import io.teraleaf.core.schema.TableOptions;
import io.teraleaf.core.schema.ViewSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.sql.ast.ExpressionNode.ColumnName;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.AccountStatement;
import io.teraleaf.sql.statement.DatabaseLayout;
import io.teraleaf.sql.statement.LoadFormat;
import io.teraleaf.sql.statement.OnDuplicate;
import io.teraleaf.sql.statement.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement as written. */
public sealed interface StatementNode {
  /** A statement that has no name to resolve, such as COMMIT. */
  record Complete(Statement.Direct statement) implements StatementNode {}

  /** The limit is that of a hint, or zero. */
  record SelectNode(QueryExpression query, long timeLimitMillis) implements StatementNode {}

  /** With no columns, a row that is not empty fills them all. INSERT ... SET is one row. */
  record InsertRows(
      TableNode table,
      List<ColumnName> columns,
      List<List<ExpressionNode>> rows,
      @Nullable RowAlias alias,
      DuplicateRule onDuplicate)
      implements StatementNode {}

  record InsertQuery(
      TableNode table, List<ColumnName> columns, QueryExpression query, DuplicateRule onDuplicate)
      implements StatementNode {}

  record UpdateNode(RowChoice rows, List<ColumnValue> assignments, boolean ignore)
      implements StatementNode {}

  /** Each target is the name or alias of one of the tables of {@code rows}. */
  record DeleteNode(List<TableNode> targets, RowChoice rows) implements StatementNode {}

  /** Each of the fields is a column's name or a user variable; with none, they are all columns. */
  record LoadNode(
      TableNode table,
      String fileName,
      LoadFormat format,
      List<ExpressionNode> fields,
      List<ColumnValue> assignments,
      DuplicateRule onDuplicate)
      implements StatementNode {}

  record ExplainNode(StatementNode statement, boolean extended) implements StatementNode {}

  record ProfileNode(StatementNode statement) implements StatementNode {}

  record KillNode(ExpressionNode connection, boolean queryOnly, @Nullable String aggregator)
      implements StatementNode {}

  record Procedural(ProgramNode statement) implements StatementNode {}

  record AboutAccounts(AccountStatement statement) implements StatementNode {}

  /** A statement that gives these warnings once it has run. */
  record WarnedNode(StatementNode statement, List<String> warnings) implements StatementNode {}

  record LockTablesNode(List<LockedTable> tables) implements StatementNode {}

  record LockedTable(TableNode table, boolean write) {}

  record SetNode(List<VariableAssignment> assignments) implements StatementNode {}

  /** A statement that makes, changes or removes databases or tables. */
  sealed interface Definition extends StatementNode {}

  record CreateDatabaseNode(
      String name, boolean ifNotExists, DatabaseLayout layout, Collation collation)
      implements Definition {}

  /** Without a name, the current database. */
  record AlterDatabaseNode(
      @Nullable String name, DatabaseLayout layout, @Nullable Collation collation, boolean noWait)
      implements Definition {}

  record RestoreNode(Statement.Restore restore) implements Definition {}

  record DropDatabaseNode(String name, boolean ifExists) implements Definition {}

  /** Without a collation, the table takes its database's. */
  record CreateTableNode(
      TableNode table,
      boolean ifNotExists,
      List<ColumnNode> columns,
      List<KeyNode> keys,
      List<ConstraintNode> constraints,
      TableOptions options,
      @Nullable Collation collation,
      String comment,
      boolean temporary,
      boolean myIsam)
      implements Definition {}

  /** CREATE OR REPLACE TABLE. */
  record ReplaceTableNode(CreateTableNode table) implements Definition {}

  /** CREATE TABLE ... SELECT. */
  record CreateFilledNode(CreateTableNode table, SelectNode rows, OnDuplicate onDuplicate)
      implements Definition {}

  /** Without {@code rowstore}, the table is stored as its model is. */
  record CreateTableLike(
      TableNode table,
      boolean ifNotExists,
      TableNode model,
      @Nullable Boolean rowstore,
      boolean temporary)
      implements Definition {}

  /** A statement that makes, changes or removes a view or a procedure. */
  sealed interface ObjectDefinition extends StatementNode {}

  /**
   * CREATE VIEW or ALTER VIEW. A clause that is left out is null.
   *
   * @param query its text, as {@code StatementParser.parseQuery} reads it
   */
  record ViewNode(
      TableNode view,
      Statement.Existing existing,
      List<String> columnNames,
      String query,
      ViewSchema.@Nullable Algorithm algorithm,
      @Nullable Account definer,
      @Nullable Security security,
      ViewSchema.CheckOption checkOption)
      implements ObjectDefinition {}

  record DropViewsNode(List<TableNode> views, boolean ifExists) implements ObjectDefinition {}

  /**
   * CREATE PROCEDURE, or with {@code returns} FUNCTION. Without a definer, that is the current
   * user.
   */
  record ProcedureNode(
      TableNode procedure,
      boolean ifNotExists,
      @Nullable Account definer,
      String parameterText,
      List<ParameterNode> parameters,
      @Nullable ColumnNode returns,
      ProcedureSchema.NamedTraits traits,
      String body)
      implements ObjectDefinition {}

  record ParameterNode(ProcedureSchema.Mode mode, ColumnNode variable) {}

  record AlterProcedureNode(TableNode procedure, ProcedureSchema.NamedTraits traits)
      implements ObjectDefinition {}

  record DropProcedureNode(TableNode procedure, boolean ifExists) implements ObjectDefinition {}

  record CreateIndexNode(TableNode table, KeyNode key, boolean ifNotExists) implements Definition {}

  /** Without a table, the index is looked for in the current database. */
  record AlterIndexNode(
      @Nullable TableNode table, String name, KeyNode.Condition condition, boolean deferred)
      implements Definition {}

  record BuildIndexNode(@Nullable TableNode table, String name, @Nullable String leaf, boolean anew)
      implements Definition {}

  record DropIndexNode(TableNode table, String name, boolean ifExists) implements Definition {}

  record AlterTableNode(TableNode table, List<Alteration> actions) implements Definition {}

  record RenameTablesNode(List<Renaming> renamings) implements Definition {}

  record Renaming(TableNode from, TableNode to) {}

  record DropTablesNode(List<TableNode> tables, boolean ifExists, boolean onlyTemporary)
      implements Definition {}

  record TruncateNode(TableNode table) implements Definition {}

  record AnalyzeNode(List<TableNode> tables) implements Definition {}

  record OptimizeNode(List<TableNode> tables, Statement.OptimizeMode mode, @Nullable String leaf)
      implements Definition {}

  /**
   * A SHOW that lists part of the catalog or the variables; {@code like} tests the first column.
   */
  record ShowNode(Listing listing, @Nullable String like, @Nullable ExpressionNode where)
      implements StatementNode {}

  /** The rows that an UPDATE or a DELETE changes. */
  record RowChoice(
      QueryNode.From from,
      @Nullable ExpressionNode where,
      List<QueryNode.Ordering> orderBy,
      QueryNode.@Nullable Range limit) {}

  /** The name of an inserted row; with no {@code columns}, the table's names hold. */
  record RowAlias(String name, List<String> columns) {}

  /** What IGNORE or REPLACE asks for, and the assignments of ON DUPLICATE KEY UPDATE. */
  record DuplicateRule(OnDuplicate keyword, List<ColumnValue> assignments) {}

  record ColumnValue(ColumnName column, ExpressionNode value) {}

  record VariableAssignment(Variable variable, ExpressionNode value) {}

  /** A column that says neither NULL nor NOT NULL has no {@code nullable}. */
  record ColumnNode(
      String name,
      TypeNode type,
      @Nullable String collation,
      @Nullable Boolean nullable,
      @Nullable ExpressionNode defaultValue,
      boolean autoIncrement,
      boolean sparse,
      String comment,
      @Nullable ExpressionNode onUpdate,
      @Nullable Generation generation,
      boolean invisible) {}

  /** {@code AS (value)}, of a generated column. */
  record Generation(ExpressionNode.Spelled value, boolean stored) {}
}
