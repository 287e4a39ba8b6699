package io.teraleaf.execution.query;

import io.teraleaf.core.memory.MemoryBudget;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One statement's use of the node's {@link Cores}. Nothing that runs on them may wait for other
 * work of theirs, or for a reader, except through {@link #withStandIn}.
 */
public final class Workers {
  /** What a thread's own tables and buffers, which cannot spill, need of the budget. */
  private static final long BYTES_PER_THREAD = 1 << 20;

  /** What the budget must have for each worker, before a scan gets more than its cores. */
  private static final long AMPLE_BYTES = 128 << 20;

  private final Cores cores;
  private final int threads;
  private final RunQueue.Account account = new RunQueue.Account();

  Workers(Cores cores, long memoryLimitBytes) {
    this.cores = cores;
    threads = Math.clamp(memoryLimitBytes / BYTES_PER_THREAD, 1, cores.count());
  }

  public int threads() {
    return threads;
  }

  /**
   * How many workers a scan should have now. More than {@link #threads} win back time that other
   * threads are taking, if the budget has room for their state.
   */
  public int scanners(MemoryBudget memory) {
    return Math.clamp(
        memory.effectiveLimitBytes() / AMPLE_BYTES, threads(), cores.widthForOneScan());
  }

  public <T> CompletableFuture<T> submit(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> cores.execute(account, task));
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
      share(tasks, Collections.nCopies(Math.min(tasks, threads()), work));
    }
  }

  /** Lets other work have this thread's core during a long wait, so that no query is held up. */
  public void withStandIn(Runnable wait) {
    Cores.without(wait);
  }

  /** For a cancelled statement, which frees its memory only when all of its work has had a turn. */
  void hurry() {
    cores.hurry(account);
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
        cores.execute(account, this);
      } catch (RuntimeException | Error e) {
        fail(e);
      }
    }

    @Override
    public void run() {
      try {
        for (int task; (task = next.getAndIncrement()) < tasks; ) {
          worker.accept(task);
          if (next.get() < tasks) {
            Cores.giveWay();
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
