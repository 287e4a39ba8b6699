package io.teraleaf.cluster.catalog;

import io.teraleaf.core.access.Users;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.StoredObjects;
import io.teraleaf.core.schema.TableOwner;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.schema.ViewSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.sql.statement.Statement.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;

/** The next version of a catalog, while one change is made to it. */
final class CatalogDraft {
  /** Of all views and procedures. Each change sends the whole catalog to every node. */
  private static final long MAX_DEFINITION_CHARACTERS = 8 << 20;

  private final Catalog base;
  private final List<NodeEntry> nodes;
  private final SortedMap<String, Database> databases;
  private final List<UUID> removed;
  private final Map<Long, Claim> claims;
  private final Map<UUID, Long> marks;
  private final List<TableLock> tableLocks;
  private final Map<String, Long> globals;
  private Users users;
  private long nextId;

  CatalogDraft(Catalog base) {
    this.base = base;
    nodes = new ArrayList<>(base.nodes());
    databases = new TreeMap<>(base.databases());
    removed = new ArrayList<>(base.removed());
    claims = new TreeMap<>(base.claims());
    marks = new TreeMap<>(base.marks());
    tableLocks = new ArrayList<>(base.tableLocks());
    globals = new TreeMap<>(base.globals());
    users = base.users();
    nextId = base.nextId();
  }

  Catalog after(CatalogChange change) {
    make(change);
    if (!claims.isEmpty()) {
      endVoidClaims();
    }
    if (!claims.keySet().containsAll(base.claims().keySet())) {
      databases.replaceAll((_, database) -> database.withTables(this::thawUnclaimed));
    }
    if (!nodes.equals(base.nodes())) {
      databases.replaceAll(
          (_, database) -> database.withTables(tables -> tables.values().removeIf(this::isOrphan)));
    }
    databases.replaceAll(this::followConstraints);
    tableLocks.removeIf(lock -> nodes.stream().noneMatch(node -> upholds(node, lock.holder())));
    List<Revision> history = new ArrayList<>(base.history());
    history.set(history.size() - 1, new Revision(base.revision().term(), base.version() + 1));
    return new Catalog(
        base.clusterId(),
        history,
        nextId,
        nodes,
        databases,
        removed,
        claims,
        marks,
        users,
        tableLocks,
        globals);
  }

  private Database followConstraints(String name, Database edited) {
    Database was = base.databases().get(name);
    return was == null || was.tables().equals(edited.tables())
        ? edited
        : ConstraintEdits.follow(was, edited);
  }

  private void make(CatalogChange change) {
    switch (change) {
      case CatalogChange.PutNode(NodeEntry node) ->
          base.node(node.id())
              .ifPresentOrElse(
                  known -> nodes.set(nodes.indexOf(known), node), () -> nodes.add(node));
      case CatalogChange.RemoveNode(UUID id) -> remove(id);
      case CatalogChange.ForgetNode(UUID id) -> forget(id);
      case CatalogChange.SetClaim set -> claims.compute(set.id(), (_, _) -> set.claim());
      case CatalogChange.LockTables(TableLock lock) -> tableLocks.add(lock);
      case CatalogChange.UnlockTables(TableLock lock) -> tableLocks.removeIf(lock::hasIdOf);
      case CatalogChange.Mark(UUID aggregator, long mark) -> marks.put(aggregator, mark);
      case CatalogChange.SetUsers(Users changed) -> users = changed;
      case CatalogChange.SetGlobal set -> globals.compute(set.variable(), (_, _) -> set.value());
      case CatalogChange.CreateDatabase create -> createDatabase(create);
      case CatalogChange.SetCollation(String name, Collation collation) ->
          databases.put(name, base.requireDatabase(name).withCollation(collation));
      case CatalogChange.SetRedundancy(String name, Redundancy redundancy) ->
          databases.put(name, base.requireDatabase(name).withRedundancy(redundancy));
      case CatalogChange.Place(Map<PartitionId, Placement> placements) ->
          placements.forEach(this::place);
      case CatalogChange.DropDatabase(String name) -> dropDatabase(name);
      case CatalogChange.CreateTable(TableSchema table) -> createTable(table);
      case CatalogChange.TruncateTable(TableName name) -> {
        TableSchema table = base.requireTable(name.database(), name.name());
        putEmpty(table.withOptions(table.options().withFirstAutoIncrement(1)));
      }
      case CatalogChange.ShareTable(TableSchema table) -> share(base.newest(table));
      case CatalogChange.SetObjects(String name, StoredObjects objects) ->
          setObjects(name, objects);
      case CatalogChange.DropTables(List<TableName> names) -> dropTables(names);
      case CatalogChange.ReplaceTables replace -> replace(replace);
      case CatalogChange.IndexChange edit ->
          put(TableEdits.after(edit, base.newest(edit.table()), nextId++));
    }
  }

  private void remove(UUID node) {
    forget(node);
    if (removed.size() == Catalog.MAX_REMEMBERED) {
      removed.removeFirst();
    }
    removed.add(node);
  }

  private void forget(UUID node) {
    nodes.removeIf(entry -> entry.id().equals(node));
    marks.remove(node);
  }

  private void createDatabase(CatalogChange.CreateDatabase create) {
    base.requireNoDatabase(create.name());
    databases.put(
        create.name(),
        new Database(
            nextId++,
            create.name(),
            create.collation(),
            create.redundancy(),
            create.partitions(),
            new TreeMap<>(),
            StoredObjects.NONE));
  }

