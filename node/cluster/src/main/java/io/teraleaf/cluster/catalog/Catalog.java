package io.teraleaf.cluster.catalog;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.access.Users;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.StoredObjects;
import io.teraleaf.core.schema.TableSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One immutable version of the catalog.
 *
 * @param history the last revision of each recent term that changed the catalog, oldest first
 * @param nextId the id of the next database, table or index
 * @param nodes in the order in which they first joined
 * @param databases in name order
 * @param removed the nodes that were removed last, oldest first
 * @param claims by the id of a table or a database
 * @param marks by aggregator
 * @param globals what SET GLOBAL has given to system variables, by their names
 */
public record Catalog(
    UUID clusterId,
    List<Revision> history,
    long nextId,
    List<NodeEntry> nodes,
    SortedMap<String, Database> databases,
    List<UUID> removed,
    Map<Long, Claim> claims,
    Map<UUID, Long> marks,
    Users users,
    List<TableLock> tableLocks,
    Map<String, Long> globals) {
  /** How many terms, and how many removed nodes, are remembered. */
  static final int MAX_REMEMBERED = 1024;

  public Catalog {
    history = List.copyOf(history);
    nodes = List.copyOf(nodes);
    databases = Collections.unmodifiableSortedMap(new TreeMap<>(databases));
    removed = List.copyOf(removed);
    tableLocks = List.copyOf(tableLocks);
    claims = Collections.unmodifiableMap(new TreeMap<>(claims));
    marks = Collections.unmodifiableMap(new TreeMap<>(marks));
    globals = Collections.unmodifiableMap(new TreeMap<>(globals));
  }

  public static Catalog empty(UUID clusterId) {
    return new Catalog(
        clusterId,
        List.of(new Revision(0, 0)),
        1,
        List.of(),
        new TreeMap<>(),
        List.of(),
        Map.of(),
        Map.of(),
        Users.NONE,
        List.of(),
        Map.of());
  }

  public Revision revision() {
    return history.getLast();
  }

  /** Grows with every change. */
  public long version() {
    return revision().version();
  }

  /** Whether this catalog is that revision or grew out of it, as far as it remembers. */
  public boolean includes(Revision other) {
    return (history.size() == MAX_REMEMBERED && other.version() < history.getFirst().version())
        || history.stream()
            .anyMatch(last -> last.term() == other.term() && last.version() >= other.version());
  }

  /** Whether this life of a node is online. */
  public boolean isOnline(UUID id, long life) {
    return node(id).filter(node -> node.online() && node.life() == life).isPresent();
  }

  /** Who is working on a table or a database. */
  public Optional<Claim> holderOf(long id) {
    return Optional.ofNullable(claims.get(id));
  }

  /** The catalog as users see it: without the databases that are still being filled. */
  public Catalog visible() {
    if (claims.isEmpty()) {
      return this;
    }
    SortedMap<String, Database> shown = new TreeMap<>(databases);
    shown.values().removeIf(database -> claims.containsKey(database.id()));
    return with(history, shown);
  }

  public Optional<NodeEntry> node(UUID id) {
    return nodes.stream().filter(node -> node.id().equals(id)).findAny();
  }

  /** Those of all databases that are not one connection's own. */
  public Stream<TableSchema> sharedTables() {
    return databases.values().stream().flatMap(database -> database.sharedTables().stream());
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

  /** None if there is no such database. */
  public StoredObjects objects(String database) {
    return database(database).map(Database::objects).orElse(StoredObjects.NONE);
  }

  /** Whether a table or a view has this name. */
  public boolean hasName(String database, String name) {
    return table(database, name).isPresent() || objects(database).view(name).isPresent();
  }

  /** Error 1050. */
  public static SqlException nameTaken(String name) {
    return new SqlException(ErrorCode.TABLE_EXISTS, "Table '" + name + "' already exists");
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
    TableSchema _ = ownerOf(table, database);
    return requireNonNull(database);
  }

  /** The newest version of a table, which fails as {@link #databaseOf} does. */
  public TableSchema newest(TableSchema table) {
    TableSchema newest = ownerOf(table, databases.get(table.database()));
    // A key table has only one version.
    return newest.id() == table.id() ? newest : table;
  }

  private static TableSchema ownerOf(TableSchema table, @Nullable Database database) {
    if (database == null) {
      throw noSuchTable(table.database(), table.name());
    }
    TableSchema named = database.tables().get(table.catalogName());
    if (named != null && named.stores(table.id())) {
      return named;
    }
    // It may have been renamed.
    return database.tables().values().stream()
        .filter(other -> other.stores(table.id()))
        .findAny()
        .orElseThrow(
            () -> named == null ? noSuchTable(table.database(), table.name()) : changed(table));
  }

  /** Error 1412. */
  public static SqlException changed(TableSchema table) {
    return new SqlException(
        ErrorCode.TABLE_CHANGED,
        "Table definition of '%s.%s' has changed, please retry transaction"
            .formatted(table.database(), table.name()));
  }

  public static SqlException noSuchTable(String database, String name) {
    return new SqlException(
        ErrorCode.NO_SUCH_TABLE, "Table '" + database + "." + name + "' doesn't exist");
  }

  public List<PartitionId> partitionsOn(UUID leaf) {
    return databases.values().stream()
        .flatMap(database -> database.partitionsOn(leaf).stream())
        .toList();
  }

  /** The next version. The same change to the same catalog always gives the same result. */
  public Catalog after(CatalogChange change) {
    return new CatalogDraft(this).after(change);
  }

  public Catalog after(List<CatalogChange> changes) {
    Catalog next = this;
    for (CatalogChange change : changes) {
      next = next.after(change);
    }
    return next;
  }

  /** This catalog, which grew out of the previous one, as the work of a leader's term. */
  public Catalog madeIn(long term, Catalog previous) {
    List<Revision> revisions = new ArrayList<>(previous.history);
    if (previous.revision().term() == term) {
      revisions.removeLast();
    } else if (revisions.size() == MAX_REMEMBERED) {
      revisions.removeFirst();
    }
    revisions.add(new Revision(term, version()));
    return with(revisions, databases);
  }

  public void requireNoDatabase(String name) {
    if (databases.containsKey(name)) {
      throw new SqlException(
          ErrorCode.DATABASE_EXISTS, "Can't create database '" + name + "'; database exists");
    }
  }

  private Catalog with(List<Revision> newHistory, SortedMap<String, Database> newDatabases) {
    return new Catalog(
        clusterId,
        newHistory,
        nextId,
        nodes,
        newDatabases,
        removed,
        claims,
        marks,
        users,
        tableLocks,
        globals);
  }
}
