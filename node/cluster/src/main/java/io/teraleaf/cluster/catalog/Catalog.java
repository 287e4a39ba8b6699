package io.teraleaf.cluster.catalog;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.statement.Statement.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * One immutable version of the catalog.
 *
 * @param history the last revision of each term that changed the catalog, oldest first
 * @param nextId the id of the next database, table or index
 * @param nodes in the order in which they first joined
 * @param databases in name order
 */
public record Catalog(
    UUID clusterId,
    List<Revision> history,
    long nextId,
    List<NodeEntry> nodes,
    SortedMap<String, Database> databases) {
  public Catalog {
    history = List.copyOf(history);
    nodes = List.copyOf(nodes);
    databases = Collections.unmodifiableSortedMap(new TreeMap<>(databases));
  }

  public static Catalog empty(UUID clusterId) {
    return new Catalog(clusterId, List.of(new Revision(0, 0)), 1, List.of(), new TreeMap<>());
  }

  public Revision revision() {
    return history.getLast();
  }

  /** Grows with every change. */
  public long version() {
    return revision().version();
  }

  /** Whether this catalog is that revision or grew out of it. */
  public boolean includes(Revision other) {
    return history.stream()
        .anyMatch(last -> last.term() == other.term() && last.version() >= other.version());
  }

  public Optional<NodeEntry> node(UUID id) {
    return nodes.stream().filter(node -> node.id().equals(id)).findAny();
  }

  public List<NodeEntry> leaves() {
    return nodes.stream().filter(node -> node.role().isLeaf()).toList();
  }

  public List<NodeEntry> aggregators() {
    return nodes.stream().filter(node -> node.role().isAggregator()).toList();
  }

  public Optional<Database> database(long id) {
    return databases.values().stream().filter(database -> database.id() == id).findAny();
  }

  /** Empty once its database is dropped. */
  public Optional<Placement> placementOf(PartitionId partition) {
    return database(partition.databaseId()).map(found -> found.partitions().get(partition.index()));
  }

  public Optional<Database> database(String name) {
    return Optional.ofNullable(databases.get(name));
  }

  public Database requireDatabase(String name) {
    return database(name)
        .orElseThrow(
            () -> new SqlException(ErrorCode.UNKNOWN_DATABASE, "Unknown database '" + name + "'"));
  }

  public Optional<TableSchema> table(String database, String name) {
    return database(database).map(found -> found.tables().get(name));
  }

  public TableSchema requireTable(String database, String name) {
    return table(database, name).orElseThrow(() -> noSuchTable(database, name));
  }

  /**
   * The database of a table that a statement looked up, or of one of its key tables; fails if it
   * was dropped or truncated.
   */
  public Database databaseOf(TableSchema table) {
    Database database = databases.get(table.database());
    TableSchema newest = database == null ? null : database.tables().get(table.name());
    if (database == null || newest == null) {
      throw noSuchTable(table.database(), table.name());
    }
    if (newest.id() != table.id() && newest.index(table.id()).isEmpty()) {
      throw changed(table);
    }
    return database;
  }

  /** The newest version of a table, which fails as {@link #databaseOf} does. */
  public TableSchema newest(TableSchema table) {
    TableSchema newest = requireNonNull(databaseOf(table).tables().get(table.name()));
    // A key table has only one version.
    return newest.id() == table.id() ? newest : table;
  }

  /** Error 1412. */
  public static SqlException changed(TableSchema table) {
    return new SqlException(
        ErrorCode.TABLE_CHANGED,
        "Table definition of '%s.%s' has changed, please retry transaction"
            .formatted(table.database(), table.name()));
  }

  private static SqlException noSuchTable(String database, String name) {
    return new SqlException(
        ErrorCode.NO_SUCH_TABLE, "Table '" + database + "." + name + "' doesn't exist");
  }

  public List<PartitionId> partitionsOn(UUID leaf) {
    return databases.values().stream()
        .flatMap(database -> database.partitionsOn(leaf).stream())
        .toList();
  }

  /** The next version. The same change to the same catalog always gives the same result. */
  public Catalog after(CatalogChange change, long term) {
    List<NodeEntry> newNodes = new ArrayList<>(nodes);
    SortedMap<String, Database> newDatabases = new TreeMap<>(databases);
    switch (change) {
      case CatalogChange.PutNode(NodeEntry node) ->
          node(node.id())
              .ifPresentOrElse(
                  known -> newNodes.set(nodes.indexOf(known), node), () -> newNodes.add(node));
      case CatalogChange.RemoveNode(UUID id) -> newNodes.removeIf(node -> node.id().equals(id));
      case CatalogChange.CreateDatabase create -> {
        requireNoDatabase(create.name());
        newDatabases.put(
            create.name(),
            new Database(
                nextId,
                create.name(),
                create.collation(),
                create.redundancy(),
                create.partitions(),
                new TreeMap<>()));
      }
      case CatalogChange.SetRedundancy(String name, Redundancy redundancy) ->
          newDatabases.put(name, requireDatabase(name).withRedundancy(redundancy));
      case CatalogChange.Place(Map<PartitionId, Placement> placements) ->
          placements.forEach((id, placement) ->
              database(id.databaseId())
                  .ifPresent(found ->
                      newDatabases.computeIfPresent(
                          found.name(),
                          (_, edited) -> edited.withPlacement(id.index(), placement))));
      case CatalogChange.DropDatabase(String name) -> {
        if (newDatabases.remove(name) == null) {
          throw new SqlException(
              ErrorCode.DROP_MISSING_DATABASE,
              "Can't drop database '" + name + "'; database doesn't exist");
        }
      }
      case CatalogChange.CreateTable(TableSchema table) -> {
        if (table(table.database(), table.name()).isPresent()) {
          throw new SqlException(
              ErrorCode.TABLE_EXISTS, "Table '" + table.name() + "' already exists");
        }
        newDatabases.put(table.database(), withEmptyTable(table));
      }
      case CatalogChange.TruncateTable(TableName name) -> {
        TableSchema table = requireTable(name.database(), name.name());
        newDatabases.put(
            name.database(),
            withEmptyTable(table.withOptions(table.options().withFirstAutoIncrement(1))));
      }
      case CatalogChange.DropTables(List<TableName> names) -> dropTables(names, newDatabases);
      case CatalogChange.IndexChange edit ->
          newDatabases.put(
              edit.table().database(), with(TableEdits.after(edit, newest(edit.table()), nextId)));
    }
    List<Revision> newHistory = new ArrayList<>(history);
    if (revision().term() == term) {
      newHistory.removeLast();
    }
    newHistory.add(new Revision(term, version() + 1));
    return new Catalog(clusterId, newHistory, nextId + idsTakenBy(change), newNodes, newDatabases);
  }

  private int idsTakenBy(CatalogChange change) {
    return switch (change) {
      case CatalogChange.CreateTable(TableSchema table) -> 1 + table.indexes().size();
      case CatalogChange.TruncateTable(TableName name) ->
          1 + requireTable(name.database(), name.name()).indexes().size();
      default -> 1;
    };
  }

  public void requireNoDatabase(String name) {
    if (databases.containsKey(name)) {
      throw new SqlException(
          ErrorCode.DATABASE_EXISTS, "Can't create database '" + name + "'; database exists");
    }
  }

  private Database withEmptyTable(TableSchema table) {
    return with(TableEdits.emptied(table, nextId));
  }

  private Database with(TableSchema table) {
    return requireDatabase(table.database()).withTables(tables -> tables.put(table.name(), table));
  }

  private void dropTables(List<TableName> names, Map<String, Database> from) {
    String missing =
        names.stream()
            .filter(name -> table(name.database(), name.name()).isEmpty())
            .map(name -> name.database() + "." + name.name())
            .collect(Collectors.joining(","));
    if (!missing.isEmpty()) {
      throw new SqlException(ErrorCode.UNKNOWN_TABLE, "Unknown table '" + missing + "'");
    }
    for (TableName name : names) {
      from.computeIfPresent(
          name.database(),
          (_, database) -> database.withTables(tables -> tables.remove(name.name())));
    }
  }
}
