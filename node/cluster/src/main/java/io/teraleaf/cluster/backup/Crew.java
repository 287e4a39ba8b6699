package io.teraleaf.cluster.backup;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.execution.query.QueryContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Runs a backup's or a restore's work on a few threads. */
final class Crew {
  private Crew() {}

  /**
   * Takes the items in order, and no more after a failure, which it throws once all threads have
   * ended. They are platform threads, as the work would keep carriers from the node's heartbeats.
   *
   * @param work gets, besides its item, a check to call between steps, which throws if it is to
   *     stop
   */
  static <T> void forEach(
      List<T> items, int threads, QueryContext context, BiConsumer<T, Runnable> work) {
    AtomicInteger next = new AtomicInteger();
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    Runnable check =
        () -> {
          context.checkCancelled();
          if (failure.get() != null) {
            throw SqlException.interrupted();
          }
        };
    Runnable worker =
        () -> {
          try {
            for (int i = next.getAndIncrement(); i < items.size(); i = next.getAndIncrement()) {
              check.run();
              work.accept(items.get(i), check);
            }
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          }
        };
    List<CompletableFuture<Void>> helpers = new ArrayList<>();
    for (int i = 1; i < Math.min(threads, items.size()); i++) {
      helpers.add(
          CompletableFuture.runAsync(worker, Thread.ofPlatform().name("backup").daemon()::start));
    }
    worker.run();
    helpers.forEach(CompletableFuture::join);
    switch (failure.get()) {
      case null -> {}
      case RuntimeException e -> throw e;
      case OutOfMemoryError e -> throw SqlException.outOfMemory(e);
      case Throwable e -> throw (Error) e;
    }
  }

  static void pause(Duration time, QueryContext context) {
    context.checkCancelled();
    try {
      Thread.sleep(time);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    }
  }
}
