package io.teraleaf.cluster.index;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.aggregator.Indexes;
import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.Reference;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ChangeLog;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.statement.Statement.TableName;
import io.teraleaf.sql.statement.TableChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs one ALTER TABLE or RENAME TABLE.
 *
 * <ol>
 *   <li>While writes go on, new indexes are built, short of READY. Or the rows are copied to a
 *       table that this aggregator owns, which then catches up by a {@link ChangeLog}.
 *   <li>New foreign keys are announced, and the writers of their parents who may not know finish.
 *   <li>The tables are frozen: their open writers finish, and new ones wait.
 *   <li>The rows are checked, and a copy gets all that it still lacks.
 *   <li>One change to the catalog puts all new definitions in place.
 *   <li>The claims are given back, which thaws the tables.
 * </ol>
 *
 * <p>Nothing shows before the fifth step. If this aggregator is lost earlier, its claims and its
 * copies go with it, and {@link Leftovers} removes the indexes and the logs.
 */
public final class TableAlteration {
  /** How long writers wait for the first try at freezing. Each further try is twice as long. */
  private static final Duration FIRST_FREEZE = Duration.ofMillis(500);

  /** Each round replays the writes made during the one before, until so few are left. */
  private static final int FEW_NOTES = 1000;

  /** A table on its way to its new definition. */
  private record Pending(TableChange change, TableSchema altered, @Nullable TableSchema target) {}

  /** The steps that run queries. */
  public interface Rows {
    /** Fails if the rows cannot have the altered definition. */
    void check(TableChange change);

    /** Commits every row to the owned table. */
    void copy(TableChange.Copy copy, TableSchema target);

    /**
     * In one transaction, makes a copy equal to a snapshot of its table and takes the notes of that
     * snapshot out of the log. Gives their number.
     */
    long catchUp(TableChange change, TableSchema target, TableSchema log);

    /** Fails if the rows break a rule of {@code result}, which can be scanned as if published. */
    void verify(TableChange change, TableSchema result);

    /** The next AUTO_INCREMENT value. */
    long nextValue(TableChange change, TableChange.Counter counter);
  }

  private final Aggregator aggregator;
  private final Indexes steps;
  private final IndexBuilds builds;
  private final TableTurns turns;
  private final Leftovers leftovers;
  private final Patience patience;
  private final int cpuPercent;
  private final List<TableSchema> held = new ArrayList<>();
  private final List<TableName> copies = new ArrayList<>();

  TableAlteration(
      Aggregator aggregator,
      IndexBuilds builds,
      TableTurns turns,
      Leftovers leftovers,
      Patience patience,
      int cpuPercent) {
    this.aggregator = aggregator;
    this.builds = builds;
    this.turns = turns;
    this.leftovers = leftovers;
    this.patience = patience;
    this.cpuPercent = cpuPercent;
    steps = aggregator.indexes();
  }

  /** Fails with error 1412 if a table is no longer as the statement was bound to it. */
  public void run(Statement.AlterTables statement, Rows rows) {
    List<TableChange> changes =
        statement.tables().stream()
            .sorted(Comparator.comparingLong(change -> change.table().id()))
            .toList();
    try {
      holdWithChildren(changes);
      rehearse(changes, statement.renamedViews());
      List<Pending> pending = changes.stream().map(change -> begin(change, rows)).toList();
      changes.forEach(this::announceKeys);
      freeze(changes.stream().map(TableChange::table).toList());
      List<CatalogChange.Replacement> replacements =
          pending.stream().map(each -> finish(each, rows)).toList();
      patience.context().checkCancelled();
      aggregator.change(catalog -> {
        changes.forEach(change -> requireParentsKeptNames(change, catalog));
        return publication(catalog, replacements, statement.renamedViews());
      });
    } finally {
      held.forEach(this::release);
      aggregator.ownedTables().discard(copies);
    }
  }

  /** A child that was being altered would bring back the old names of its parent. */
  private void holdWithChildren(List<TableChange> changes) {
    SortedMap<Long, Runnable> holds = new TreeMap<>();
    for (TableChange change : changes) {
      if (change.renamesParent()) {
        Database database = aggregator.catalog().databaseOf(change.table());
        for (Reference reference : Reference.to(change.table(), database)) {
          holds.putIfAbsent(reference.child().id(), () -> takeTurn(reference.child()));
        }
      }
      holds.put(change.table().id(), () -> hold(change.table()));
    }
    holds.values().forEach(Runnable::run);
  }

  /** The catalog has the last word on names and foreign keys, but only after all the work. */
  private void rehearse(List<TableChange> changes, Map<TableName, String> views) {
    List<CatalogChange.Replacement> replacements =
        changes.stream()
            .map(change ->
                new CatalogChange.Replacement(change.table(), change.altered(), null, false))
            .toList();
    var _ = aggregator.catalog().after(new CatalogChange.ReplaceTables(replacements, views));
  }

  private void announceKeys(TableChange change) {
    if (!change.newKeys().isEmpty()) {
      TableSchema child = steps.announce(change.table(), change.newKeys());
      awaitOlderWriters(
          Reference.parentsOf(child, aggregator.catalog().databaseOf(child)),
          System.nanoTime() + patience.lockWait().toNanos());
    }
  }

  private static void requireParentsKeptNames(TableChange change, Catalog catalog) {
    if (!catalog.newest(change.table()).constraints().foreignKeys().containsAll(change.newKeys())) {
      throw Catalog.changed(change.table());
    }
  }

