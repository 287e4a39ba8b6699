package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.cluster.transaction.Shares.Share;
import io.teraleaf.core.convert.IrregularDates;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.transaction.WriteStep;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One statement's calls to the partitions, for the stored table that each names. Only the ways to
 * append may be used by several threads at once, and calls that name different partitions.
 *
 * <p>Partitions are locked in order, so that statements which want the same rows queue up instead
 * of deadlocking.
 */
final class PartitionCalls {
  private static final Duration THAW_POLL = Duration.ofMillis(50);

  final KeyCalls keys;

  private final Coordinator coordinator;
  private final Duration lockWait;
  private final Routes routes;
  private final Transaction transaction;
  private final Steps steps;
  private final Waiter waiter;
  private final PartitionAccess access;
  private final Outlets outlets;
  private final Map<Long, TableSchema> pinned = new HashMap<>();

  PartitionCalls(
      Coordinator coordinator,
      Transaction transaction,
      Steps steps,
      Waiter waiter,
      Duration lockWait) {
    this.coordinator = coordinator;
    this.lockWait = lockWait;
    this.routes = coordinator.routes();
    this.transaction = transaction;
    this.steps = steps;
    this.waiter = waiter;
    access = new PartitionAccess(coordinator, transaction, steps, waiter, lockWait);
    outlets = new Outlets(access);
    keys = new KeyCalls(this, access);
  }

  /** The version of a table that the statement writes: the newest when it is first asked for. */
  synchronized TableSchema pin(TableSchema table) {
    TableSchema version = pinned.get(table.id());
    if (version == null) {
      version = tryToStart(table);
      if (version == null) {
        version = startOnceThawed(table);
      }
      pinned.put(table.id(), version);
    }
    return version;
  }

  private @Nullable TableSchema tryToStart(TableSchema table) {
    return waiter.footprint.startWriting(
        table, steps.first(), coordinator.directory, coordinator::newRouter);
  }

  private TableSchema startOnceThawed(TableSchema table) {
    long start = System.nanoTime();
    while (true) {
      Catalog seen = coordinator.directory.catalog();
      TableSchema version = tryToStart(table);
      if (version != null) {
        return version;
      }
      waiter.check();
      if (System.nanoTime() - start >= lockWait.toNanos()) {
        throw new SqlException(
            ErrorCode.LOCK_WAIT_TIMEOUT,
            "Lock wait timeout exceeded: table '%s.%s' is being altered"
                .formatted(table.database(), table.name()));
      }
      coordinator.directory.awaitNewer(seen, THAW_POLL);
    }
  }

  /** Lets every aggregator know, before any can read them, if these rows have irregular dates. */
  void announceIrregularDates(TableSchema table, Batch rows) {
    for (int column = 0; column < rows.columns().size(); column++) {
      if (IrregularDates.occurIn(table.columns().get(column).type(), rows.column(column))) {
        if (!coordinator.directory.catalog().newest(table).options().hasIrregularDates()) {
          coordinator.directory.change(_ -> List.of(new CatalogChange.AdmitIrregularDates(table)));
        }
        return;
      }
    }
  }

  boolean isNewest(TableSchema table) {
    return routes.catalog().newest(table).version() == table.version();
  }

  Database databaseOf(TableSchema table) {
    Database database = routes.catalog().databaseOf(table);
    transaction.requireIntact();
    return database;
  }

  /** May return before a leaf across the network has the rows; see {@link #flush}. */
  void append(TableSchema table, Batch rows) {
    route(table, rows, outlets);
  }

  /** Returns once the partitions have the rows, and so have checked their keys. */
  void appendNow(TableSchema table, Batch rows) {
    Outlets own = new Outlets(access);
    // Each partition gets one batch, so a failure leaves nothing on its way.
    route(table, rows, own);
    own.flush();
  }

  /** Appends to one copy of a reference table, as {@link #append} does. */
  void appendToCopy(Database database, TableSchema table, int partition, Batch rows) {
    append(database, table, partition, rows, outlets);
  }

  private void route(TableSchema table, Batch rows, Outlets through) {
    Database database = databaseOf(table);
    Footprint.Written written = waiter.footprint.written(table);
    written.rows().addAndGet(rows.size());
    written
        .router()
        .route(
            rows,
            database.partitionCount(),
            (partition, share) -> append(database, table, partition, share, through));
  }

