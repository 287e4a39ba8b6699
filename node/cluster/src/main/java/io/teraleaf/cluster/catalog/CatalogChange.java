package io.teraleaf.cluster.catalog;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.sql.statement.Statement.TableName;
import java.util.List;
import java.util.UUID;

/** A command that makes the next version of a catalog. */
public sealed interface CatalogChange {
  /** Adds a leaf, or records its new address and cores. */
  record PutLeaf(LeafEntry leaf) implements CatalogChange {}

  record RemoveLeaf(UUID id) implements CatalogChange {}

  record CreateDatabase(String name, Collation collation, List<UUID> placement)
      implements CatalogChange {}

  record DropDatabase(String name) implements CatalogChange {}

  /** The catalog gives the table its id. */
  record CreateTable(TableSchema table) implements CatalogChange {}

  /** Gives the table a new id, under which no rows are stored. */
  record TruncateTable(TableName name) implements CatalogChange {}

  /** Drops all of the tables, or none if one is missing. */
  record DropTables(List<TableName> names) implements CatalogChange {}
}
