package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.Parallel;
import io.teraleaf.cluster.leaf.RowWriter;
import io.teraleaf.cluster.leaf.WriteTarget;
import io.teraleaf.cluster.membership.Route;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.transaction.KeyMatches;
import io.teraleaf.storage.transaction.WriteStep;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * One statement's calls to the partitions, for the stored table that each names. Only the two ways
 * to append may be used by several threads at once.
 *
 * <p>Partitions are locked in order, so that statements which want the same rows queue up instead
 * of deadlocking.
 */
final class PartitionCalls {
  private record Outlet(long tableId, int partition) {}

  private final Coordinator coordinator;
  private final Transaction transaction;
  private final Steps steps;
  private final Waiter waiter;
  private final Duration lockWait;
  private final Runnable onWait;
  private final Map<Long, TableSchema> pinned = new HashMap<>();
  private final Map<Outlet, RowWriter> writers = new LinkedHashMap<>();

  PartitionCalls(
      Coordinator coordinator,
      Transaction transaction,
      Steps steps,
      Waiter waiter,
      Duration lockWait) {
    this.coordinator = coordinator;
    this.transaction = transaction;
    this.steps = steps;
    this.waiter = waiter;
    this.lockWait = lockWait;
    onWait = () -> coordinator.deadlocks.onWait(waiter);
  }

  /** The version of a table that the statement writes: the newest when it is first asked for. */
  synchronized TableSchema pin(TableSchema table) {
    TableSchema version = pinned.get(table.id());
    if (version == null) {
      version =
          waiter.footprint.startWriting(
              table, steps.first(), coordinator.directory, coordinator::newRouter);
      pinned.put(table.id(), version);
    }
    return version;
  }

  boolean isNewest(TableSchema table) {
    return coordinator.directory.catalog().newest(table).version() == table.version();
  }

  Route routeTo(TableSchema table) {
    Route route = coordinator.directory.routeTo(table);
    transaction.requireIntact();
    return route;
  }

  /** May return before a leaf across the network has the rows; see {@link #flush}. */
  void append(TableSchema table, Batch rows) {
    Route route = routeTo(table);
    route(
        route, table, rows, (partition, share) -> writerOf(route, table, partition).append(share));
  }

  private synchronized RowWriter writerOf(Route route, TableSchema table, int partition) {
    return writers.computeIfAbsent(
        new Outlet(table.id(), partition), _ -> openWriter(route, table, partition));
  }

  /** Returns once the partitions have the rows, and so have checked their keys. */
  void appendNow(TableSchema table, Batch rows) {
    Route route = routeTo(table);
    List<RowWriter> opened = new ArrayList<>();
    List<RuntimeException> failures = new ArrayList<>();
    try {
      route(
          route,
          table,
          rows,
          (partition, share) -> {
            opened.add(openWriter(route, table, partition));
            opened.getLast().append(share);
          });
    } finally {
      failures.addAll(Parallel.attemptInTurn(opened, RowWriter::finish));
    }
    if (!failures.isEmpty()) {
      throw failures.getFirst();
    }
  }

  /** Appends to one copy of a reference table, as {@link #append} does. */
  void appendToCopy(TableSchema table, int partition, Batch rows) {
    writerOf(routeTo(table), table, partition).append(rows);
  }

  private void route(Route route, TableSchema table, Batch rows, RowRouter.Destination to) {
    Footprint.Written written = waiter.footprint.written(table);
    written.rows().addAndGet(rows.size());
    written.router().route(rows, route.byPartition().size(), to);
  }

  private RowWriter openWriter(Route route, TableSchema table, int partition) {
    return leafOf(route, partition)
        .openWriter(target(route, table, partition, transaction.snapshot(), true));
  }

  /** Waits until no row is on its way, and gives the failures. */
  List<RuntimeException> drain() {
    List<RowWriter> open;
    synchronized (this) {
      if (writers.isEmpty()) {
        return List.of();
      }
      open = new ArrayList<>(writers.values());
      writers.clear();
    }
    open.forEach(RowWriter::startFinishing);
    return Parallel.attemptInTurn(open, RowWriter::finish);
  }

  void flush() {
    List<RuntimeException> failures = drain();
    if (!failures.isEmpty()) {
      throw failures.getFirst();
    }
  }

  boolean[] lock(TableSchema table, ColumnVector rowIds, LockPolicy policy) {
    Route route = routeTo(table);
    boolean[] locked = new boolean[rowIds.size()];
    lockEach(
        route,
        table,
        rowIds,
        sharesOf(route, table, rowIds, rowIds.size()),
        policy,
        share -> {
          boolean[] got = lockShare(route, table, rowIds, share, policy);
          for (int row = 0; row < share.positions().length; row++) {
            locked[share.positions()[row]] = got[row];
          }
        });
    return locked;
  }

