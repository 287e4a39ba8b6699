package io.teraleaf.cluster.aggregator;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.Dealing;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.catalog.Redundancy;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.Parallel;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.membership.LeafStatus;
import io.teraleaf.cluster.membership.Member;
import io.teraleaf.cluster.transaction.CommitCounts;
import io.teraleaf.cluster.transaction.Coordinator;
import io.teraleaf.cluster.transaction.Isolation;
import io.teraleaf.cluster.transaction.KeyTables;
import io.teraleaf.cluster.transaction.LockCounts;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.core.type.Collation;
import io.teraleaf.sql.statement.Statement.OptimizeMode;
import io.teraleaf.sql.statement.Statement.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The cluster as sessions see it. Any thread may call any method. A change to the catalog is
 * durable when its method returns, and is no part of any transaction.
 */
public final class Aggregator {
  private final Directory directory;
  private final Coordinator coordinator;
  private final HybridClock clock;
  private final Indexes indexes;
  private final TableSizes sizes;

  public Aggregator(Directory directory, Coordinator coordinator, HybridClock clock) {
    this.directory = directory;
    this.coordinator = coordinator;
    this.clock = clock;
    indexes = new Indexes(directory, coordinator);
    sizes = new TableSizes(directory, coordinator);
  }

  public Indexes indexes() {
    return indexes;
  }

  public TableSizes sizes() {
    return sizes;
  }

  public LockCounts lockCounts() {
    return coordinator.lockCounts();
  }

  public Catalog catalog() {
    return directory.catalog();
  }

  public List<LeafStatus> leaves() {
    return directory.status();
  }

  public CommitCounts commitCounts() {
    return coordinator.counts();
  }

  public Transaction begin(Isolation isolation, boolean readOnly) {
    return coordinator.begin(isolation, readOnly);
  }

  /** Tells whether the database was created; false only with {@code ifNotExists}. */
  public boolean createDatabase(
      String name, OptionalInt partitions, Collation collation, boolean ifNotExists) {
    return directory.exclusively(() -> {
      Catalog catalog = catalog();
      if (ifNotExists && catalog.database(name).isPresent()) {
        return false;
      }
      catalog.requireNoDatabase(name);
      List<Member> online = directory.online();
      List<Placement> placement =
          Dealing.choose(catalog, online.stream().map(Member::entry).toList(), partitions).stream()
              .map(leaf -> Placement.planned(List.of(leaf)))
              .toList();
      Database planned =
          new Database(
              catalog.nextId(), name, collation, Redundancy.NONE, placement, new TreeMap<>());
      // Partitions come first, so that one which the catalog names but is missing is damage.
      Parallel.forEach(
          online,
          member -> member.leaf().createPartitions(planned.partitionsOn(member.entry().id())));
      directory.change(
          new CatalogChange.CreateDatabase(name, collation, Redundancy.NONE, placement));
      return true;
    });
  }

  /** Tells whether the database was dropped; false only with {@code ifExists}. */
  public boolean dropDatabase(String name, boolean ifExists) {
    return changeUnless(
        catalog -> ifExists && catalog.database(name).isEmpty(),
        new CatalogChange.DropDatabase(name));
  }

  /** Tells whether the table was created; false only with {@code ifNotExists}. */
  public boolean createTable(TableSchema table, boolean ifNotExists) {
    return changeUnless(
        catalog -> ifNotExists && catalog.table(table.database(), table.name()).isPresent(),
        new CatalogChange.CreateTable(table));
  }

  /** Gives the tables that did not exist. Without {@code ifExists}, one of those stops it all. */
  public List<TableName> dropTables(List<TableName> names, boolean ifExists) {
    return directory.exclusively(() -> {
      List<TableName> missing =
          names.stream()
              .filter(name -> catalog().table(name.database(), name.name()).isEmpty())
              .toList();
      List<TableName> dropped = new ArrayList<>(names);
      if (ifExists) {
        dropped.removeAll(missing);
      }
      if (!dropped.isEmpty()) {
        directory.change(new CatalogChange.DropTables(dropped));
      }
      return missing;
    });
  }

  public void truncate(TableName name) {
    directory.change(new CatalogChange.TruncateTable(name));
  }

  /** The files that this replaces are gone on return, unless a statement may still read them. */
  public void optimize(TableSchema table, OptimizeMode mode) {
    Parallel.forEach(
        directory.routeTo(table).leaves(),
        member -> {
          release(member.leaf());
          member.leaf().optimize(table, mode);
          for (IndexSchema key : KeyTables.keysOf(table)) {
            member.leaf().optimize(table.keyTable(key), mode);
          }
          release(member.leaf());
        });
  }

  private void release(Leaf leaf) {
    clock.observe(leaf.exchangeClocks(clock.next()));
    leaf.releaseBefore(coordinator.oldestTimestampInUse());
  }

  private boolean changeUnless(Predicate<Catalog> needless, CatalogChange change) {
    return directory.exclusively(() -> {
      if (needless.test(catalog())) {
        return false;
      }
      directory.change(change);
      return true;
    });
  }
}
