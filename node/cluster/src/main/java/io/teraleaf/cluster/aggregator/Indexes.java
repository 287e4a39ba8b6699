package io.teraleaf.cluster.aggregator;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.Claim;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.leaf.Primary;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.placement.NodeNames;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.cluster.transaction.Coordinator;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ChangeLog;
import io.teraleaf.core.schema.ForeignKey;
import io.teraleaf.core.schema.IndexCondition;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.index.IndexCoverage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The steps from which the statements on indexes are made. Each change is durable on return, and
 * gives the table's new version. All fail with 1146 or 1412 once the table or the index is gone.
 */
public final class Indexes {
  private final Directory directory;
  private final Coordinator coordinator;
  private final OlderWriters olderWriters;

  /** The tables whose claims this aggregator relies on. */
  private final Set<Long> claimed = ConcurrentHashMap.newKeySet();

  Indexes(Directory directory, Coordinator coordinator) {
    this.directory = directory;
    this.coordinator = coordinator;
    olderWriters = new OlderWriters(directory, coordinator);
  }

  /**
   * Keeps other aggregators from the table's indexes, unless one of them has the claim. If this one
   * goes offline it loses the claim, and its changes fail with 1429 until it claims again.
   *
   * @param first the changes to make together with the claim, which spares them syncs of their own
   */
  public boolean tryClaim(TableSchema table, Function<Catalog, List<CatalogChange>> first) {
    Claim own = directory.claim();
    Catalog after =
        directory.change(catalog -> {
          catalog.databaseOf(table);
          List<CatalogChange> changes = new ArrayList<>();
          if (catalog.holderOf(table.id()).isEmpty()) {
            changes.add(new CatalogChange.SetClaim(table.id(), own));
          } else if (!isClaimedHere(catalog, table)) {
            return changes;
          }
          changes.addAll(first.apply(catalog));
          return changes;
        });
    boolean won = isClaimedHere(after, table);
    if (won) {
      claimed.add(table.id());
    }
    return won;
  }

  public void release(TableSchema table) {
    claimed.remove(table.id());
    directory.change(catalog ->
        isClaimedHere(catalog, table)
            ? List.of(new CatalogChange.SetClaim(table.id(), null))
            : List.of());
  }

  /** Makes a last change and gives the claim back, as one. */
  public void releaseWith(CatalogChange.IndexChange last) {
    directory.change(catalog -> {
      requireClaimKept(catalog, last.table());
      return List.of(last, new CatalogChange.SetClaim(last.table().id(), null));
    });
  }

