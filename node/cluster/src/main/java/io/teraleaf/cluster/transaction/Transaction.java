package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.transaction.WriteStep;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A session's transaction: statements one after another, and then a commit or a rollback. One that
 * only reads costs nothing on the leaves.
 *
 * <p>It is rolled back if it is a deadlock's victim, or if a primary is lost with some of its
 * changes or locks. Whatever is asked of it afterwards, but for {@link #rollback}, fails with error
 * 1402.
 */
public final class Transaction implements AutoCloseable {
  private static final Duration DEFAULT_LOCK_WAIT = Duration.ofSeconds(50);

  /** Fewer rows seldom become segments at their commit. */
  private static final int MIN_ROWS_TO_WRITE_OUT = 16_384;

  private final Coordinator coordinator;
  private final long id;
  private final Isolation isolation;
  private final boolean readOnly;

  // Other transactions read these two without waiting for a commit or an undo.
  private volatile @Nullable Footprint footprint;
  private volatile @Nullable Waiter waiter;

  private final OutageNote outages = new OutageNote();
  private volatile boolean statementTookSnapshot;

  private @Nullable Savepoints savepoints;
  private @Nullable StatementScope statement;
  private @Nullable RuntimeException rollbackCause;
  private @Nullable Snapshot snapshot;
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
    outages.clear();
    coordinator.directory.awaitLease();
    statementTookSnapshot = snapshot == null;
    Steps steps = new Steps(this, statementTookSnapshot);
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
        Footprint touched = footprint;
        if (touched != null) {
          commit(touched);
        } else {
          requireIntact();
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
      coordinator.directory.awaitLease();
      Catalog catalog = coordinator.directory.catalog();
      boolean lapsed = coordinator.directory.leaseLapses() != touched.leaseLapses;
      // DDL does not wait for an aggregator that is offline, even if it has only looked for keys.
      for (Footprint.Written written : lapsed ? touched.tables() : tables) {
        if (catalog.newest(written.table()).version() != written.table().version() && lapsed) {
          throw Catalog.changed(written.table());
        }
      }
    } catch (RuntimeException e) {
      abandon(e);
      throw Leaf.rolledBack(e);
    }
    requireIntact();
    coordinator.protocol.commit(this, touched, touched.rowsWritten() >= MIN_ROWS_TO_WRITE_OUT);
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

  Routes routes() {
    return coordinator.routes();
  }

  OutageNote outages() {
    return outages;
  }

  /** A new primary may lack old versions. That passes only if the snapshot can be replaced. */
  void noteSnapshotTooOld(Outage cause) {
    if (statementTookSnapshot) {
      outages.note(cause);
    }
  }

  /** For a statement that has failed and is run again. */
  public void dropSnapshotOfLastStatement() {
    if (statementTookSnapshot) {
      dropSnapshot();
    }
  }

  synchronized int nextStep() {
    lastStep = Math.incrementExact(lastStep);
    return lastStep;
  }

  /** The timestamp of its snapshot, which is taken if it has none. The leaves keep it readable. */
  public synchronized long readTimestamp() {
    requireIntact();
    if (snapshot == null) {
      snapshot = new Snapshot(coordinator.timestamps.acquire(id), coordinator.directory.catalog());
    }
    return snapshot.timestamp();
  }

  synchronized void requireInSnapshot(TableSchema table) {
    if (snapshot != null) {
      snapshot.requireReadable(table);
    }
  }

  /** As {@link WriteStep#snapshot}. */
  synchronized long snapshot() {
    return isolation == Isolation.REPEATABLE_READ && snapshot != null
        ? snapshot.timestamp()
        : WriteStep.NO_SNAPSHOT;
  }

  synchronized void dropSnapshot() {
    if (snapshot != null) {
      coordinator.timestamps.release(id);
      snapshot = null;
    }
  }

  /** For the running statement's first change or lock. */
  synchronized Waiter startWriting(int firstStep) {
    requireIntact();
    Footprint touched = footprint;
    if (touched == null) {
      touched = new Footprint(coordinator.directory.leaseLapses());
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

  /** From any thread: whether it holds changes to such a table. */
  public boolean hasWritten(Predicate<TableSchema> wanted) {
    Footprint touched = footprint;
    return touched != null && touched.tables().stream().anyMatch(each -> wanted.test(each.table()));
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
      abandonOnFailure(new Undo(id, touched).changesFrom(step));
    }
  }

  /**
   * Takes back a failed statement. The partitions that only it has used are let go, so that the
   * transaction outlives their leaf.
   */
  synchronized void discardFrom(int step) {
    Footprint touched = footprint;
    if (touched != null) {
      abandonOnFailure(new Undo(id, touched).visitsFrom(step));
      undoFrom(step);
      forgetTablesFrom(step);
      checkContacts();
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

  /** From any thread, without waiting for a commit. */
  boolean hasLoss() {
    Footprint touched = footprint;
    return touched != null && touched.firstLoss(coordinator.directory.catalog()) != null;
  }

  /**
   * Rolls back if a primary has been lost, or fails the running statement if only that has used it.
   */
  synchronized void checkContacts() {
    Footprint touched = footprint;
    Footprint.Loss loss =
        touched == null || rollbackCause != null
            ? null
            : touched.firstLoss(coordinator.directory.catalog());
    if (loss == null) {
      return;
    }
    outages.note(loss.outage());
    Waiter writing = waiter;
    SqlException error = loss.outage().error();
    if (writing == null || loss.firstStep() < writing.firstStep || writing.hasCompleted()) {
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

  /** As {@link #requireIntact}, but it costs a transaction that only reads nothing. */
  void requireIntactIfWriting() {
    if (footprint != null) {
      requireIntact();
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
