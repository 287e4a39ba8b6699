package io.teraleaf.cluster.catalog;

import io.teraleaf.core.access.Users;
import io.teraleaf.core.schema.ChangeLog;
import io.teraleaf.core.schema.ForeignKey;
import io.teraleaf.core.schema.IndexCondition;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.StoredObjects;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.sql.statement.Statement.TableName;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A command that makes the next version of a catalog. */
public sealed interface CatalogChange {
  /** Adds a node, or replaces its entry. */
  record PutNode(NodeEntry node) implements CatalogChange {}

  /** Takes a node out of the cluster for good: it is refused if it returns. */
  record RemoveNode(UUID id) implements CatalogChange {}

  /** Takes out a node that seems to have been wiped. If it returns, it joins as a new one. */
  record ForgetNode(UUID id) implements CatalogChange {}

  /**
   * Claims a table or a database, or gives it back. A claim ends by itself once its life is not
   * online. A claimed database is hidden from users, and is dropped if its claim ends that way.
   */
  record SetClaim(long id, @Nullable Claim claim) implements CatalogChange {}

  record LockTables(TableLock lock) implements CatalogChange {}

  record UnlockTables(TableLock lock) implements CatalogChange {}

  /** Names an aggregator's latest change, so that it can tell whether that was made. */
  record Mark(UUID aggregator, long mark) implements CatalogChange {}

  record CreateDatabase(
      String name, Collation collation, Redundancy redundancy, List<Placement> partitions)
      implements CatalogChange {}

  record SetCollation(String database, Collation collation) implements CatalogChange {}

  record SetRedundancy(String database, Redundancy redundancy) implements CatalogChange {}

  /** Ignores the partitions of databases that are gone. */
  record Place(Map<PartitionId, Placement> placements) implements CatalogChange {}

  record DropDatabase(String name) implements CatalogChange {}

  record SetUsers(Users users) implements CatalogChange {}

  /** Without a value, each aggregator goes back to its own default. */
  record SetGlobal(String variable, @Nullable Long value) implements CatalogChange {}

  /** The catalog gives the table and its indexes their ids. */
  record CreateTable(TableSchema table) implements CatalogChange {}

  /**
   * Gives the table and its indexes new ids, under which no rows are stored. An index that is being
   * built or dropped goes, since that statement fails.
   */
  record TruncateTable(TableName name) implements CatalogChange {}

  /** Makes a temporary table one that all see, under its own name. */
  record ShareTable(TableSchema table) implements CatalogChange {}

  record SetObjects(String database, StoredObjects objects) implements CatalogChange {}

  /** Drops all of the tables, or none if one is missing. */
  record DropTables(List<TableName> names) implements CatalogChange {}

  /** Gives tables new definitions and views new names at one stroke, so that names may swap. */
  record ReplaceTables(List<Replacement> replacements, Map<TableName, String> renamedViews)
      implements CatalogChange {}

  /**
   * A table and what becomes of it. The catalog gives new indexes their ids.
   *
   * @param copy the owned table that has the rows from now on, if they were written anew
   * @param newCounter whether AUTO_INCREMENT starts over, at the first value of {@code altered}
   */
  record Replacement(
      TableSchema table, TableSchema altered, @Nullable TableSchema copy, boolean newCounter) {}

  /** Makes the next version of a table from its newest, which {@code table} need not be. */
  sealed interface IndexChange extends CatalogChange {
    TableSchema table();
  }

  /** The catalog gives the index its id. */
  record AddIndex(TableSchema table, IndexSchema index) implements IndexChange {}

  record SetIndexState(TableSchema table, long indexId, IndexSchema.State state)
      implements IndexChange {}

  record SetIndexTarget(
      TableSchema table, long indexId, @Nullable IndexCondition target, IndexSchema.Builder builder)
      implements IndexChange {}

  /** See {@link Evolution#frozen}. */
  record SetFrozen(TableSchema table, boolean frozen) implements IndexChange {}

  /** See {@link TableOptions#hasIrregularDates}. */
  record AdmitIrregularDates(TableSchema table) implements IndexChange {}

  /** See {@link ForeignKey#validating}. They go with the table's claim. */
  record AnnounceKeys(TableSchema table, List<ForeignKey> keys) implements IndexChange {}

  /** The catalog gives a new log its id. */
  record SetLog(TableSchema table, @Nullable ChangeLog log) implements IndexChange {}

  record DropIndex(TableSchema table, long indexId) implements IndexChange {}
}
