package io.teraleaf.storage;

import io.teraleaf.core.error.SqlException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Work that runs on request. Requests are joined, and after a failure it waits ever longer. */
final class BackgroundTask {
  private static final System.Logger LOGGER = System.getLogger(BackgroundTask.class.getName());
  private static final long FIRST_RETRY_MILLIS = 200;
  private static final long MAX_RETRY_MILLIS = 60_000;

  private final String name;
  private final ScheduledExecutorService thread;
  private final BooleanSupplier step;
  private final Runnable onFailure;
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private volatile long notBeforeNanos = System.nanoTime();
  private long retryMillis;

  /**
   * @param step does some of the work and says whether more is left; other tasks run in between
   */
  BackgroundTask(
      String name, ScheduledExecutorService thread, BooleanSupplier step, Runnable onFailure) {
    this.name = name;
    this.thread = thread;
    this.step = step;
    this.onFailure = onFailure;
  }

  void request() {
    requestAfter(Duration.ZERO);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A run handles its own failures.
  void requestAfter(Duration delay) {
    if (!scheduled.get() && scheduled.compareAndSet(false, true)) {
      thread.schedule(this::run, delay.toNanos(), TimeUnit.NANOSECONDS);
    }
  }

  private void run() {
    scheduled.set(false);
    long early = notBeforeNanos - System.nanoTime();
    if (early > 0) {
      requestAfter(Duration.ofNanos(early));
      return;
    }
    try {
      if (step.getAsBoolean()) {
        request();
      }
      retryMillis = 0;
    } catch (RuntimeException | Error e) {
      retryMillis = Math.clamp(2 * retryMillis, FIRST_RETRY_MILLIS, MAX_RETRY_MILLIS);
      notBeforeNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(retryMillis);
      onFailure.run();
      if (e instanceof SqlException) {
        LOGGER.log(Level.WARNING, "{0} failed: {1}", name, e.getMessage());
      } else {
        LOGGER.log(Level.ERROR, name + " failed", e);
      }
      request();
    }
  }
}
