package io.teraleaf.execution.query;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets one reader pull what several threads push, in no order. The pushing runs only a few batches
 * ahead; a scan thread that the reader keeps waiting is replaced for that time.
 */
public final class Pump implements BatchStream {
  private static final long MAX_QUEUED_BYTES = 2 << 20;
  private static final long BATCH_BYTES = 1024;
  private static final long SHORT_WAIT_NANOS = 2_000_000;

  private final Workers workers;
  private final MemoryBudget memory;
  private final long maxQueuedBytes;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private final Deque<Batch> queue = new ArrayDeque<>();
  private final CompletableFuture<Boolean> done = new CompletableFuture<>();
  private boolean stopped;

  private Pump(QueryContext context) {
    workers = context.workers();
    memory = context.memoryFor("rows on their way");
    maxQueuedBytes = Math.min(MAX_QUEUED_BYTES, memory.effectiveLimitBytes() / 16);
  }

  /** Runs {@code push} on a thread of its own, with a sink that any thread may use. */
  public static Pump start(QueryContext context, Consumer<Consumer<Batch>> push) {
    Pump pump = new Pump(context);
    context.onCancel(pump::stop);
    Thread.ofPlatform().name("pump").daemon().start(() -> pump.run(push));
    return pump;
  }

  private void run(Consumer<Consumer<Batch>> push) {
    try {
      push.accept(this::put);
      done.complete(true);
    } catch (RuntimeException | Error e) {
      done.completeExceptionally(e);
    }
    change(() -> {});
  }

  private void change(Runnable step) {
    lock.lock();
    try {
      step.run();
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  private void put(Batch batch) {
    change(() -> {
      awaitRoom();
      if (stopped) {
        throw SqlException.interrupted();
      }
      memory.reserve(sizeOf(batch));
      queue.add(batch);
    });
  }

  private void awaitRoom() {
    try {
      for (long left = SHORT_WAIT_NANOS; left > 0 && isFull(); ) {
        left = changed.awaitNanos(left);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    }
    if (isFull()) {
      workers.withStandIn(() -> {
        while (isFull()) {
          changed.awaitUninterruptibly();
        }
      });
    }
  }

  private boolean isFull() {
    return !stopped && memory.usedBytes() >= maxQueuedBytes;
  }

  private static long sizeOf(Batch batch) {
    return BATCH_BYTES + batch.sizeBytes();
  }

  @Override
  public @Nullable Batch next() {
    lock.lock();
    try {
      while (queue.isEmpty() && !done.isDone()) {
        changed.awaitUninterruptibly();
      }
      Batch batch = queue.poll();
      if (batch == null) {
        Workers.await(done);
        return null;
      }
      memory.release(sizeOf(batch));
      changed.signalAll();
      return batch;
    } finally {
      lock.unlock();
    }
  }

  private void stop() {
    change(() -> stopped = true);
  }

  /** Returns only when nothing pushes any more. */
  @Override
  public void close() {
    stop();
    done.handle((_, _) -> true).join();
    memory.close();
  }
}
