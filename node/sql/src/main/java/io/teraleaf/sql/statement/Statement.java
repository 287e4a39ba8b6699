package io.teraleaf.sql.statement;

import io.teraleaf.core.schema.IndexCondition;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.schema.ViewSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.session.Variable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * What a statement asks for, with names resolved and types checked. Whether the subject of a CREATE
 * or DROP exists is left to the catalog, which alone can decide it without a race.
 */
public sealed interface Statement {
  /**
   * Also DESCRIBE and each SHOW that lists the catalog or variables; those scan no table.
   *
   * @param timeLimitMillis that of a hint, or zero
   */
  record Select(Query query, List<ResultColumn> columns, long timeLimitMillis)
      implements Statement {}

  /**
   * An INSERT.
   *
   * @param columns the table's column for each column of the source; the rest get their defaults
   */
  record Insert(
      TableSchema table, List<Integer> columns, InsertSource source, OnDuplicate onDuplicate)
      implements Statement {}

  /**
   * A LOAD DATA LOCAL INFILE.
   *
   * @param fields where each field of a line goes
   * @param computed the SET clause; it overrides a field that goes to the same column
   */
  record LoadData(
      TableSchema table,
      String fileName,
      LoadFormat format,
      List<LoadField> fields,
      List<ComputedColumn> computed,
      OnDuplicate onDuplicate)
      implements Statement {}

  /**
   * An UPDATE.
   *
   * @param rows gives all columns of the rows to change, as stored, then any other values that the
   *     assignments read, and then the row ids
   * @param assignments in order; each reads the row as changed so far, and may use the subqueries
   *     of {@code rows}
   * @param joined whether a row id may come more than once, or be NULL
   */
  record Update(
      TableSchema table,
      Query rows,
      List<ComputedColumn> assignments,
      boolean ignore,
      boolean joined)
      implements Change {}

  /**
   * A DELETE.
   *
   * @param rows gives the listed columns of the rows to delete, as stored, and then their row ids
   * @param columns those of a change log, those of unique keys that are not local or are
   *     referenced, or all of a reference table
   * @param joined whether a row id may come more than once, or be NULL
   */
  record Delete(TableSchema table, Query rows, List<Integer> columns, boolean joined)
      implements Change {}

  /**
   * An UPDATE or a DELETE of several of the tables of a join.
   *
   * @param rows gives, side by side, what each of the changes reads
   * @param changes all {@link Update} or all {@link Delete}; their own queries only tell the types
   */
  record ChangeSeveral(Query rows, List<Change> changes) implements Statement {}

  /** An UPDATE or a DELETE of one table. */
  sealed interface Change extends Statement {
    TableSchema table();

    Query rows();
  }

  /** The index's id is 0, and its name is new to this version of the table. */
  record CreateIndex(TableSchema table, IndexSchema index) implements Statement {}

  /** Gives an index a new target, which is null for all rows. */
  record AlterIndex(
      TableSchema table, IndexSchema index, @Nullable IndexCondition target, boolean deferred)
      implements Statement {}

  /** Without the name of a leaf, on all of them. {@code anew} keeps no piece that is there. */
  record BuildIndex(TableSchema table, IndexSchema index, @Nullable String leaf, boolean anew)
      implements Statement {}

  record DropIndex(TableSchema table, IndexSchema index) implements Statement {}

  /** ALTER TABLE or RENAME TABLE. All of it happens at one stroke. */
  record AlterTables(List<TableChange> tables, Map<TableName, String> renamedViews)
      implements Statement {}

  /** With views resolved to their tables. {@code writes} stands for a WRITE lock. */
  record LockTables(List<TableUse> tables) implements Statement {}

  /** A statement that gives these warnings once it has run. */
  record Warned(Statement statement, List<String> warnings) implements Statement {}

  record UnlockTables() implements Direct {}

  /** A FLUSH, which has nothing to write out, but may lock all tables against changes. */
  record Flush(boolean locksEverything) implements Direct {}

  /** Forgets the shapes of the statements that have run, and the slow ones. */
  record FlushWorkload() implements Direct {}

  record Savepoint(String name) implements Direct {}

  record RollbackToSavepoint(String name) implements Direct {}

  record ReleaseSavepoint(String name) implements Direct {}

  record ShowProcessList(boolean full) implements Direct {}

  /**
   * A KILL.
   *
   * @param connection gives one row with the connection's id
   * @param aggregator the name of the one that has the connection; null for the session's own
   */
  record Kill(Query connection, boolean queryOnly, @Nullable String aggregator)
      implements Statement {}

  record CreateDatabase(
      String name, boolean ifNotExists, DatabaseLayout layout, Collation collation)
      implements Statement {}