  private void append(
      Database database, TableSchema table, int partition, Batch rows, Outlets through) {
    if (routes.isInProcess(database, partition)) {
      access.append(table, partition, transaction.snapshot(), rows);
    } else {
      through.append(table, partition, transaction.snapshot(), rows);
    }
  }

  /** Waits until no row is on its way, for a step that has failed or is to be undone. */
  void drain() {
    outlets.abandon();
  }

  void flush() {
    outlets.flush();
  }

  boolean[] lock(TableSchema table, ColumnVector rowIds, LockPolicy policy) {
    boolean[] locked = new boolean[rowIds.size()];
    lockEach(
        table,
        rowIds,
        sharesOf(table, rowIds, rowIds.size()),
        policy,
        share -> {
          boolean[] got = lockShare(table, rowIds, share, policy);
          for (int row = 0; row < share.positions().length; row++) {
            locked[share.positions()[row]] = got[row];
          }
        });
    return locked;
  }

  void delete(TableSchema table, ColumnVector rowIds, int count) {
    lockEach(
        table,
        rowIds,
        sharesOf(table, rowIds, count),
        LockPolicy.WAIT,
        share -> deleteIn(table, share.partition(), share.addresses(rowIds)));
    waiter.footprint.written(table).rows().addAndGet(count);
  }

  /** After a conflict it locks the other shares, so that the statement's next try has them all. */
  private void lockEach(
      TableSchema table,
      ColumnVector rowIds,
      List<Share> shares,
      LockPolicy policy,
      Consumer<Share> call) {
    SqlException conflict = null;
    for (Share share : shares) {
      try {
        if (conflict == null) {
          call.accept(share);
        } else {
          lockShare(table, rowIds, share, policy);
        }
      } catch (SqlException e) {
        if (e.code() != ErrorCode.WRITE_CONFLICT || !steps.canRetry()) {
          throw e;
        }
        conflict = e;
      }
    }
    if (conflict != null) {
      throw conflict;
    }
  }

  private boolean[] lockShare(
      TableSchema table, ColumnVector rowIds, Share share, LockPolicy policy) {
    long[] addresses = share.addresses(rowIds);
    return access.call(
        table,
        share.partition(),
        snapshotForRows(),
        false,
        (leaf, target) -> leaf.lock(target, addresses, policy));
  }

  void deleteIn(TableSchema table, int partition, long[] addresses) {
    access.call(
        table,
        partition,
        snapshotForRows(),
        true,
        (leaf, target) -> {
          leaf.delete(target, addresses);
          return true;
        });
  }

  private List<Share> sharesOf(TableSchema table, ColumnVector rowIds, int count) {
    List<Share> shares = Shares.byRowId(rowIds, count, databaseOf(table).partitionCount());
    if (table.options().reference() && shares.stream().anyMatch(share -> share.partition() != 0)) {
      // Two transactions would not exclude each other by locking different copies.
      throw SqlException.notSupported("locking rows of a reference table through a join");
    }
    return shares;
  }

  /** As {@link WriteStep#snapshot}. */
  long snapshot() {
    return transaction.snapshot();
  }

  /** Without a snapshot, a conflict leaves the newest row locked for the statement's next try. */
  private long snapshotForRows() {
    return steps.canRetry() ? WriteStep.NO_SNAPSHOT : transaction.snapshot();
  }

  /** Makes calls to different partitions, side by side if there are round trips to overlap. */
  <T> void inAnyOrder(
      Database database, List<T> items, ToIntFunction<T> partitionOf, Consumer<T> call) {
    for (T item : items) {
      if (!routes.isInProcess(database, partitionOf.applyAsInt(item))) {
        Parallel.forEach(items, call);
        return;
      }
    }
    items.forEach(call);
  }

  /**
   * Reads what a write to a partition would meet now: the newest rows, or the transaction's
   * snapshot, and its own.
   */
  ResultStream scanForWrites(Database database, int partition, Plan scan, QueryContext context) {
    // Keeps the addresses that are read good until the statement ends.
    transaction.readTimestamp();
    long snapshot = transaction.snapshot();
    ReadView view =
        new ReadView(
            snapshot == WriteStep.NO_SNAPSHOT ? coordinator.clock.next() : snapshot,
            waiter.transactionId,
            steps.current() + 1);
    return LeafTarget.of(transaction, view, database, List.of(partition), false)
        .getFirst()
        .start(scan, List.of(), context);
  }
}
