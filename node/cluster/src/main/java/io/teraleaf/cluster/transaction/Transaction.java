package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.Parallel;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.transaction.WriteStep;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A session's transaction: statements one after another, and then a commit or a rollback. One that
 * only reads costs nothing on the leaves.
 *
 * <p>It is rolled back if it is a deadlock's victim, or if a leaf is lost with some of its changes
 * or locks. Whatever is asked of it afterwards, but for {@link #rollback}, fails with error 1402.
 */
public final class Transaction implements AutoCloseable {
  private static final Duration DEFAULT_LOCK_WAIT = Duration.ofSeconds(50);
  private static final long NO_TIMESTAMP = -1;

  /** Fewer rows seldom become segments at their commit. */
  private static final int MIN_ROWS_TO_WRITE_OUT = 16_384;

  private final Coordinator coordinator;
  private final long id;
  private final Isolation isolation;
  private final boolean readOnly;

  // Other transactions read these two without waiting for a commit or an undo.
  private volatile @Nullable Footprint footprint;
  private volatile @Nullable Waiter waiter;

  private @Nullable Savepoints savepoints;
  private @Nullable StatementScope statement;
  private @Nullable RuntimeException rollbackCause;
  private long timestamp = NO_TIMESTAMP;

  /** The tables as they were when a snapshot for the whole transaction was taken. */
  private @Nullable Catalog snapshotCatalog;

  private int lastStep;
  private boolean ended;

  Transaction(Coordinator coordinator, long id, Isolation isolation, boolean readOnly) {
    this.coordinator = coordinator;
    this.id = id;
    this.isolation = isolation;
    this.readOnly = readOnly;
  }

  public boolean isReadOnly() {
    return readOnly;
  }

  /** Whether a deadlock or a lost leaf has taken all of its changes back. */
  public synchronized boolean isRolledBack() {
    return rollbackCause != null;
  }

  /** From any thread: whether its statement is waiting for a row lock, or was a moment ago. */
  public boolean isWaitingForLock() {
    Waiter current = waiter;
    return current != null && current.hasJustWaited();
  }

  public StatementScope startStatement() {
    return startStatement(DEFAULT_LOCK_WAIT);
  }

  /**
   * The previous statement must have been closed.
   *
   * @param lockWait how long each of its waits for a row lock may take
   */
  public synchronized StatementScope startStatement(Duration lockWait) {
    requireIdle();
    Steps steps = new Steps(this, timestamp == NO_TIMESTAMP);
    statement = new StatementScope(coordinator, this, steps, lockWait);
    return statement;
  }

  /** Under REPEATABLE READ, takes the snapshot now instead of at the first read. */
  public void takeSnapshot() {
    if (isolation == Isolation.REPEATABLE_READ) {
      readTimestamp();
    }
  }

  /** Replaces any savepoint of that name. Like the next two, it is called between statements. */
  public synchronized void savepoint(String name) {
    savepoints().set(name, lastStep + 1);
  }

  /** Takes back the changes since a savepoint, which stays. So do the locks. */
  public synchronized void rollbackTo(String name) {
    int step = savepoints().returnTo(name);
    undoFrom(step);
    forgetTablesFrom(step);
    requireIntact();
  }

  public synchronized void release(String name) {
    savepoints().release(name);
  }

  private Savepoints savepoints() {
    requireIdle();
    requireIntact();
    if (savepoints == null) {
      savepoints = new Savepoints();
    }
    return savepoints;
  }

  /**
   * Returns once the changes are durable and every later statement sees them. The transaction is
   * over even if this fails: with 1402 if it was rolled back, or with 1180 if the outcome is
   * unknown.
   */
  public void commit() {
    closeStatement();
    synchronized (this) {
      if (ended) {
        throw new IllegalStateException("the transaction has ended");
      }
      ended = true;
      try {
        requireIntact();
        Footprint touched = footprint;
        if (touched != null) {
          commit(touched);
        }
      } finally {
        dropSnapshot();
        leave();
      }
    }
  }

  private void commit(Footprint touched) {
    List<Footprint.Written> tables = touched.tables();
    tables.removeIf(written -> written.rows().get() == 0);
    try {
      Catalog catalog = coordinator.directory.catalog();
      tables.forEach(written -> catalog.databaseOf(written.table()));
      if (tables.stream().mapToLong(written -> written.rows().get()).sum()
          >= MIN_ROWS_TO_WRITE_OUT) {
        // Else the home would write its segments after the others, while readers wait for those.
        Parallel.forEach(touched.changed(), each -> each.leaf().writeOut(each.partition(), id));
      }
    } catch (RuntimeException e) {
      abandon(e);
      throw Leaf.rolledBack(e);
    }
    coordinator.protocol.commit(id, touched.changed(), touched.onlyLocked());
    tables.forEach(written -> coordinator.countWritten(written.table(), written.rows().get()));
  }

  /** Never fails, and does nothing once the transaction is over. */
  public void rollback() {
    closeStatement();
    synchronized (this) {
      if (!ended) {
        ended = true;
        abortEverywhere();
        dropSnapshot();
      }
    }
  }

  @Override
  public void close() {
    rollback();
  }

  private void closeStatement() {
    StatementScope open;
    synchronized (this) {
      open = statement;
    }
    if (open != null) {
      open.close();
    }
  }

  long id() {
    return id;
  }

  synchronized int nextStep() {
    lastStep = Math.incrementExact(lastStep);
    return lastStep;
  }

  /** Call after looking up the leaves: if our own contacts still stand, those hold our rows. */
  synchronized long readTimestamp() {
    requireIntact();
    if (timestamp == NO_TIMESTAMP) {
      timestamp = coordinator.timestamps.acquire(id);
      if (isolation == Isolation.REPEATABLE_READ) {
        snapshotCatalog = coordinator.directory.catalog();
      }
    }
    return timestamp;
  }

  /** A table that was truncated or made anew since the snapshot would wrongly seem empty. */
  synchronized void requireInSnapshot(TableSchema table) {
    if (snapshotCatalog != null
        && snapshotCatalog
            .table(table.database(), table.name())
            .filter(seen -> seen.id() != table.id())
            .isPresent()) {
      throw Catalog.changed(table);
    }
  }

  /** As {@link WriteStep#snapshot}. */
  synchronized long snapshot() {
    return isolation == Isolation.REPEATABLE_READ && timestamp != NO_TIMESTAMP
        ? timestamp
        : WriteStep.NO_SNAPSHOT;
  }

  synchronized void dropSnapshot() {
    if (timestamp != NO_TIMESTAMP) {
      coordinator.timestamps.release(id);
      timestamp = NO_TIMESTAMP;
      snapshotCatalog = null;
    }
  }

  /** For the running statement's first change or lock. */
  synchronized Waiter startWriting(int firstStep) {
    requireIntact();
    Footprint touched = footprint;
    if (touched == null) {
      touched = new Footprint();
      footprint = touched;
      coordinator.addWriter(id, this);
    }
    Waiter started = new Waiter(id, firstStep, touched);
    waiter = started;
    return started;
  }

  @Nullable Waiter waiter() {
    return waiter;
  }

  boolean usesVersionBefore(TableSchema table) {
    Footprint touched = footprint;
    return touched != null && touched.usesVersionBefore(table);
  }

  /** Waits, for a limited time, until the transaction holds nothing on the leaves. */
  synchronized void awaitEnd(Duration limit) {
    try {
      long deadline = System.nanoTime() + limit.toNanos();
      while (footprint != null && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    }
  }

  /** Takes changes back. Where that fails, the whole transaction has to go. */
  synchronized void undoFrom(int step) {
    Footprint touched = footprint;
    if (touched != null) {
      abandonOnFailure(
          Participant.tellEach(
              touched.takeChangesFrom(step),
              each -> each.leaf().undoFrom(each.partition(), id, step)));
    }
  }

  /**
   * Takes back a failed statement. The partitions that only it has used are let go, so that the
   * transaction outlives their leaf.
   */
  synchronized void discardFrom(int step) {
    Footprint touched = footprint;
    if (touched != null) {
      List<Participant> unused = touched.takeVisitsFrom(step);
      unused.removeIf(each -> !each.leaf().isReachable());
      abandonOnFailure(
          Participant.tellEach(unused, each -> each.leaf().abort(each.partition(), id)));
      undoFrom(step);
      forgetTablesFrom(step);
    }
  }

  private void forgetTablesFrom(int step) {
    Footprint touched = footprint;
    if (touched != null) {
      touched.forgetTablesFrom(step);
    }
  }

  synchronized void endStatement() {
    statement = null;
    waiter = null;
    if (rollbackCause != null) {
      abortEverywhere();
    }
    if (isolation == Isolation.READ_COMMITTED) {
      dropSnapshot();
    }
  }

  /**
   * Rolls back if a leaf has been lost, or fails the running statement if only that has used it.
   */
  synchronized void checkContacts() {
    Footprint touched = footprint;
    Footprint.Loss loss = touched == null || rollbackCause != null ? null : touched.firstLoss();
    if (loss == null) {
      return;
    }
    Waiter writing = waiter;
    SqlException error = loss.error();
    if (writing == null || loss.firstStep() < writing.firstStep || writing.hasEnded()) {
      abandon(error);
      error = Leaf.rolledBack(error);
    }
    if (writing != null && writing.stop(error)) {
      writing.wake();
    }
  }

  synchronized void requireIntact() {
    checkContacts();
    if (rollbackCause != null) {
      throw Leaf.rolledBack(rollbackCause);
    }
  }

  private void requireIdle() {
    if (ended || statement != null) {
      throw new IllegalStateException("the transaction has ended or is in a statement");
    }
  }

  private void abandonOnFailure(List<RuntimeException> failures) {
    if (!failures.isEmpty()) {
      abandon(failures.getFirst());
    }
  }

  /** A running statement may yet reach a partition or read its own rows, so its end is awaited. */
  synchronized void abandon(RuntimeException cause) {
    if (rollbackCause == null) {
      rollbackCause = cause;
    }
    if (statement == null) {
      abortEverywhere();
    }
  }

  private void abortEverywhere() {
    Footprint touched = footprint;
    if (touched != null) {
      coordinator.protocol.abort(id, touched.changed(), touched.onlyLocked());
      leave();
    }
  }

  private void leave() {
    if (footprint != null) {
      footprint = null;
      coordinator.removeWriter(id);
      notifyAll();
    }
  }
}
