package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.execution.Executor;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;

/** What the transactions of one aggregator share. */
public final class Coordinator implements AutoCloseable {
  private static final int TURN_COUNTERS = 1024;

  final Directory directory;
  final Executor executor;
  final ReadTimestamps timestamps;
  final CommitProtocol protocol;
  private final Resolver resolver;

  /** Starts at random, so that ids differ from those that earlier runs left on the leaves. */
  private final AtomicLong lastTransactionId =
      new AtomicLong(UUID.randomUUID().getLeastSignificantBits() & Long.MAX_VALUE >> 1);

  /** By table id; tables that share a counter merely share their turns. */
  private final AtomicIntegerArray turns = new AtomicIntegerArray(TURN_COUNTERS);

  public Coordinator(Directory directory, HybridClock clock, Executor executor) {
    this.directory = directory;
    this.executor = executor;
    timestamps = new ReadTimestamps(clock);
    resolver = new Resolver(directory, clock);
    protocol = new CommitProtocol(clock, resolver);
    resolver.start();
  }

  public Transaction begin(Isolation isolation, boolean readOnly) {
    return new Transaction(this, lastTransactionId.incrementAndGet(), isolation, readOnly);
  }

  public long oldestTimestampInUse() {
    return timestamps.oldest();
  }

  /** Has the transactions in doubt looked for and settled, in the background. */
  public void resolveInDoubt() {
    resolver.visitAll();
  }

  public CommitCounts counts() {
    return protocol.counts();
  }

  /** The partition whose turn it is to take rows of a table without a shard key. */
  int nextTurn(TableSchema table, int partitions) {
    return Math.floorMod(
        turns.getAndIncrement(Math.floorMod(table.id(), TURN_COUNTERS)), partitions);
  }

  @Override
  public void close() {
    resolver.close();
  }
}
