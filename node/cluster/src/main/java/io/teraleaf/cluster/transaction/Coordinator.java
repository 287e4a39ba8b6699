package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.exchange.Exchanges;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.threads.Worker;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.execution.Executor;
import io.teraleaf.sql.statement.Statement.OptimizeMode;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the transactions of one aggregator share. */
public final class Coordinator implements AutoCloseable {
  private static final int TABLE_COUNTERS = 1024;
  private static final Duration CANCEL_POLL = Duration.ofMillis(50);
  private static final Duration WATCH_PAUSE = Duration.ofSeconds(1);

  final Directory directory;
  final HybridClock clock;
  final Executor executor;
  final Exchanges exchanges;
  final ReadTimestamps timestamps;
  final CommitProtocol protocol;
  final DeadlockDetector deadlocks;
  private final Routes routes;
  private final TransactionIds ids;
  private final Worker watcher = new Worker("transaction-watcher", WATCH_PAUSE);

  /** The transactions that have changed or locked rows, until they have ended on the leaves. */
  private final Map<Long, Transaction> writers = new ConcurrentHashMap<>();

  // By table id. Tables that share a counter merely share their turns, or are counted more often.
  private final AtomicIntegerArray turns = new AtomicIntegerArray(TABLE_COUNTERS);
  private final AtomicLongArray rowsWritten = new AtomicLongArray(TABLE_COUNTERS);

  public Coordinator(
      Directory directory, HybridClock clock, Executor executor, Exchanges exchanges) {
    this.exchanges = exchanges;
    this.directory = directory;
    this.clock = clock;
    this.executor = executor;
    routes = new Routes(directory);
    ids = new TransactionIds(directory.claim().node());
    timestamps = new ReadTimestamps(clock, directory);
    protocol = new CommitProtocol(clock, routes, directory);
    deadlocks = new DeadlockDetector(this::waiterOf, clock, directory);
    deadlocks.serveOtherAggregators();
    directory.peers().serve(Request.WAITING, (_, in, channel) -> onWait(in.readLong(), channel));
    directory.onChange(watcher::wake);
    watcher.start(this::watch);
  }

  public Transaction begin(Isolation isolation, boolean readOnly) {
    return new Transaction(this, ids.next(), isolation, readOnly);
  }

  public Routes routes() {
    return routes;
  }

  /** No statement of this aggregator reads below this, now or later. */
  public long oldestTimestampInUse() {
    return timestamps.oldest();
  }

  /**
   * Flushes or merges a table and its key tables, on the primaries.
   *
   * @param leaf if given, only the partitions that it leads now, wherever they go
   */
  public void optimize(
      TableSchema table,
      OptimizeMode mode,
      @Nullable UUID leaf,
      int cpuPercent,
      BooleanSupplier cancelled) {
    Database database = directory.catalog().databaseOf(table);
    routes.onPrimaries(
        database.id(),
        Routes.allOf(database).stream()
            .filter(
                index -> leaf == null || database.partitions().get(index).primary().equals(leaf))
            .toList(),
        cancelled,
        (member, primaries) -> {
          member.leaf().storage().optimize(primaries, table, mode, cpuPercent, cancelled);
          for (IndexSchema key : KeyTables.keysOf(table)) {
            member
                .leaf()
                .storage()
                .optimize(primaries, table.keyTable(key), mode, cpuPercent, cancelled);
          }
        });
  }

  /** A transaction that can no longer commit must not keep its locks on the other leaves. */
  private boolean watch() {
    routes.cutOffLostLeaves();
    for (Transaction writer : writers.values()) {
      if (writer.hasLoss()) {
        // Telling its leaves may take until the next of them is cut off.
        Thread.startVirtualThread(writer::checkContacts);
      }
    }
    return true;
  }

  /** Told by a leaf as {@link WriteStep#onWait} is. A failure ends the wait. */
  private void onWait(long transaction, Channel channel) {
    Waiter waiter = waiterOf(transaction);
    if (waiter == null) {
      throw SqlException.interrupted();
    }
    deadlocks.onWait(waiter);
    channel.answer(new ByteWriter(0));
  }

  private @Nullable Waiter waiterOf(long transaction) {
    Transaction writer = writers.get(transaction);
    return writer == null ? null : writer.waiter();
  }

  /** See {@code Indexes.awaitOlderWriters}. */
  public void awaitOlderWriters(TableSchema table, Duration limit, BooleanSupplier cancelled) {
    long start = System.nanoTime();
    for (Transaction writer : writers.values()) {
      while (writer.usesVersionBefore(table)) {
        if (cancelled.getAsBoolean()) {
          throw SqlException.interrupted();
        }
        if (Duration.ofNanos(System.nanoTime() - start).compareTo(limit) >= 0) {
          throw new SqlException(
              ErrorCode.LOCK_WAIT_TIMEOUT,
              "Lock wait timeout exceeded: an open transaction has written to '%s.%s'"
                  .formatted(table.database(), table.name()));
        }
        writer.awaitEnd(CANCEL_POLL);
      }
    }
  }

  /** Whether a transaction that has not ended has written to such a table. */
  public boolean hasWriterOf(Predicate<TableSchema> wanted) {
    return writers.values().stream().anyMatch(writer -> writer.hasWritten(wanted));
  }

  /** Rises by about the rows that each commit inserts into the table or deletes from it. */
  public long rowsWritten(TableSchema table) {
    return rowsWritten.get(counterOf(table));
  }

  public CommitCounts counts() {
    return protocol.counts();
  }

  public LockCounts lockCounts() {
    return deadlocks.counts();
  }

  void addWriter(long id, Transaction writer) {
    writers.put(id, writer);
  }

  void removeWriter(long id) {
    writers.remove(id);
  }

  void countWritten(TableSchema table, long rows) {
    rowsWritten.addAndGet(counterOf(table), rows);
  }

  RowRouter newRouter(TableSchema table) {
    return new RowRouter(table, () -> turns.getAndIncrement(counterOf(table)));
  }

  private static int counterOf(TableSchema table) {
    return Math.floorMod(table.id(), TABLE_COUNTERS);
  }

  @Override
  public void close() {
    routes.close();
    watcher.close();
  }
}
