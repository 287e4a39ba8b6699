package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.leaf.Parallel;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.membership.LeafEvents;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.execution.Executor;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What the transactions of one aggregator share. */
public final class Coordinator implements LeafEvents, AutoCloseable {
  private static final int TABLE_COUNTERS = 1024;
  private static final Duration CANCEL_POLL = Duration.ofMillis(50);

  final Directory directory;
  final HybridClock clock;
  final Executor executor;
  final ReadTimestamps timestamps;
  final CommitProtocol protocol;
  final DeadlockDetector deadlocks = new DeadlockDetector(this::waiterOf);
  private final Resolver resolver;

  /** The transactions that have changed or locked rows, until they have ended on the leaves. */
  private final Map<Long, Transaction> writers = new ConcurrentHashMap<>();

  /** Starts at random, so that ids differ from those that earlier runs left on the leaves. */
  private final AtomicLong lastTransactionId =
      new AtomicLong(UUID.randomUUID().getLeastSignificantBits() & Long.MAX_VALUE >> 1);

  // By table id. Tables that share a counter merely share their turns, or are counted more often.
  private final AtomicIntegerArray turns = new AtomicIntegerArray(TABLE_COUNTERS);
  private final AtomicLongArray rowsWritten = new AtomicLongArray(TABLE_COUNTERS);

  public Coordinator(Directory directory, HybridClock clock, Executor executor) {
    this.directory = directory;
    this.clock = clock;
    this.executor = executor;
    timestamps = new ReadTimestamps(clock);
    resolver = new Resolver(directory, clock);
    protocol = new CommitProtocol(clock, resolver);
    resolver.start();
  }

  public Transaction begin(Isolation isolation, boolean readOnly) {
    return new Transaction(this, lastTransactionId.incrementAndGet(), isolation, readOnly);
  }

  @Override
  public long oldestTimestampInUse() {
    return timestamps.oldest();
  }

  @Override
  public void leafJoined() {
    resolver.visitAll();
  }

  /** A transaction that can no longer commit must not keep its locks on the other leaves. */
  @Override
  public void leafLost() {
    Parallel.attemptEach(List.copyOf(writers.values()), Transaction::checkContacts);
  }

  @Override
  public void waiting(long transaction) {
    Waiter waiter = waiterOf(transaction);
    if (waiter == null) {
      throw SqlException.interrupted();
    }
    deadlocks.onWait(waiter);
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
    resolver.close();
  }
}
