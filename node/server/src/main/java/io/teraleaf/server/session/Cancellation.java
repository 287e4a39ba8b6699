package io.teraleaf.server.session;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.execution.query.QueryContext;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries a KILL or the loss of a client, which any thread may report, to the right statement. */
final class Cancellation {
  private static final ScheduledThreadPoolExecutor TIMER = newTimer();

  private final List<Runnable> stops = new ArrayList<>();

  private boolean lost;
  private @Nullable CompletableFuture<Void> stopping;
  private volatile boolean cancelled;

  /** Stands for the statement whose time is running. */
  private @Nullable Object timed;

  /** Whether only its time limit has stopped the statement. */
  private boolean timedOut;

  private static ScheduledThreadPoolExecutor newTimer() {
    var timer =
        new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().name("time-limits").daemon().factory());
    timer.setRemoveOnCancelPolicy(true);
    return timer;
  }

  synchronized void beginCommand() {
    cancelled = lost;
  }

  /** Stops the running statement and those sent with it, but no later command. Does not block. */
  synchronized void cancelCommand() {
    timedOut = false;
    if (cancelled) {
      return;
    }
    cancelled = true;
    List<Runnable> current = List.copyOf(stops);
    // Telling the leaves may block, which the caller must not. A virtual thread would not do, since
    // the work to be stopped may hold every carrier.
    stopping =
        CompletableFuture.allOf(
            current.stream()
                .map(stop ->
                    CompletableFuture.runAsync(
                        stop, Thread.ofPlatform().name("cancel").daemon()::start))
                .toArray(CompletableFuture<?>[]::new));
  }

  /** Stops the running statement and all later ones. */
  synchronized void cancelSession() {
    lost = true;
    cancelCommand();
  }

  /** Does work that is stopped as by KILL QUERY, but with error 3024, when its time is up. */
  void within(long millis, Runnable work) {
    Object statement = new Object();
    synchronized (this) {
      timed = statement;
    }
    Future<?> alarm = TIMER.schedule(() -> timeOut(statement), millis, TimeUnit.MILLISECONDS);
    try {
      work.run();
    } catch (SqlException failure) {
      throw endTiming() && failure.code() == ErrorCode.INTERRUPTED
          ? new SqlException(
              ErrorCode.QUERY_TIMEOUT,
              "Query execution was interrupted, maximum statement execution time exceeded",
              failure)
          : failure;
    } finally {
      alarm.cancel(false);
      endTiming();
    }
  }

  private synchronized void timeOut(Object statement) {
    if (statement.equals(timed) && !cancelled) {
      cancelCommand();
      timedOut = true;
    }
  }

  /** Tells whether the time had run out, which must not stop the next statement. */
  private synchronized boolean endTiming() {
    boolean expired = timedOut;
    timed = null;
    timedOut = false;
    cancelled &= !expired;
    return expired;
  }

  <T> T during(QueryContext context, Supplier<T> work) {
    return during(context::cancel, work);
  }

  /**
   * Does work that {@code stop} can end from another thread. Calls may nest. Once this returns,
   * {@code stop} is not running and never will, so it cannot reach a later statement.
   */
  <T> T during(Runnable stop, Supplier<T> work) {
    synchronized (this) {
      check();
      stops.add(stop);
    }
    try {
      return work.get();
    } finally {
      CompletableFuture<Void> pending;
      synchronized (this) {
        stops.removeLast();
        pending = cancelled ? stopping : null;
      }
      if (pending != null) {
        // A leaf that could not be told has lost the statement anyway.
        pending.exceptionally(_ -> null).join();
      }
    }
  }

  boolean isCancelled() {
    return cancelled;
  }

  void check() {
    if (cancelled) {
      throw SqlException.interrupted();
    }
  }
}
