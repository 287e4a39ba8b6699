package io.teraleaf.cluster.aggregator;

import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.leaf.Parallel;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.transaction.Coordinator;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * The steps from which CREATE INDEX and DROP INDEX are made. Each change is durable on return, and
 * gives the table's new version. All fail with 1146 or 1412 once the table or the index is gone.
 */
public final class Indexes {
  private final Directory directory;
  private final Coordinator coordinator;

  Indexes(Directory directory, Coordinator coordinator) {
    this.directory = directory;
    this.coordinator = coordinator;
  }

  /** The index, with its new id, is the last of the result's. */
  public TableSchema add(TableSchema table, IndexSchema index) {
    return change(new CatalogChange.AddIndex(table, index));
  }

  public TableSchema setState(TableSchema table, long indexId, IndexSchema.State state) {
    return change(new CatalogChange.SetIndexState(table, indexId, state));
  }

  /** A transaction that has written to the index's key table can then no longer commit. */
  public TableSchema drop(TableSchema table, long indexId) {
    return change(new CatalogChange.DropIndex(table, indexId));
  }

  private TableSchema change(CatalogChange.IndexChange change) {
    return directory.exclusively(() -> {
      directory.change(change);
      return directory.catalog().newest(change.table());
    });
  }

  /**
   * Waits for the end of every transaction that has written to an earlier version of the table. No
   * later one does so.
   *
   * @throws SqlException {@code LOCK_WAIT_TIMEOUT} after the limit, or {@code INTERRUPTED}
   */
  public void awaitOlderWriters(TableSchema table, Duration limit, BooleanSupplier cancelled) {
    coordinator.awaitOlderWriters(table, limit, cancelled);
  }

  /** Has every partition take this version of the table, and ready the index for its rows. */
  public void build(TableSchema table, IndexSchema index, BooleanSupplier cancelled) {
    Parallel.forEach(
        directory.routeTo(table).leaves(),
        member -> member.leaf().buildIndex(table, index, cancelled));
  }

  /** Fails with error 1062 if two committed rows of one partition have the same key. */
  public void verifyUnique(TableSchema table, IndexSchema index, BooleanSupplier cancelled) {
    Parallel.forEach(
        directory.routeTo(table).leaves(),
        member -> member.leaf().verifyUnique(table, index, cancelled));
  }
}
