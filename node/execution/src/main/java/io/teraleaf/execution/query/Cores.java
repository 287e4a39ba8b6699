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
 * The cores that all of a node's queries share. Work runs for a slice at a time, in the order of a
 * {@link RunQueue}, on as many threads at once as the {@link CpuShare} says. Work that has to make
 * way in the middle of a morsel keeps its thread, which then sleeps.
 */
public final class Cores implements AutoCloseable {
  private static final long SLICE_NANOS = 2_000_000;

  /** A thread that is woken may otherwise wait for the system's tick, of up to 10 ms. */
  private static final long YIELD_NANOS = 200_000;

  /** A statement that takes less of each core is never overtaken by a newer one for being long. */
  private static final long SHORT_NANOS = 5_000_000;

  private static final int MAX_PAUSED_FOR_EACH_CORE = 128;
  private static final Duration SPARE_THREAD_LIFE = Duration.ofMinutes(1);

  private final int count;
  private final ThreadPoolExecutor threads;
  private final RunQueue<Work> queue;
  private final CpuShare share;
  private int running;
  private int paused;
  private volatile boolean contended;
  private boolean closed;

  private sealed interface Work {}

  private record Fresh(Runnable task) implements Work {}

  private record Paused(ScanningThread thread) implements Work {}

  public Cores(int count) {
    this.count = count;
    queue = new RunQueue<>(SHORT_NANOS * count);
    share = new CpuShare(count);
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

  int count() {
    return count;
  }

  /** How many threads may run at present: one for each core, unless others crowd them out. */
  private int width() {
    return share.threads();
  }

  /**
   * The threads that a new scan can fill. Beside other work, more than its cores only add state.
   */
  synchronized int widthForOneScan() {
    return running == 0 ? width() : count;
  }

  /** Tasks must not throw. */
  synchronized void execute(RunQueue.Account account, Runnable task) {
    if (closed) {
      throw new SqlException(ErrorCode.SHUTTING_DOWN, "Server shutdown in progress");
    }
    RunQueue.Turn<Work> turn = queue.add(account, new Fresh(task));
    contended = true;
    fill();
    if (running == 0) {
      take(turn);
      throw new SqlException(ErrorCode.MEMORY_LIMIT, "The system has no thread left for a query");
    }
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

  /** Starts or resumes waiting work while there is room. */
  private void fill() {
    while (running < width() && !queue.isEmpty() && tryStart(queue.peek())) {
      running++;
    }
  }

  /** False if the system has no thread to spare. The work then waits for one that runs. */
  private boolean tryStart(RunQueue.Turn<Work> turn) {
    switch (turn.work) {
      case Fresh _ -> {
        try {
          threads.execute(() -> ((ScanningThread) Thread.currentThread()).serve(turn));
        } catch (OutOfMemoryError _) {
          return false;
        }
      }
      case Paused(ScanningThread thread) -> {
        paused--;
        thread.granted = turn;
        LockSupport.unpark(thread);
      }
    }
    take(turn);
    return true;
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
    /** Null while the thread is paused or idle. */
    private volatile RunQueue.@Nullable Turn<Work> granted;

    private long sinceNanos;
    private long sinceCpuNanos;
    private long yieldedNanos;

    ScanningThread(Runnable life, String name) {
      super(life, name);
      setDaemon(true);
    }

    void serve(RunQueue.Turn<Work> first) {
      startClocks();
      for (RunQueue.Turn<Work> turn = first; turn != null; turn = next()) {
        granted = turn;
        ((Fresh) turn.work).task.run();
      }
    }

    private void startClocks() {
      sinceCpuNanos = CpuShare.cpuNanosOfThisThread();
      sinceNanos = System.nanoTime();
    }

    /** Books the time since the last call to the running work, and gives its account. */
    private RunQueue.Account charge() {
      RunQueue.Turn<Work> turn = requireNonNull(granted);
      long wallBefore = sinceNanos;
      long cpuBefore = sinceCpuNanos;
      startClocks();
      synchronized (Cores.this) {
        queue.charge(turn, sinceCpuNanos - cpuBefore);
        share.add(sinceNanos - wallBefore, sinceCpuNanos - cpuBefore);
      }
      return turn.account;
    }

    /** The work that this thread does next, if any. */
    private RunQueue.@Nullable Turn<Work> next() {
      charge();
      synchronized (Cores.this) {
        granted = null;
        running--;
        while (running < width() && !queue.isEmpty()) {
          RunQueue.Turn<Work> turn = queue.peek();
          running++;
          if (turn.work instanceof Fresh) {
            take(turn);
            fill();
            return turn;
          }
          tryStart(turn);
        }
        return null;
      }
    }

    @SuppressWarnings("ThreadPriorityCheck") // Only latency depends on the yield.
    void giveWay() {
      if (share.yields() && System.nanoTime() - yieldedNanos > YIELD_NANOS) {
        Thread.yield();
        yieldedNanos = System.nanoTime();
      }
      if ((contended || share.yields())
          && System.nanoTime() - sinceNanos > SLICE_NANOS
          && endSlice(charge())) {
        while (granted == null) {
          LockSupport.park(this);
        }
        startClocks();
      }
    }

    /** Tells whether this thread has given up its core. */
    private boolean endSlice(RunQueue.Account account) {
      synchronized (Cores.this) {
        fill();
        if (queue.isEmpty() || paused >= MAX_PAUSED_FOR_EACH_CORE * count) {
          return false;
        }
        RunQueue.Turn<Work> own = queue.add(account, new Paused(this));
        RunQueue.Turn<Work> due = queue.peek();
        if (running > width()) {
          running--;
        } else if (due.account.equals(account) || !tryStart(due)) {
          take(own);
          granted = own;
          return false;
        }
        paused++;
        granted = null;
        return true;
      }
    }

    void leaveCoreFor(Runnable wait) {
      charge();
      synchronized (Cores.this) {
        running--;
        fill();
      }
      try {
        wait.run();
      } finally {
        // It may hold a lock that others need, so it cannot wait for a core.
        synchronized (Cores.this) {
          running++;
        }
        startClocks();
      }
    }
  }
}
