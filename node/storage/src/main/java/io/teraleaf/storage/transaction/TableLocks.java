package io.teraleaf.storage.transaction;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.storage.memory.Reclaimable;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The transactions that write to one table, and who waits for whom. A row is locked by being in a
 * writer's set, and a key by being in its rows, so a lock costs no more than a bit.
 *
 * <p>One latch guards all of it. It is taken after the commit gate and before the state's lock, and
 * is never held while waiting for memory or for another transaction.
 */
final class TableLocks {
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** Work under the latch, which is done again each time that its wait is over. */
  interface Attempt {
    /** Gives the writer to wait for, or null once it has succeeded. */
    @Nullable TableWrites run();
  }

  private static final class Wait {
    final LockWait parties;
    final Condition ended;
    volatile boolean over;
    @Nullable SqlException failure;

    Wait(LockWait parties, Condition ended) {
      this.parties = parties;
      this.ended = ended;
    }
  }

  final long tableId;
  final Forwardings forwardings;

  private final Runnable checkAlive;
  private final ReentrantLock latch = new ReentrantLock();
  private final List<TableWrites> writers = new ArrayList<>();
  private final Queue<Wait> waits = new ConcurrentLinkedQueue<>();

  TableLocks(long tableId, Staging staging) {
    this.tableId = tableId;
    checkAlive = staging.checkAlive();
    forwardings = new Forwardings(staging.memory());
  }

  void run(Runnable work) {
    latch.lock();
    try {
      work.run();
    } finally {
      latch.unlock();
    }
  }

  <T> T get(Supplier<T> work) {
    latch.lock();
    try {
      return work.get();
    } finally {
      latch.unlock();
    }
  }

  /** Needs the latch. */
  List<TableWrites> writers() {
    return writers;
  }

  /** The other writer that has locked a committed row, if any. Needs the latch. */
  @Nullable TableWrites holderOf(long address, TableWrites asking) {
    for (TableWrites writer : writers) {
      if (writer != asking && writer.locked.contains(address)) {
        return writer;
      }
    }
    return null;
  }

  /** Needs the latch. */
  void enlist(TableWrites writer) {
    if (!writers.contains(writer)) {
      writers.add(writer);
    }
  }

  void attempt(TableWrites own, WriteStep step, Attempt attempt) {
    latch.lock();
    try {
      TableWrites waitedFor = null;
      long deadline = 0;
      while (true) {
        own.transaction.requireRunning(step);
        enlist(own);
        TableWrites holder = attempt.run();
        if (holder == null) {
          return;
        }
        if (holder != waitedFor) {
          waitedFor = holder;
          deadline = System.nanoTime() + step.lockWait().toNanos();
        }
        await(new LockWait(own.transaction.id, holder.transaction.id), step, deadline);
      }
    } finally {
      latch.unlock();
    }
  }

  /** Undoes steps, which may free keys that others wait for. */
  void undo(TableWrites writer, int step) {
    run(() -> {
      writer.undoFrom(step);
      endWaitsOf(writer);
    });
  }

  void remove(TableWrites writer) {
    run(() -> {
      writers.remove(writer);
      writer.free();
      endWaitsOf(writer);
    });
  }

  void addWaits(List<LockWait> found) {
    for (Wait wait : waits) {
      if (!wait.over) {
        found.add(wait.parties);
      }
    }
  }

  void interrupt(long transactionId, SqlException reason) {
    run(() -> {
      for (Wait wait : waits) {
        if (wait.parties.waiter() == transactionId) {
          wait.failure = reason;
          end(wait);
        }
      }
    });
  }

  void releaseBefore(long timestamp) {
    if (forwardings.chargedBytes() > 0) {
      run(() ->
          forwardings.releaseBefore(
              writers.stream().mapToLong(TableWrites::keyedSince).reduce(timestamp, Math::min)));
    }
  }

  void offer(Consumer<Reclaimable> offers) {
    offers.accept(
        new Reclaimable(forwardings.chargedBytes(), () -> run(forwardings::forgetOldest)));
  }

  /** Waiters try again, and so learn that the table is gone. */
  void close() {
    run(() -> {
      forwardings.releaseBefore(Long.MAX_VALUE);
      waits.forEach(TableLocks::end);
    });
  }

  /** In the order of their arrival, which is then that of their next attempts. */
  private void endWaitsOf(TableWrites writer) {
    long id = writer.transaction.id;
    for (Wait wait : waits) {
      if (wait.parties.holder() == id || wait.parties.waiter() == id) {
        end(wait);
      }
    }
  }

  private static void end(Wait wait) {
    wait.over = true;
    wait.ended.signal();
  }

  private void await(LockWait parties, WriteStep step, long deadline) {
    Wait wait = new Wait(parties, latch.newCondition());
    waits.add(wait);
    try {
      while (!wait.over) {
        long left = deadline - System.nanoTime();
        if (left <= 0) {
          throw new SqlException(
              ErrorCode.LOCK_WAIT_TIMEOUT,
              "Lock wait timeout exceeded; try restarting transaction");
        }
        latch.unlock();
        try {
          checkAlive.run();
          step.onWait().run();
        } finally {
          latch.lock();
        }
        if (!wait.over) {
          long _ = wait.ended.awaitNanos(Math.min(left, POLL_NANOS));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    } finally {
      waits.remove(wait);
    }
    SqlException failure = wait.failure;
    if (failure != null) {
      throw new SqlException(failure.code(), failure.getMessage(), failure);
    }
  }
}