  private void takeTurn(TableSchema table) {
    turns.take(table, patience);
    held.add(table);
  }

  private void hold(TableSchema table) {
    takeTurn(table);
    leftovers.clear(table, patience.lockWait(), patience::isCancelled);
    if (aggregator.catalog().newest(table).version() != table.version()) {
      throw Catalog.changed(table);
    }
  }

  /** What is unfinished may take a while to remove, for which writers must not wait. */
  private void release(TableSchema table) {
    Leftovers.quietly(() -> {
      TableSchema newest = aggregator.catalog().newest(table);
      if (newest.evolution().frozen() && Leftovers.isUnfinished(newest)) {
        steps.setFrozen(newest, false);
      }
    });
    Leftovers.quietly(() -> leftovers.endTurn(table));
  }

  /** All that can be done beside writers. */
  private Pending begin(TableChange change, Rows rows) {
    TableChange.Copy copy = change.copy();
    if (copy == null) {
      return new Pending(change, buildIndexes(change), null);
    }
    TableSchema target = aggregator.ownedTables().create(copy.target());
    copies.add(new TableName(target.database(), target.catalogName()));
    hold(target);
    if (!copy.logged().isEmpty()) {
      rows.check(change);
      TableSchema logged = steps.setLog(change.table(), new ChangeLog(0, copy.logged(), true));
      steps.awaitOlderWriters(logged, patience.lockWait(), patience::isCancelled);
      rows.copy(copy, target);
      // It stops when it gains no more on the writers, who must then wait for the rest.
      for (long before = Long.MAX_VALUE; before > FEW_NOTES; ) {
        long notes = rows.catchUp(change, target, logOf(change.table()));
        before = notes < before - before / 4 ? notes : 0;
      }
    }
    return new Pending(change, change.altered(), target);
  }

  private TableSchema logOf(TableSchema table) {
    Catalog catalog = aggregator.catalog();
    steps.requireClaimKept(catalog, table);
    return requireNonNull(catalog.newest(table).evolution().log()).tableFor(table);
  }

  /** Gives the altered table, with the ids of the indexes that were built. */
  private TableSchema buildIndexes(TableChange change) {
    TableSchema table = change.table();
    List<IndexSchema> indexes = new ArrayList<>(change.altered().indexes());
    change
        .earlyIndexes()
        .forEach((place, index) -> {
          // The index whose name it takes is there until the end.
          boolean taken =
              table.indexes().stream().anyMatch(old -> old.name().equalsIgnoreCase(index.name()));
          IndexSchema early = taken ? index.withName(index.name() + " (new)") : index;
          indexes.set(
              place, indexes.get(place).withId(builds.build(table, early, patience, cpuPercent)));
        });
    return change.altered().withIndexes(indexes);
  }

  /**
   * An open writer may be idle, or waiting for one that the freeze holds up. So after a while the
   * others are let through, and only this statement goes on waiting.
   */
  private void freeze(List<TableSchema> tables) {
    long deadline = System.nanoTime() + patience.lockWait().toNanos();
    for (Duration wait = FIRST_FREEZE; ; wait = wait.multipliedBy(2)) {
      List<TableSchema> frozen =
          tables.stream().map(table -> steps.setFrozen(table, true)).toList();
      try {
        awaitOlderWriters(frozen, Math.min(deadline, System.nanoTime() + wait.toNanos()));
        return;
      } catch (SqlException e) {
        if (e.code() != ErrorCode.LOCK_WAIT_TIMEOUT || System.nanoTime() - deadline >= 0) {
          throw e;
        }
      }
      tables.forEach(table -> steps.setFrozen(table, false));
      awaitOlderWriters(frozen, deadline);
    }
  }

  private void awaitOlderWriters(List<TableSchema> versions, long deadlineNanos) {
    for (TableSchema version : versions) {
      steps.awaitOlderWriters(
          version, Duration.ofNanos(deadlineNanos - System.nanoTime()), patience::isCancelled);
    }
  }

  private CatalogChange.Replacement finish(Pending pending, Rows rows) {
    TableChange change = pending.change();
    TableSchema altered = pending.altered();
    TableSchema target = pending.target();
    TableChange.Copy copy = change.copy();
    rows.check(change);
    if (copy != null && copy.logged().isEmpty()) {
      rows.copy(copy, requireNonNull(target));
    } else if (copy != null) {
      long _ = rows.catchUp(change, requireNonNull(target), logOf(change.table()));
    }
    if (copy != null || !change.requirements().isEmpty()) {
      altered = altered.withEvolution(altered.evolution().withReadableFrom(now()));
    }
    rows.verify(change, target == null ? altered : target);
    TableChange.Counter counter = change.counter();
    if (counter != null) {
      altered =
          altered.withOptions(
              altered.options().withFirstAutoIncrement(rows.nextValue(change, counter)));
    }
    return new CatalogChange.Replacement(change.table(), altered, target, counter != null);
  }

  private long now() {
    return aggregator.directory().oracle().snapshot();
  }

  private List<CatalogChange> publication(
      Catalog catalog, List<CatalogChange.Replacement> replacements, Map<TableName, String> views) {
    held.forEach(table -> steps.requireClaimKept(catalog, table));
    return List.of(new CatalogChange.ReplaceTables(replacements, views));
  }
}
