package io.teraleaf.execution.query;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.time.Duration;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The cores that all of a node's queries share. Work has one for a slice at a time, in the order of
 * a {@link RunQueue}. Work that is in the middle of a morsel when it has to make way keeps its
 * thread, so there may be more threads than cores; only one for each core runs.
 */
public final class Cores implements AutoCloseable {
  private static final long SLICE_NANOS = 2_000_000;
  private static final int MAX_PAUSED_FOR_EACH_CORE = 128;
  private static final Duration SPARE_THREAD_LIFE = Duration.ofMinutes(1);

  private final int count;
  private final ThreadPoolExecutor threads;
  private final RunQueue<Work> queue;

  /** Negative for a moment when work has come back from a long wait. */
  private int free;

  private int paused;
  private volatile boolean contended;
  private boolean closed;

  private sealed interface Work {}

  private record Fresh(Runnable task) implements Work {}

  private record Paused(ScanningThread thread) implements Work {}

  public Cores(int count) {
    this.count = count;
    free = count;
    queue = new RunQueue<>(SLICE_NANOS * count);
    AtomicInteger numbers = new AtomicInteger();
    threads =
        new ThreadPoolExecutor(
            count,
            Integer.MAX_VALUE,
            SPARE_THREAD_LIFE.toNanos(),
            TimeUnit.NANOSECONDS,
            new SynchronousQueue<>(),
            life -> new ScanningThread(life, "scan-" + numbers.getAndIncrement()));
  }

  public int count() {
    return count;
  }

  /** Tasks must not throw. */
  synchronized void execute(RunQueue.Account account, Runnable task) {
    if (closed) {
      throw new SqlException(ErrorCode.SHUTTING_DOWN, "Server shutdown in progress");
    }
    RunQueue.Turn<Work> turn = queue.add(account, new Fresh(task));
    if (free > 0) {
      try {
        start(turn);
      } catch (OutOfMemoryError e) {
        queue.remove(turn);
        throw e;
      }
      free--;
    }
    contended = !queue.isEmpty();
  }

  synchronized void hurry(RunQueue.Account account) {
    queue.hurry(account);
  }

  /**
   * Lets other work have this thread's core for a while, if it is time for that. The caller must
   * hold no lock. It does nothing on a thread that is not one of these.
   */
  public static void giveWay() {
    if (Thread.currentThread() instanceof ScanningThread thread) {
      thread.giveWay();
    }
  }

  /** Runs a long wait, during which other work has this thread's core. */
  static void without(Runnable wait) {
    if (Thread.currentThread() instanceof ScanningThread thread) {
      thread.leaveCoreFor(wait);
    } else {
      wait.run();
    }
  }

  /** Gives a core to waiting work. If no thread can be started, nothing has changed. */
  private void start(RunQueue.Turn<Work> turn) {
    switch (turn.work) {
      case Fresh _ -> threads.execute(() -> ((ScanningThread) Thread.currentThread()).serve(turn));
      case Paused(ScanningThread thread) -> {
        paused--;
        thread.granted = turn;
        LockSupport.unpark(thread);
      }
    }
    take(turn);
  }

  private void take(RunQueue.Turn<Work> turn) {
    queue.remove(turn);
    contended = !queue.isEmpty();
  }

  /** Work that has been accepted still runs. */
  @Override
  public synchronized void close() {
    closed = true;
    threads.setKeepAliveTime(1, TimeUnit.MILLISECONDS);
    threads.allowCoreThreadTimeOut(true);
  }

  private final class ScanningThread extends Thread {
    private volatile RunQueue.@Nullable Turn<Work> granted;
    private long sinceNanos;

    ScanningThread(Runnable life, String name) {
      super(life, name);
      setDaemon(true);
    }

    void serve(RunQueue.Turn<Work> first) {
      for (RunQueue.Turn<Work> turn = first; turn != null; turn = next()) {
        granted = turn;
        sinceNanos = System.nanoTime();
        ((Fresh) turn.work).task.run();
      }
    }

    /** Null if the core is left free, or has gone to another thread. */
    private RunQueue.@Nullable Turn<Work> next() {
      synchronized (Cores.this) {
        charge();
        granted = null;
        if (free < 0 || queue.isEmpty()) {
          free++;
          return null;
        }
        RunQueue.Turn<Work> turn = queue.peek();
        if (turn.work instanceof Paused) {
          Cores.this.start(turn);
          return null;
        }
        take(turn);
        return turn;
      }
    }

    private RunQueue.Account charge() {
      RunQueue.Turn<Work> turn = requireNonNull(granted);
      long now = System.nanoTime();
      queue.charge(turn, now - sinceNanos);
      sinceNanos = now;
      return turn.account;
    }

    void giveWay() {
      if (!contended || System.nanoTime() - sinceNanos < SLICE_NANOS) {
        return;
      }
      synchronized (Cores.this) {
        RunQueue.Account account = charge();
        if (queue.isEmpty() || paused >= MAX_PAUSED_FOR_EACH_CORE * count) {
          return;
        }
        RunQueue.Turn<Work> own = queue.add(account, new Paused(this));
        if (!passCoreOn(account)) {
          take(own);
          granted = own;
          return;
        }
        paused++;
        granted = null;
      }
      while (granted == null) {
        LockSupport.park(this);
      }
      sinceNanos = System.nanoTime();
    }

    private boolean passCoreOn(RunQueue.Account own) {
      if (free < 0) {
        free++;
        return true;
      }
      RunQueue.Turn<Work> due = queue.peek();
      if (due.account.equals(own)) {
        return false;
      }
      try {
        Cores.this.start(due);
        return true;
      } catch (OutOfMemoryError _) {
        // The system has no thread to spare, so that work waits for this to end.
        return false;
      }
    }

    void leaveCoreFor(Runnable wait) {
      synchronized (Cores.this) {
        charge();
        if (free < 0 || queue.isEmpty()) {
          free++;
        } else {
          Cores.this.start(queue.peek());
        }
      }
      try {
        wait.run();
      } finally {
        // It may hold a lock that others need, so it cannot wait for a core.
        synchronized (Cores.this) {
          free--;
        }
        sinceNanos = System.nanoTime();
      }
    }
  }
}
