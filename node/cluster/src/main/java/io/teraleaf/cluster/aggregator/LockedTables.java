package io.teraleaf.cluster.aggregator;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.TableLock;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.transaction.Coordinator;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.statement.Statement.TableName;
import io.teraleaf.sql.statement.TableUse;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * Takes and gives up table locks. A lock is put in the catalog once no other one conflicts, which
 * holds back new statements on every aggregator. It is granted when those that came earlier, and
 * the transactions that have written to its tables, have ended.
 */
public final class LockedTables {
  private static final Duration POLL = Duration.ofMillis(20);

  /** A connection of this aggregator. */
  public interface User {
    /** From any thread: whether its running statement does what the lock forbids. */
    boolean isInTheWayOf(TableLock lock);
  }

  private final Directory directory;
  private final Coordinator coordinator;
  private final Errands errands;
  private final Set<User> users = ConcurrentHashMap.newKeySet();
  private final AtomicLong serials = new AtomicLong();

  LockedTables(Directory directory, Coordinator coordinator) {
    this.directory = directory;
    this.coordinator = coordinator;
    errands = new Errands(directory);
    directory.peers().serve(Request.TABLE_USERS, this::serve);
  }

  public void add(User user) {
    users.add(user);
  }

  public void remove(User user) {
    users.remove(user);
  }

  /** Takes all of the tables or none, and fails with 1205 after the limit. */
  public TableLock lock(
      boolean everything,
      Set<TableName> read,
      Set<TableName> written,
      Duration limit,
      BooleanSupplier cancelled) {
    TableLock lock =
        new TableLock(directory.claim(), serials.incrementAndGet(), everything, read, written);
    long deadline = System.nanoTime() + limit.toNanos();
    try {
      await(() -> publish(lock), deadline, cancelled);
      long version = directory.catalog().version();
      await(() -> isUnused(lock), deadline, cancelled);
      for (NodeEntry other : directory.otherAggregators()) {
        await(() -> isUnusedOn(other.id(), lock, version, cancelled), deadline, cancelled);
      }
      return lock;
    } catch (RuntimeException e) {
      unlock(lock);
      throw e;
    }
  }

  /** Now or as soon as that can be done. Never fails. */
  public void unlock(TableLock lock) {
    errands.run(() ->
        directory.change(catalog ->
            catalog.tableLocks().stream().anyMatch(lock::hasIdOf)
                ? List.of(new CatalogChange.UnlockTables(lock))
                : List.of()));
  }

  /** Tests the condition with each new catalog, and often between them. */
  public void await(BooleanSupplier condition, long deadlineNanos, BooleanSupplier cancelled) {
    for (Catalog seen = directory.catalog();
        !condition.getAsBoolean();
        seen = directory.awaitNewer(seen, POLL)) {
      if (cancelled.getAsBoolean()) {
        throw SqlException.interrupted();
      }
      if (System.nanoTime() - deadlineNanos >= 0) {
        throw new SqlException(
            ErrorCode.LOCK_WAIT_TIMEOUT,
            "Lock wait timeout exceeded: another connection has locked or is using the table");
      }
      directory.awaitLease();
    }
  }

  /** Whether the lock waits for, and must therefore not hold back, a writer of this table. */
  public static boolean awaitsWriterOf(TableLock lock, TableSchema table) {
    return !table.isTemporary() && lock.blocks(new TableUse(table.database(), table.name(), true));
  }

  private boolean publish(TableLock lock) {
    return directory
        .change(catalog ->
            catalog.tableLocks().stream().anyMatch(lock::conflictsWith)
                ? List.of()
                : List.of(new CatalogChange.LockTables(lock)))
        .tableLocks()
        .stream()
        .anyMatch(lock::hasIdOf);
  }

  /** Statements first, since one that ends meanwhile leaves its transaction among the writers. */
  private boolean isUnused(TableLock lock) {
    return users.stream().noneMatch(user -> user.isInTheWayOf(lock))
        && !coordinator.hasWriterOf(table -> awaitsWriterOf(lock, table));
  }

  /** An aggregator that is offline is passed over, since its transactions cannot commit. */
  private boolean isUnusedOn(
      UUID aggregator, TableLock lock, long version, BooleanSupplier cancelled) {
    AtomicBoolean unused = new AtomicBoolean();
    return !OnlineCalls.whileOnline(
            directory, aggregator, cancelled, () -> unused.set(ask(aggregator, lock, version)))
        || unused.get();
  }

  private boolean ask(UUID aggregator, TableLock lock, long version) {
    ByteWriter request =
        Request.TABLE_USERS.with(out -> {
          out.writeLong(version);
          lock.write(out);
        });
    try (Channel channel = directory.peers().dial(aggregator).connection().open(request)) {
      return channel.awaitReadable(Duration.ofSeconds(1).toMillis())
          && channel.receive().readBoolean();
    }
  }

  private void serve(Peers.Peer caller, ByteReader in, Channel channel) {
    // Until this aggregator has the lock in its catalog, it lets new statements in.
    boolean knows = directory.catalog().version() >= in.readLong();
    ByteWriter answer = new ByteWriter();
    answer.writeBoolean(knows && isUnused(TableLock.read(in)));
    channel.answer(answer);
  }
}