  void delete(TableSchema table, ColumnVector rowIds, int count) {
    Route route = routeTo(table);
    lockEach(
        route,
        table,
        rowIds,
        sharesOf(route, table, rowIds, count),
        LockPolicy.WAIT,
        share -> deleteIn(route, table, share.partition(), share.addresses(rowIds)));
    waiter.footprint.written(table).rows().addAndGet(count);
  }

  /** After a conflict it locks the other shares, so that the statement's next try has them all. */
  private void lockEach(
      Route route,
      TableSchema table,
      ColumnVector rowIds,
      List<Shares.Share> shares,
      LockPolicy policy,
      Consumer<Shares.Share> call) {
    SqlException conflict = null;
    for (Shares.Share share : shares) {
      try {
        if (conflict == null) {
          call.accept(share);
        } else {
          lockShare(route, table, rowIds, share, policy);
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
      Route route, TableSchema table, ColumnVector rowIds, Shares.Share share, LockPolicy policy) {
    WriteTarget target = target(route, table, share.partition(), snapshotForRows(), false);
    return leafOf(route, share.partition()).lock(target, share.addresses(rowIds), policy);
  }

  void deleteIn(Route route, TableSchema table, int partition, long[] addresses) {
    leafOf(route, partition)
        .delete(target(route, table, partition, snapshotForRows(), true), addresses);
  }

  private static List<Shares.Share> sharesOf(
      Route route, TableSchema table, ColumnVector rowIds, int count) {
    List<Shares.Share> shares = Shares.byRowId(rowIds, count, route.byPartition().size());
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

  /** {@code snapshot} is as in {@link WriteStep}. */
  LockedRows lockKeys(TableSchema table, IndexSchema index, Batch keys, long snapshot) {
    Route route = routeTo(table);
    List<Shares.Share> shares = keys.size() == 0 ? List.of() : sharesOf(route, table, index, keys);
    Queue<LockedRows.Part> parts = new ConcurrentLinkedQueue<>();
    Consumer<Shares.Share> lockShare =
        share ->
            parts.add(
                new LockedRows.Part(
                    share.partition(),
                    share.positions(),
                    lockKeysIn(route, table, share.partition(), index, share.of(keys), snapshot)));
    boolean oneRow = keys.size() == 1 && index.isUnique();
    if (oneRow && !route.leaves().stream().allMatch(member -> member.leaf().isInProcess())) {
      Parallel.forEach(shares, lockShare);
    } else {
      shares.forEach(lockShare);
    }
    return LockedRows.of(table, parts);
  }

  KeyMatches lockKeysIn(
      Route route, TableSchema table, int partition, IndexSchema index, Batch keys, long snapshot) {
    return leafOf(route, partition)
        .lockKeys(target(route, table, partition, snapshot, false), index, keys);
  }

  private static List<Shares.Share> sharesOf(
      Route route, TableSchema table, IndexSchema index, Batch keys) {
    int partitions = route.byPartition().size();
    if (table.options().reference() || partitions == 1) {
      return List.of(Shares.whole(0, keys.size()));
    }
    if (table.isLocal(index)) {
      List<Integer> places = table.shardKey().stream().map(index.columns()::indexOf).toList();
      return Shares.byKey(keys.select(places), table.typesOf(table.shardKey()), partitions);
    }
    int[] all = Shares.whole(0, keys.size()).positions();
    return IntStream.range(0, partitions).mapToObj(each -> new Shares.Share(each, all)).toList();
  }

  /** What a write now would meet: the newest rows, or the transaction's snapshot, and its own. */
  ReadView viewOfWrites() {
    // Keeps the addresses that are read good until the statement ends.
    transaction.readTimestamp();
    long snapshot = transaction.snapshot();
    return new ReadView(
        snapshot == WriteStep.NO_SNAPSHOT ? coordinator.clock.next() : snapshot,
        waiter.transactionId,
        steps.current() + 1);
  }

  private WriteTarget target(
      Route route, TableSchema table, int partition, long snapshot, boolean changes) {
    waiter.check();
    PartitionId id = new PartitionId(route.database().id(), partition);
    int step = steps.current();
    int firstVisit =
        waiter.footprint.visit(
            new Participant(id, route.byPartition().get(partition)), step, changes);
    return new WriteTarget(
        id,
        table,
        new WriteStep(waiter.transactionId, steps.statement(), step, snapshot, lockWait, onWait),
        firstVisit >= steps.first());
  }

  private static Leaf leafOf(Route route, int partition) {
    return route.byPartition().get(partition).leaf();
  }
}
