package io.teraleaf.storage;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.storage.state.PartitionState;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Counts the calls that are inside a partition, so that closing it can wait for them. */
final class Gate {
  private final Lock lock = new ReentrantLock();
  private final Condition emptied = lock.newCondition();
  private int inside;
  private volatile boolean closed;
  private volatile Supplier<SqlException> refusal = Gate::closedError;

  /** Runs the work unless the gate is closed; whether it did. */
  boolean runIfOpen(Runnable work) {
    if (!enter()) {
      return false;
    }
    try {
      work.run();
      return true;
    } finally {
      leave();
    }
  }

  <T> T call(Supplier<T> work) {
    if (!enter()) {
      throw refusal.get();
    }
    try {
      return work.get();
    } finally {
      leave();
    }
  }

  void run(Runnable work) {
    if (!runIfOpen(work)) {
      throw refusal.get();
    }
  }

  boolean isOpen() {
    return !closed;
  }

  /** Lets long work stop early. */
  void requireOpen() {
    if (closed) {
      throw refusal.get();
    }
  }

  /** Gives what throws once long work on a table should stop. */
  Runnable checkOf(PartitionState state, long tableId, BooleanSupplier cancelled) {
    return () -> {
      requireOpen();
      state.requireNotDropped(tableId);
      if (cancelled.getAsBoolean()) {
        throw SqlException.interrupted();
      }
    };
  }

  /** Refuses new calls with this error, and does not wait. */
  void shut(Supplier<SqlException> error) {
    refusal = error;
    closed = true;
  }

  /** Refuses new calls and waits for those inside. */
  void close() {
    lock.lock();
    try {
      closed = true;
      while (inside > 0) {
        emptied.awaitUninterruptibly();
      }
    } finally {
      lock.unlock();
    }
  }

  private boolean enter() {
    lock.lock();
    try {
      inside += closed ? 0 : 1;
      return !closed;
    } finally {
      lock.unlock();
    }
  }

  private void leave() {
    lock.lock();
    try {
      if (--inside == 0) {
        emptied.signalAll();
      }
    } finally {
      lock.unlock();
    }
  }

  static SqlException closedError() {
    return new SqlException(ErrorCode.SHUTTING_DOWN, "The partition has been closed or dropped");
  }
}
