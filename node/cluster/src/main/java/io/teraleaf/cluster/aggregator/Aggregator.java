package io.teraleaf.cluster.aggregator;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.Redundancy;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.placement.NodeNames;
import io.teraleaf.cluster.sequence.Sequences;
import io.teraleaf.cluster.transaction.CommitCounts;
import io.teraleaf.cluster.transaction.Coordinator;
import io.teraleaf.cluster.transaction.Isolation;
import io.teraleaf.cluster.transaction.LockCounts;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.sql.statement.Statement.OptimizeMode;
import io.teraleaf.sql.statement.Statement.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The cluster as sessions see it. Any thread may call any method. A change to the catalog is
 * durable and known to every aggregator when its method returns, and is no part of any transaction.
 */
public final class Aggregator {
  private final Directory directory;
  private final Coordinator coordinator;
  private final Indexes indexes;
  private final TableSizes sizes;
  private final TableSamples samples;
  private final Sequences sequences;
  private final OwnedTables ownedTables;
  private final LockedTables lockedTables;
  private final NamedLocks namedLocks;

  public Aggregator(Directory directory, Coordinator coordinator) {
    this.directory = directory;
    this.coordinator = coordinator;
    indexes = new Indexes(directory, coordinator);
    sizes = new TableSizes(directory, coordinator);
    samples = new TableSamples(coordinator, sizes);
    sequences = new Sequences(directory.leader(), directory::catalog);
    ownedTables = new OwnedTables(directory, this::change);
    lockedTables = new LockedTables(directory, coordinator);
    namedLocks = new NamedLocks(directory);
  }

  public Directory directory() {
    return directory;
  }

  public Coordinator coordinator() {
    return coordinator;
  }

  public Indexes indexes() {
    return indexes;
  }

  public TableSizes sizes() {
    return sizes;
  }

  public TableSamples samples() {
    return samples;
  }

  public Sequences sequences() {
    return sequences;
  }

  public LockedTables lockedTables() {
    return lockedTables;
  }

  public NamedLocks namedLocks() {
    return namedLocks;
  }

  public OwnedTables ownedTables() {
    return ownedTables;
  }

  public LockCounts lockCounts() {
    return coordinator.lockCounts();
  }

  /** Comes before a statement looks at the catalog, which may be out of date without a lease. */
  public void awaitLease() {
    directory.awaitLease();
  }

  /** Without the hidden databases. */
  public Catalog catalog() {
    return directory.visibleCatalog();
  }

  public CommitCounts commitCounts() {
    return coordinator.counts();
  }

  public Transaction begin(Isolation isolation, boolean readOnly) {
    return coordinator.begin(isolation, readOnly);
  }

  /** Tells whether the database was created; false only with {@code ifNotExists}. */
  public boolean createDatabase(
      String name,
      OptionalInt partitions,
      Function<Catalog, Redundancy> redundancy,
      Collation collation,
      boolean ifNotExists) {
    return new NewDatabase(name, partitions, redundancy, collation)
        .create(directory, ifNotExists, false)
        .isPresent();
  }

  /** A database that this aggregator has claimed, so that users do not see it yet. */
  public Database createHidden(
      String name,
      OptionalInt partitions,
      Function<Catalog, Redundancy> redundancy,
      Collation collation) {
    return new NewDatabase(name, partitions, redundancy, collation)
        .create(directory, false, true)
        .orElseThrow();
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
        catalog -> ifNotExists && catalog.hasName(table.database(), table.name()),
        new CatalogChange.CreateTable(table));
  }

  /** Gives the tables that did not exist. Without {@code ifExists}, one of those stops it all. */
  public List<TableName> dropTables(List<TableName> names, boolean ifExists) {
    return dropTables(names, ifExists, _ -> {});
  }

  /** {@code check} sees the catalog that is changed, and may throw. */
  public List<TableName> dropTables(
      List<TableName> names, boolean ifExists, Consumer<Catalog> check) {
    List<TableName> missing = new ArrayList<>();
    change(catalog -> {
      check.accept(catalog);
      missing.clear();
      names.stream()
          .filter(name -> catalog.table(name.database(), name.name()).isEmpty())
          .forEach(missing::add);
      List<TableName> dropped =
          names.stream().filter(name -> !ifExists || !missing.contains(name)).toList();
      return dropped.isEmpty() ? List.of() : List.of(new CatalogChange.DropTables(dropped));
    });
    return missing;
  }

  public void truncate(TableName name) {
    truncate(name, _ -> {});
  }

  /** {@code check} sees the catalog that is changed, and may throw. */
  public void truncate(TableName name, Consumer<Catalog> check) {
    change(catalog -> {
      check.accept(catalog);
      return List.of(new CatalogChange.TruncateTable(name));
    });
  }

  public void optimize(TableSchema table, OptimizeMode mode) {
    optimize(table, mode, null, 100, () -> false);
  }

  /**
   * The files that this replaces are gone on return, unless a statement may still read them.
   *
   * @param leafName if given, only the partitions whose primaries are on that leaf
   */
  public void optimize(
      TableSchema table,
      OptimizeMode mode,
      @Nullable String leafName,
      int cpuPercent,
      BooleanSupplier cancelled) {
    UUID leaf = leafName == null ? null : NodeNames.ofLeaves(catalog()).require(leafName).id();
    directory.oracle().releaseNow();
    coordinator.optimize(table, mode, leaf, cpuPercent, cancelled);
    directory.oracle().releaseNow();
  }

  private boolean changeUnless(Predicate<Catalog> needless, CatalogChange change) {
    AtomicBoolean needed = new AtomicBoolean();
    change(catalog -> {
      needed.set(!needless.test(catalog));
      return needed.get() ? List.of(change) : List.of();
    });
    return needed.get();
  }

  /**
   * Makes a user's change, which fails just as if the hidden databases did not exist.
   *
   * @param changes asked again if the catalog has moved on meanwhile
   */
  public void change(Function<Catalog, List<CatalogChange>> changes) {
    directory.change(catalog -> {
      Catalog visible = catalog.visible();
      List<CatalogChange> made = changes.apply(visible);
      var _ = visible.after(made);
      return made;
    });
  }
}