  public boolean isClaimedHere(Catalog catalog, TableSchema table) {
    return catalog.holderOf(table.id()).filter(directory.claim()::equals).isPresent();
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

  /** A transaction that has written to a log which is taken away can no longer commit. */
  public TableSchema setLog(TableSchema table, @Nullable ChangeLog log) {
    return change(new CatalogChange.SetLog(table, log));
  }

  /** See {@link Evolution#frozen}. */
  public TableSchema setFrozen(TableSchema table, boolean frozen) {
    return change(new CatalogChange.SetFrozen(table, frozen));
  }

  public TableSchema announce(TableSchema table, List<ForeignKey> keys) {
    return change(new CatalogChange.AnnounceKeys(table, keys));
  }

  private TableSchema change(CatalogChange.IndexChange change) {
    TableSchema table = change.table();
    return directory
        .change(catalog -> {
          requireClaimKept(catalog, table);
          return List.of(change);
        })
        .newest(table);
  }

  /** Fails if the table is gone, or this aggregator has lost the claim that it had on it. */
  public void requireClaimKept(Catalog catalog, TableSchema table) {
    catalog.databaseOf(table);
    if (claimed.contains(table.id()) && !isClaimedHere(catalog, table)) {
      throw new SqlException(
          ErrorCode.NODE_UNAVAILABLE,
          "This aggregator was offline while it changed '%s.%s'"
              .formatted(table.database(), table.name()));
    }
  }

  /**
   * Waits for the end of every transaction, on any aggregator, that has written to an earlier
   * version of the table. No later one does so.
   *
   * @throws SqlException {@code LOCK_WAIT_TIMEOUT} after the limit, or {@code INTERRUPTED}
   */
  public void awaitOlderWriters(TableSchema table, Duration limit, BooleanSupplier cancelled) {
    olderWriters.await(table, limit, cancelled);
  }

  /**
   * See {@link Leaf#buildIndex}; on every online leaf with a copy. A lost leaf fails it only if a
   * partition is left without a primary.
   */
  public void build(
      TableSchema table,
      IndexSchema index,
      boolean anew,
      int cpuPercent,
      BooleanSupplier cancelled) {
    Database database = directory.catalog().databaseOf(table);
    Map<UUID, List<PartitionId>> built = new ConcurrentHashMap<>();
    Parallel.forEach(
        leavesOf(table),
        leaf -> {
          if (buildWhileOnline(leaf, table, index, anew, cpuPercent, cancelled)) {
            built.put(leaf.id(), database.partitionsInSyncOn(leaf.id()));
          }
        });
    // Partitions may have moved meanwhile.
    coordinator
        .routes()
        .onPrimaries(
            database.id(),
            cancelled,
            (member, primaries) -> {
              List<PartitionId> done = built.getOrDefault(member.entry().id(), List.of());
              if (!primaries.stream().map(Primary::partition).allMatch(done::contains)) {
                member.leaf().storage().buildIndex(table, index, anew, cpuPercent, cancelled);
              }
            });
  }

  /** As {@link #build}, on one leaf, whether or not the others are online. */
  public void buildOn(
      String leafName,
      TableSchema table,
      IndexSchema index,
      boolean anew,
      int cpuPercent,
      BooleanSupplier cancelled) {
    NodeEntry leaf = NodeNames.ofLeaves(directory.catalog()).require(leafName);
    if (leavesOf(table).stream().anyMatch(holder -> holder.id().equals(leaf.id()))
        && !buildWhileOnline(leaf, table, index, anew, cpuPercent, cancelled)) {
      throw new SqlException(
          ErrorCode.NODE_UNAVAILABLE, "Leaf " + leaf.address() + " is unavailable: it is offline");
    }
  }

  private boolean buildWhileOnline(
      NodeEntry leaf,
      TableSchema table,
      IndexSchema index,
      boolean anew,
      int cpuPercent,
      BooleanSupplier cancelled) {
    return OnlineCalls.whileOnline(
        directory,
        leaf.id(),
        cancelled,
        () ->
            directory
                .contact(leaf.id())
                .leaf()
                .storage()
                .buildIndex(table, index, anew, cpuPercent, cancelled));
  }

  /** For each leaf with a copy of a partition of the table's database. */
  public List<LeafCoverage> coverage(TableSchema table, IndexSchema index) {
    Optional<Database> database = directory.catalog().database(table.database());
    return leavesOf(table).stream()
        .map(leaf -> {
          int copies = database.map(found -> found.partitionsInSyncOn(leaf.id()).size()).orElse(0);
          return new LeafCoverage(table, index, leaf, copies, ask(leaf, table, index));
        })
        .toList();
  }

  private @Nullable IndexCoverage ask(NodeEntry leaf, TableSchema table, IndexSchema index) {
    try {
      return directory
          .online(leaf.id())
          .map(member -> member.leaf().storage().coverage(table, index.id()))
          .orElse(null);
    } catch (SqlException _) {
      return null;
    }
  }

  /** None if the database has just been dropped. */
  private List<NodeEntry> leavesOf(TableSchema table) {
    Catalog catalog = directory.catalog();
    Set<UUID> holders =
        catalog.database(table.database()).stream()
            .flatMap(database -> database.partitions().stream())
            .flatMap(placement -> placement.copies().stream())
            .collect(Collectors.toSet());
    return catalog.leaves().stream().filter(leaf -> holders.contains(leaf.id())).toList();
  }

  /** Fails with error 1062 if two committed rows of one partition have the same key. */
  public void verifyUnique(TableSchema table, IndexSchema index, BooleanSupplier cancelled) {
    coordinator
        .routes()
        .onPrimaries(
            directory.catalog().databaseOf(table).id(),
            cancelled,
            (member, primaries) ->
                member.leaf().storage().verifyUnique(primaries, table, index, cancelled));
  }
}
