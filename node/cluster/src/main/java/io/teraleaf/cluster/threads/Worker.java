package io.teraleaf.cluster.threads;

import io.teraleaf.core.error.SqlException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A background thread that repeats a step, with pauses that can be cut short. */
public final class Worker implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Worker.class.getName());

  private final String name;
  private final Duration pause;
  private final Semaphore wakeups = new Semaphore(0);
  private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
  private volatile boolean started;
  private volatile boolean closed;

  public Worker(String name, Duration pause) {
    this.name = name;
    this.pause = pause;
  }

  /** Repeats the step until it gives false or the worker is closed. */
  public void start(BooleanSupplier step) {
    started = true;
    Thread.ofVirtual().name(name).start(() -> repeat(step));
  }

  private void repeat(BooleanSupplier step) {
    try {
      while (!closed && attempt(step)) {
        if (wakeups.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS)) {
          wakeups.drainPermits();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      stopped.complete(true);
    }
  }

  private boolean attempt(BooleanSupplier step) {
    try {
      return step.getAsBoolean();
    } catch (SqlException e) {
      // Whatever is down or damaged is reported to the statements that need it.
      LOG.log(System.Logger.Level.DEBUG, name + " will try again", e);
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.log(System.Logger.Level.ERROR, name + " failed and will try again", e);
    }
    return true;
  }

  public void wake() {
    wakeups.release();
  }

  /** Waits for the current step to end. */
  @Override
  public void close() {
    closed = true;
    wake();
    if (started) {
      stopped.join();
    }
  }
}
