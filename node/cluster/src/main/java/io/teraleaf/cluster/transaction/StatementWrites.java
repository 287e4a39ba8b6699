package io.teraleaf.cluster.transaction;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The changes and locks of one statement: it keeps their calls apart, and takes them back. After a
 * change has failed, the statement can go on only by an undo.
 */
final class StatementWrites {
  final Waiter waiter;
  final PartitionCalls calls;
  final TableChanges tables;
  private final Coordinator coordinator;
  private final Transaction transaction;

  /** Shared by inserts, and exclusive for all else. */
  private final ReadWriteLock turn = new ReentrantReadWriteLock();

  private volatile @Nullable RuntimeException failure;
  private boolean ended;

  StatementWrites(
      Coordinator coordinator, Transaction transaction, Steps steps, Duration lockWait) {
    this.coordinator = coordinator;
    this.transaction = transaction;
    waiter = transaction.startWriting(steps.first());
    calls = new PartitionCalls(coordinator, transaction, steps, waiter, lockWait);
    tables = new TableChanges(calls, coordinator.executor);
  }

  void insert(TableSchema table, Batch rows) {
    Lock shared = turn.readLock();
    shared.lock();
    try {
      attempt(() -> tables.insert(calls.pin(table), rows));
    } finally {
      shared.unlock();
    }
  }

  /** Makes a change once the rows that are on their way have arrived. */
  void change(Runnable change) {
    exclusively(() -> {
      flush();
      attempt(change);
      return true;
    });
  }

  /** Takes locks once the rows that are on their way have arrived; also after a failed change. */
  <T> T lock(Supplier<T> locking) {
    return exclusively(() -> {
      if (failure == null || ended) {
        flush();
      } else {
        calls.drain();
      }
      try {
        return locking.get();
      } catch (SqlException e) {
        throw counted(e);
      } finally {
        waiter.noteIdle();
      }
    });
  }

  private void flush() {
    attempt(calls::flush);
    waiter.noteIdle();
  }

  private void attempt(Runnable change) {
    RuntimeException earlier = failure;
    if (earlier != null) {
      throw earlier;
    }
    if (ended) {
      throw SqlException.interrupted();
    }
    waiter.check();
    try {
      change.run();
    } catch (RuntimeException e) {
      failure = e;
      throw e instanceof SqlException error ? counted(error) : e;
    }
  }

  private SqlException counted(SqlException error) {
    if (error.code() == ErrorCode.LOCK_WAIT_TIMEOUT) {
      coordinator.deadlocks.noteTimeout();
    }
    return error;
  }

  /** Takes back the changes from a step on, and keeps the locks. */
  void undoFrom(int step, Runnable moveOn) {
    waiter.undoing(() ->
        exclusively(() -> {
          calls.drain();
          waiter.noteIdle();
          if (!ended) {
            transaction.undoFrom(step);
            moveOn.run();
            failure = null;
          }
          return true;
        }));
    waiter.check();
    transaction.requireIntact();
  }

  /** Ends the statement and keeps its changes, or throws and leaves it to {@link #discard}. */
  void complete() {
    exclusively(() -> {
      flush();
      if (!waiter.complete()) {
        waiter.check();
      }
      ended = true;
      return true;
    });
  }

  /** Ends the statement and takes it back, or after a deadlock the whole transaction. */
  void discard() {
    waiter.undoing(() ->
        exclusively(() -> {
          calls.drain();
          ended = true;
          SqlException stop = waiter.end();
          if (stop != null && stop.code() == ErrorCode.DEADLOCK) {
            transaction.abandon(stop);
          } else {
            transaction.discardFrom(waiter.firstStep);
          }
          return true;
        }));
  }

  private <T> T exclusively(Supplier<T> work) {
    Lock exclusive = turn.writeLock();
    exclusive.lock();
    try {
      return work.get();
    } finally {
      exclusive.unlock();
    }
  }
}