  record SetDatabaseCollation(String name, Collation collation) implements Statement {}

  record DropDatabase(String name, boolean ifExists) implements Statement {}

  /** The table's id is 0. */
  record CreateTable(
      TableSchema table, boolean ifNotExists, boolean temporary, @Nullable Filling filling)
      implements Statement {}

  /** Drops the table of the new one's name first, if there is one. */
  record ReplaceTable(CreateTable create) implements Statement {}

  /** The rows of CREATE TABLE ... SELECT, and the table's column for each of their columns. */
  record Filling(Query rows, List<Integer> columns, OnDuplicate onDuplicate) {}

  record DropTables(List<TableName> tables, boolean ifExists, boolean onlyTemporary)
      implements Statement {}

  /** Changes the views or procedures of a database. */
  sealed interface DefineObject extends Statement {}

  record PutView(ViewSchema view, Existing existing) implements DefineObject {}

  record DropViews(List<TableName> views, boolean ifExists) implements DefineObject {}

  /** The procedure's times are 0. */
  record CreateProcedure(ProcedureSchema procedure, boolean ifNotExists) implements DefineObject {}

  record AlterProcedure(String database, String name, ProcedureSchema.NamedTraits traits)
      implements DefineObject {}

  record DropProcedure(String database, String name, boolean ifExists) implements DefineObject {}

  record Truncate(TableSchema table) implements Statement {}

  /** With the name of a leaf, only the partitions whose primaries it has. */
  record Optimize(List<TableSchema> tables, OptimizeMode mode, @Nullable String leaf)
      implements Statement {}

  record Analyze(List<TableSchema> tables) implements Statement {}

  record AboutAccounts(AccountStatement statement) implements Statement {}

  /** One that the parser may give as it is, with nothing left to bind. */
  sealed interface Direct extends Statement {}

  record Procedural(ProgramStatement statement) implements Statement {}

  record Use(String database) implements Direct {}

  /**
   * A SET. NAMES, CHARACTER SET and TRANSACTION arrive as the variables that they stand for, and a
   * bare word such as ON as a string.
   *
   * @param values gives one row, with a column for each target
   */
  record SetVariables(List<SetTarget> targets, Query values) implements Statement {}

  /** BEGIN or START TRANSACTION. */
  record Begin(Access access, boolean withSnapshot) implements Direct {}

  record Commit() implements Direct {}

  record Rollback() implements Direct {}

  /** Describes the query of a SELECT, an INSERT ... SELECT, an UPDATE or a DELETE. */
  record Explain(Query query, boolean withEstimates) implements Statement {}

  /** Runs a statement that {@link Explain} could describe, and keeps its profile. */
  record Profile(Statement statement) implements Statement {}

  record ShowProfile(boolean json) implements Direct {}

  /** SHOW WARNINGS or SHOW ERRORS, with its LIMIT. */
  record ShowWarnings(boolean errorsOnly, long offset, long count) implements Direct {}

  /** Gives the cluster work to do, which goes on whether or not the statement waits for it. */
  sealed interface Administer extends Direct {
    boolean noWait();
  }

  record AlterDatabase(String name, OptionalInt replicas, OptionalInt minInSync, boolean noWait)
      implements Administer {}

  /** Without a database, all of them. */
  record Rebalance(@Nullable String database, boolean noWait) implements Administer {}

  /** {@code leaf} tells whether the node is named as a leaf or as an aggregator. */
  record ChangeDuty(NodeAction action, boolean leaf, String node, boolean noWait)
      implements Administer {}

  record Backup(String database, String location, String comment) implements Direct {}

  /** Without an id, from the newest backup. */
  record Restore(
      String database,
      String target,
      String location,
      Optional<String> id,
      OptionalInt partitions,
      OptionalInt replicas,
      OptionalInt minInSync)
      implements Statement {}

  record ShowBackups(String location) implements Direct {}

  record DropBackup(String id, String location, boolean ifExists) implements Direct {}

  record TableName(String database, String name) {}

  /** With {@code toDefault}, the target's value is a NULL that means nothing. */
  record SetTarget(Variable variable, boolean toDefault) {}

  /** Whether a definition may, or must, replace one of its name. */
  enum Existing {
    REFUSED,
    REPLACED,
    REQUIRED
  }

  enum Access {
    DEFAULT,
    READ_ONLY,
    READ_WRITE
  }

  enum NodeAction {
    HAND_OVER,
    DRAIN,
    REMOVE,
    RESUME
  }

  enum OptimizeMode {
    FLUSH,
    MERGE,
    FULL
  }
}
