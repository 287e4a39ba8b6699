package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.query.Delivery;
import io.teraleaf.execution.query.Leaves;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.execution.query.Routing;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.storage.table.ReadView;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One statement of a transaction. All of its queries see one snapshot, with the transaction's
 * earlier statements but without its own changes. Closing it before {@link #complete} undoes it.
 *
 * <p>Any call that changes or locks rows may wait, and fail with {@code LOCK_WAIT_TIMEOUT}, {@code
 * WRITE_CONFLICT} or {@code DEADLOCK}. After the last, closing rolls the transaction back. After a
 * failed change the statement can only take locks, until {@link #undoStep} or {@link #restart}.
 */
public final class StatementScope implements AutoCloseable {
  private final Coordinator coordinator;
  private final Transaction transaction;
  private final Steps steps;
  private final Duration lockWait;
  private final Leaves leaves = new StatementLeaves();

  /** Made at the first change or lock, so that reads pay nothing for it. */
  private @Nullable StatementWrites writes;

  private boolean cancelled;
  private volatile boolean ended;

  StatementScope(Coordinator coordinator, Transaction transaction, Steps steps, Duration lockWait) {
    this.coordinator = coordinator;
    this.transaction = transaction;
    this.steps = steps;
    this.lockWait = lockWait;
  }

  /** The caller closes the stream before the statement ends or restarts. */
  public ResultStream query(Query query, QueryContext context) {
    return coordinator.executor.run(query, context, leaves);
  }

  /** Gives the context in which expressions find the subqueries' results. */
  public QueryContext runSubqueries(List<Query.Subquery> subqueries, QueryContext context) {
    return coordinator.executor.runSubqueries(subqueries, context, leaves);
  }

  /**
   * The version of a table that this statement writes, whichever version its calls name: the newest
   * at the first of them. CREATE INDEX waits for the transactions that write an older one. This
   * waits while the table is being altered, and fails with error 1412 if it has been.
   */
  public TableSchema writing(TableSchema table) {
    return writes().calls.pin(table);
  }

  /**
   * Adds rows, which have all of the table's columns in its order and types. Several threads may
   * call this at once. It waits while a leaf is behind, and a later call may throw its errors.
   */
  public void insert(TableSchema table, Batch rows) {
    StatementWrites open = writes();
    if (rows.size() > 0) {
      open.insert(table, rows);
    }
  }

  /**
   * Locks and deletes rows.
   *
   * @param oldRows their listed {@code columns}, which include those of the unique keys that are
   *     not local, or all of a reference table
   */
  public void delete(TableSchema table, ColumnVector rowIds, List<Integer> columns, Batch oldRows) {
    StatementWrites open = writes();
    if (oldRows.size() > 0) {
      open.change(() -> open.tables.delete(open.calls.pin(table), rowIds, columns, oldRows));
    }
  }

  /** Deletes rows and inserts a new version of each. Both batches have all columns. */
  public void update(TableSchema table, ColumnVector rowIds, Batch oldRows, Batch newRows) {
    StatementWrites open = writes();
    if (oldRows.size() > 0) {
      open.change(() -> open.tables.update(open.calls.pin(table), rowIds, oldRows, newRows));
    }
  }

  /** Locks rows, and tells for each whether it did. A conflict is thrown after all are locked. */
  public boolean[] lock(TableSchema table, ColumnVector rowIds, LockPolicy policy) {
    StatementWrites open = writes();
    return open.lock(() -> open.calls.lock(open.calls.pin(table), rowIds, policy));
  }

  /**
   * Locks and gives the newest rows with some keys, those of this statement included.
   *
   * @param keys the index's columns in its order, or the first of an ordered one; a key with a NULL
   *     finds nothing
   */
  public LockedRows lockKeys(TableSchema table, IndexSchema index, Batch keys) {
    StatementWrites open = writes();
    return open.lock(() -> {
      TableSchema version = open.calls.pin(table);
      IndexSchema key = version.index(index.id()).orElseThrow(() -> Catalog.changed(table));
      return open.calls.keys.lock(version, key, keys, transaction.snapshot());
    });
  }

  /**
   * Tells for each key whether {@link #lockKeys} would find a row, and locks none. It waits where
   * another transaction's end decides that. A row that moves to another partition meanwhile is
   * found for certain only by the whole of a unique key.
   */
  public boolean[] findKeys(TableSchema table, IndexSchema index, Batch keys) {
    StatementWrites open = writes();
    return open.lock(() -> {
      TableSchema version = open.calls.pin(table);
      IndexSchema key = version.index(index.id()).orElseThrow(() -> Catalog.changed(table));
      if (!key.isUnique() || version.isLocal(key) || key.letsRowsShare(keys.columns().size())) {
        return open.calls.keys.find(version, key, keys);
      }
      TableSchema keyTable = open.calls.pin(version.keyTable(key));
      return open.calls.keys.find(keyTable, keyTable.indexes().getFirst(), keys);
    });
  }

  /** A table's database as it is now. */
  public Database databaseOf(TableSchema table) {
    return coordinator.directory.catalog().databaseOf(table);
  }

  /** Waits until the changes so far have been made, or throws why one was not. */
  public void flush() {
    writes().change(() -> {});
  }

  /** Flushes, and starts a step that can be undone alone. */
  public void nextStep() {
    writes().change(steps::advance);
  }

  /** Takes back the changes of the current step, keeps its locks, and starts another. */
  public void undoStep() {
    writes().undoFrom(steps.current(), steps::advance);
  }

  /** Whether the statement has a snapshot of its own, which {@link #restart} can replace. */
  public boolean canRetry() {
    return steps.canRetry();
  }

  /** Takes back the statement's changes, keeps its locks, and lets it read at a new snapshot. */
  public void restart() {
    if (!canRetry()) {
      throw new IllegalStateException("earlier statements have read at this snapshot");
    }
    writes().undoFrom(steps.statement(), steps::startAgain);
    transaction.dropSnapshot();
  }

  /** From any thread: ends the statement's waits, and fails its later changes with error 1317. */
  public void cancel() {
    StatementWrites open;
    synchronized (this) {
      cancelled = true;
      open = writes;
    }
    if (open != null && open.waiter.stop(SqlException.interrupted())) {
      open.waiter.wake();
    }
  }

  /** Ends the statement and keeps its changes in the transaction; a failure undoes it instead. */
  public void complete() {
    StatementWrites open;
    synchronized (this) {
      requireRunning();
      open = writes;
    }
    try {
      if (open != null) {
        open.complete();
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
    end(true);
  }

  @Override
  public void close() {
    end(false);
  }

  private void end(boolean completed) {
    StatementWrites open;
    synchronized (this) {
      if (ended) {
        return;
      }
      ended = true;
      open = writes;
    }
    try {
      if (open != null && !completed) {
        open.discard();
      }
    } finally {
      transaction.endStatement();
    }
  }

  private synchronized StatementWrites writes() {
    requireRunning();
    if (transaction.isReadOnly()) {
      throw new SqlException(
          ErrorCode.READ_ONLY_TRANSACTION, "Cannot execute statement in a READ ONLY transaction.");
    }
    if (writes == null) {
      if (cancelled) {
        throw SqlException.interrupted();
      }
      writes = new StatementWrites(coordinator, transaction, steps, lockWait);
    }
    return writes;
  }

  private void requireRunning() {
    if (ended) {
      throw SqlException.interrupted();
    }
  }

  private final class StatementLeaves implements Leaves {
    @Override
    public List<Target> holding(TableSchema table, long @Nullable [] shardHashes) {
      return List.copyOf(LeafTarget.holding(transaction, viewOf(table), table, shardHashes));
    }

    @Override
    public Optional<Target> holdingDatabaseOf(TableSchema table) {
      ReadView view = viewOf(table);
      Database database = coordinator.directory.catalog().databaseOf(table);
      List<LeafTarget> all =
          LeafTarget.of(transaction, view, database, Routes.allOf(database), true);
      return all.size() == 1 ? Optional.of(all.getFirst()) : Optional.empty();
    }

    @Override
    public Delivery deliver(
        Plan.Exchange exchange, List<Sender> senders, Routing routing, QueryContext context) {
      return new DirectDelivery(coordinator.exchanges, exchange, senders, routing, context);
    }

    /** Under the statement's lock, so that a late reader takes no snapshot that none releases. */
    private ReadView viewOf(TableSchema table) {
      long timestamp;
      synchronized (StatementScope.this) {
        requireRunning();
        timestamp = transaction.readTimestamp();
      }
      transaction.requireInSnapshot(table);
      return new ReadView(timestamp, transaction.id(), steps.statement());
    }

    @Override
    public boolean[] lock(
        TableSchema table, ColumnVector rowIds, LockPolicy policy, QueryContext context) {
      return StatementScope.this.lock(table, rowIds, policy);
    }
  }
}
