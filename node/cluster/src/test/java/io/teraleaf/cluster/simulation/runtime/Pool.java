package io.teraleaf.cluster.simulation.runtime;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** A pool in simulated time. Each task gets a thread, and so many of them run at once. */
@SuppressWarnings("UndefinedEquals") // Its futures are told apart by identity.
public final class Pool extends ScheduledThreadPoolExecutor {
  private final Semaphore turns;
  private final CountDownLatch stopped = new CountDownLatch(1);
  private final Set<CompletableFuture<Boolean>> unfinished = new LinkedHashSet<>();

  public Pool(int threads, ThreadFactory factory, RejectedExecutionHandler rejected) {
    super(threads, factory, rejected);
    turns = new Semaphore(threads, true);
  }

  @Override
  public void execute(Runnable task) {
    var _ = schedule(task, 0, TimeUnit.NANOSECONDS);
  }

  /** Gives null, as the product neither awaits nor cancels what it schedules. */
  @Override
  public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
    if (isShutdown()) {
      getRejectedExecutionHandler().rejectedExecution(task, this);
      return null;
    }
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    unfinished.add(done);
    Runnable work =
        () -> {
          runInTurn(task, unit.toNanos(delay));
          unfinished.remove(done);
          done.complete(true);
        };
    getThreadFactory().newThread(work).start();
    return null;
  }

  private void runInTurn(Runnable task, long delayNanos) {
    try {
      if (delayNanos > 0 && Waits.await(stopped, delayNanos, TimeUnit.NANOSECONDS)) {
        return;
      }
      turns.acquire();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    if (stopped.getCount() > 0) {
      task.run();
    }
    turns.release();
  }

  @Override
  public List<Runnable> shutdownNow() {
    stopped.countDown();
    return super.shutdownNow();
  }

  @Override
  public void close() {
    shutdown();
    List.copyOf(unfinished).forEach(CompletableFuture::join);
  }
}
