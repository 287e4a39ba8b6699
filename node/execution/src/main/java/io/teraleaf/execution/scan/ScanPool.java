package io.teraleaf.execution.scan;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The threads that all of a node's scans share. Work returns to the back of the queue after a short
 * slice, so a long scan does not starve a short one. A query queues at most two tasks a thread.
 */
public final class ScanPool implements AutoCloseable {
  private static final long SLICE_NANOS = 2_000_000;

  private final int threads;
  private final ExecutorService pool;
  private final ScanCounts counts = new ScanCounts();
  private final DeletedCodes deletedCodes = new DeletedCodes();

  public ScanPool(int threads) {
    this.threads = threads;
    pool =
        Executors.newFixedThreadPool(
            threads, Thread.ofPlatform().name("scan-", 0).daemon().factory());
  }

  public int threads() {
    return threads;
  }

  public ScanCounts counts() {
    return counts;
  }

  DeletedCodes deletedCodes() {
    return deletedCodes;
  }

  /** Runs one morsel's work on a thread of the pool. */
  public <T> CompletableFuture<T> submit(Morsel morsel, Function<Morsel, T> work) {
    return CompletableFuture.supplyAsync(() -> read(morsel, work), pool);
  }

  /**
   * Gives each morsel to one of the workers, of which each is used by one thread at a time. Returns
   * or fails only when no worker is running.
   */
  public void consume(List<Morsel> morsels, List<? extends Consumer<Morsel>> workers) {
    AtomicInteger next = new AtomicInteger();
    List<Share> shares = workers.stream().map(worker -> new Share(morsels, next, worker)).toList();
    shares.forEach(Share::schedule);
    await(
        CompletableFuture.allOf(
            shares.stream().map(share -> share.done).toArray(CompletableFuture[]::new)));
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

  /** The JVM reports a mapped file that was cut short, or a bad disk block, as an InternalError. */
  public static <T extends @Nullable Object> T read(Morsel morsel, Function<Morsel, T> work) {
    try {
      return work.apply(morsel);
    } catch (InternalError e) {
      if (morsel instanceof Morsel.InSegment stored) {
        throw SqlException.corruptFile(stored.segment().path(), "it can no longer be read");
      }
      throw e;
    }
  }

  /** As {@link #read}, for work without a result. */
  public static void give(Morsel morsel, Consumer<Morsel> worker) {
    read(
        morsel,
        given -> {
          worker.accept(given);
          return given;
        });
  }

  @Override
  public void close() {
    pool.shutdown();
  }

  private final class Share implements Runnable {
    private final List<Morsel> morsels;
    private final AtomicInteger next;
    private final Consumer<Morsel> worker;
    private final CompletableFuture<Boolean> done = new CompletableFuture<>();

    Share(List<Morsel> morsels, AtomicInteger next, Consumer<Morsel> worker) {
      this.morsels = morsels;
      this.next = next;
      this.worker = worker;
    }

    void schedule() {
      try {
        pool.execute(this);
      } catch (RejectedExecutionException _) {
        fail(new SqlException(ErrorCode.SHUTTING_DOWN, "Server shutdown in progress"));
      }
    }

    @Override
    public void run() {
      long deadline = System.nanoTime() + SLICE_NANOS;
      try {
        for (int index; (index = next.getAndIncrement()) < morsels.size(); ) {
          give(morsels.get(index), worker);
          if (System.nanoTime() > deadline && next.get() < morsels.size()) {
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
      next.set(morsels.size());
      done.completeExceptionally(failure);
    }
  }
}