  private void place(PartitionId partition, Placement placement) {
    base.database(partition.databaseId())
        .ifPresent(found ->
            databases.computeIfPresent(
                found.name(), (_, edited) -> edited.withPlacement(partition.index(), placement)));
  }

  private void dropDatabase(String name) {
    if (databases.remove(name) == null) {
      throw new SqlException(
          ErrorCode.DROP_MISSING_DATABASE,
          "Can't drop database '" + name + "'; database doesn't exist");
    }
  }

  private void createTable(TableSchema table) {
    requireFreeName(table);
    if (isOrphan(table)) {
      throw new SqlException(
          ErrorCode.NODE_UNAVAILABLE,
          "This aggregator is offline, and can have no temporary table");
    }
    putEmpty(table);
  }

  private void share(TableSchema table) {
    TableSchema shared =
        table.withOptions(table.options().withOwner(null)).withIndexes(table.indexes());
    requireFreeName(shared);
    put(shared);
    remove(new TableName(table.database(), table.catalogName()));
  }

  private void replace(CatalogChange.ReplaceTables replace) {
    List<ViewSchema> views = new ArrayList<>();
    replace
        .renamedViews()
        .forEach((view, name) -> views.add(take(view).withName(view.database(), name)));
    List<TableSchema> altered = new ArrayList<>();
    for (CatalogChange.Replacement change : replace.replacements()) {
      TableSchema newest = base.newest(change.table());
      TableSchema copy = change.copy();
      altered.add(
          TableEdits.replaced(change, copy == null ? newest : base.newest(copy), () -> nextId++));
      remove(new TableName(newest.database(), newest.catalogName()));
      if (copy != null) {
        remove(new TableName(copy.database(), base.newest(copy).catalogName()));
      }
    }
    for (TableSchema table : altered) {
      requireFreeName(table);
      put(table);
    }
    databases.replaceAll((_, database) ->
        database.withTables(tables ->
            tables.replaceAll(
                (_, table) -> ConstraintEdits.withRenamedParents(table, replace.replacements()))));
    for (ViewSchema view : views) {
      requireFreeName(view.asTable());
      Database database = database(view.database());
      databases.put(database.name(), database.withObjects(database.objects().with(view)));
    }
  }

  private ViewSchema take(TableName view) {
    Database database = database(view.database());
    databases.put(
        database.name(), database.withObjects(database.objects().withoutView(view.name())));
    return database
        .objects()
        .view(view.name())
        .orElseThrow(() -> Catalog.noSuchTable(view.database(), view.name()));
  }

  private void thawUnclaimed(Map<String, TableSchema> tables) {
    tables.replaceAll(
        (_, table) -> claims.containsKey(table.id()) ? table : TableEdits.thawed(table));
  }

  private Database database(String name) {
    return databases.getOrDefault(name, base.requireDatabase(name));
  }

  private void requireFreeName(TableSchema table) {
    Database database = database(table.database());
    if (database.tables().containsKey(table.catalogName())
        || database.objects().view(table.catalogName()).isPresent()) {
      throw Catalog.nameTaken(table.name());
    }
  }

  private boolean isOrphan(TableSchema table) {
    TableOwner owner = table.options().owner();
    return owner != null
        && nodes.stream().noneMatch(node -> upholds(node, new Claim(owner.node(), owner.life())));
  }

  private void setObjects(String name, StoredObjects objects) {
    databases.put(name, base.requireDatabase(name).withObjects(objects));
    if (databases.values().stream().mapToLong(database -> database.objects().textLength()).sum()
        > MAX_DEFINITION_CHARACTERS) {
      throw new SqlException(
          ErrorCode.MEMORY_LIMIT,
          "The views and procedures of a cluster may have "
              + MAX_DEFINITION_CHARACTERS
              + " characters in all");
    }
  }

  private void putEmpty(TableSchema table) {
    put(TableEdits.emptied(table, nextId));
    nextId += 1 + table.indexes().size();
  }

  private void put(TableSchema table) {
    databases.put(
        table.database(),
        database(table.database()).withTables(tables -> tables.put(table.catalogName(), table)));
  }

  private void dropTables(List<TableName> names) {
    String missing =
        names.stream()
            .filter(name -> base.table(name.database(), name.name()).isEmpty())
            .map(name -> name.database() + "." + name.name())
            .collect(Collectors.joining(","));
    if (!missing.isEmpty()) {
      throw new SqlException(ErrorCode.UNKNOWN_TABLE, "Unknown table '" + missing + "'");
    }
    names.forEach(this::remove);
  }

  private void remove(TableName name) {
    databases.computeIfPresent(
        name.database(),
        (_, database) -> database.withTables(tables -> tables.remove(name.name())));
  }

  private void endVoidClaims() {
    Set<Long> abandoned = new HashSet<>(claims.keySet());
    claims.values().removeIf(claim -> nodes.stream().noneMatch(node -> upholds(node, claim)));
    abandoned.removeAll(claims.keySet());
    databases.values().removeIf(database -> abandoned.contains(database.id()));
    Set<Long> existing = new HashSet<>();
    for (Database database : databases.values()) {
      existing.add(database.id());
      database.tables().values().forEach(table -> existing.add(table.id()));
    }
    claims.keySet().retainAll(existing);
  }

  private static boolean upholds(NodeEntry node, Claim claim) {
    return node.online() && node.id().equals(claim.node()) && node.life() == claim.life();
  }
}
