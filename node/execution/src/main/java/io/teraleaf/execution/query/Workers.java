package io.teraleaf.execution.query;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The threads that all of a node's queries share. Work returns to the back of the queue after a
 * short slice, so a long query does not starve a short one. Nothing that runs on them may wait for
 * other work of theirs, or for a reader, except through {@link #withStandIn}.
 */
public final class Workers implements AutoCloseable {
  private static final long SLICE_NANOS = 2_000_000;

  private final int threads;
  private final ThreadPoolExecutor pool;
  private int standIns;

  public Workers(int threads) {
    this.threads = threads;
    pool =
        (ThreadPoolExecutor)
            Executors.newFixedThreadPool(
                threads, Thread.ofPlatform().name("scan-", 0).daemon().factory());
  }

  public int threads() {
    return threads;
  }

  public <T> CompletableFuture<T> submit(Supplier<T> work) {
    try {
      return CompletableFuture.supplyAsync(work, pool);
    } catch (RejectedExecutionException _) {
      throw shuttingDown();
    }
  }

  /**
   * Gives each number below {@code tasks} to one of the workers, of which each is used by one
   * thread at a time. Returns or fails only when no worker is running.
   */
  public void share(int tasks, List<? extends IntConsumer> workers) {
    AtomicInteger next = new AtomicInteger();
    List<Share> shares = workers.stream().map(worker -> new Share(tasks, next, worker)).toList();
    shares.forEach(Share::schedule);
    await(
        CompletableFuture.allOf(
            shares.stream().map(share -> share.done).toArray(CompletableFuture[]::new)));
  }

  /** As {@link #share}, for work that any thread can do. One task stays on the caller's. */
  public void forEach(int tasks, IntConsumer work) {
    if (tasks == 1) {
      work.accept(0);
    } else {
      share(tasks, Collections.nCopies(Math.min(tasks, threads), work));
    }
  }

  /** Has one more thread serve the queue during a long wait, so that no other query is held up. */
  public void withStandIn(Runnable wait) {
    synchronized (this) {
      pool.setMaximumPoolSize(threads + ++standIns);
      pool.setCorePoolSize(threads + standIns);
    }
    try {
      wait.run();
    } finally {
      synchronized (this) {
        pool.setCorePoolSize(threads + --standIns);
        pool.setMaximumPoolSize(threads + standIns);
      }
    }
  }

  /** Waits even when interrupted, since the work reads files that the caller will then close. */
  public static <T extends @Nullable Object> T await(CompletableFuture<T> result) {
    try {
      return result.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private static SqlException shuttingDown() {
    return new SqlException(ErrorCode.SHUTTING_DOWN, "Server shutdown in progress");
  }

  @Override
  public void close() {
    pool.shutdown();
  }

  private final class Share implements Runnable {
    private final int tasks;
    private final AtomicInteger next;
    private final IntConsumer worker;
    private final CompletableFuture<Boolean> done = new CompletableFuture<>();

    Share(int tasks, AtomicInteger next, IntConsumer worker) {
      this.tasks = tasks;
      this.next = next;
      this.worker = worker;
    }

    void schedule() {
      try {
        pool.execute(this);
      } catch (RejectedExecutionException _) {
        fail(shuttingDown());
      }
    }

    @Override
    public void run() {
      long deadline = System.nanoTime() + SLICE_NANOS;
      try {
        for (int task; (task = next.getAndIncrement()) < tasks; ) {
          worker.accept(task);
          if (System.nanoTime() > deadline && next.get() < tasks) {
            schedule();
            return;
          }
        }
        done.complete(true);
      } catch (RuntimeException | Error e) {
        fail(e);
      }
    }

    private void fail(Throwable failure) {
      next.set(tasks);
      done.completeExceptionally(failure);
    }
  }
}
