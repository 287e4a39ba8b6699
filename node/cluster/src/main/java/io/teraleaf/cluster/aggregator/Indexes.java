package io.teraleaf.cluster.aggregator;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.leaf.Parallel;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.transaction.Coordinator;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexCondition;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.index.IndexCoverage;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The steps from which the statements on indexes are made. Each change is durable on return, and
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

  public TableSchema setTarget(
      TableSchema table,
      long indexId,
      @Nullable IndexCondition target,
      IndexSchema.Builder builder) {
    return change(new CatalogChange.SetIndexTarget(table, indexId, target, builder));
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

  /** See {@link Leaf#buildIndex}; on every leaf of the table. */
  public void build(
      TableSchema table, IndexSchema index, int cpuPercent, BooleanSupplier cancelled) {
    Parallel.forEach(
        directory.routeTo(table).leaves(),
        member -> member.leaf().buildIndex(table, index, cpuPercent, cancelled));
  }

  /** As {@link #build}, on one leaf, whether or not the others are online. */
  public void buildOn(
      String leafName,
      TableSchema table,
      IndexSchema index,
      int cpuPercent,
      BooleanSupplier cancelled) {
    NodeEntry leaf = leafNamed(leafName);
    if (leavesOf(table).contains(leaf)) {
      directory
          .online(leaf.id())
          .orElseThrow(() ->
              new SqlException(
                  ErrorCode.NODE_UNAVAILABLE,
                  "Leaf " + leaf.address() + " is unavailable: it is offline"))
          .leaf()
          .buildIndex(table, index, cpuPercent, cancelled);
    }
  }

  /** By its address or its id, or by its host if no other leaf has that. */
  private NodeEntry leafNamed(String name) {
    List<NodeEntry> all = directory.catalog().leaves();
    List<NodeEntry> found =
        all.stream()
            .filter(leaf ->
                Stream.of(leaf.address().toString(), leaf.id().toString(), leaf.address().host())
                    .anyMatch(name::equalsIgnoreCase))
            .toList();
    if (found.size() != 1) {
      throw new SqlException(
          ErrorCode.BAD_ARGUMENTS,
          "%s leaf is named '%s'. The leaves are %s"
              .formatted(
                  found.isEmpty() ? "No" : "More than one",
                  name,
                  all.stream().map(NodeEntry::address).toList()));
    }
    return found.getFirst();
  }

  /** For each leaf of the table's database. */
  public List<LeafCoverage> coverage(TableSchema table, IndexSchema index) {
    return leavesOf(table).stream()
        .map(leaf -> new LeafCoverage(table, index, leaf, ask(leaf, table, index)))
        .toList();
  }

  private @Nullable IndexCoverage ask(NodeEntry leaf, TableSchema table, IndexSchema index) {
    try {
      return directory
          .online(leaf.id())
          .map(member -> member.leaf().coverage(table, index.id()))
          .orElse(null);
    } catch (SqlException _) {
      return null;
    }
  }

  /** None if the database has just been dropped. */
  private List<NodeEntry> leavesOf(TableSchema table) {
    Catalog catalog = directory.catalog();
    List<UUID> placement =
        catalog.database(table.database()).map(Database::primaries).orElse(List.of());
    return catalog.leaves().stream().filter(leaf -> placement.contains(leaf.id())).toList();
  }

  /** Fails with error 1062 if two committed rows of one partition have the same key. */
  public void verifyUnique(TableSchema table, IndexSchema index, BooleanSupplier cancelled) {
    Parallel.forEach(
        directory.routeTo(table).leaves(),
        member -> member.leaf().verifyUnique(table, index, cancelled));
  }
}
