package io.teraleaf.server.session;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.execution.query.QueryContext;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries a KILL or the loss of a client, which any thread may report, to the right statement. */
final class Cancellation {
  private final List<Runnable> stops = new ArrayList<>();

  private boolean lost;
  private @Nullable CompletableFuture<Void> stopping;
  private volatile boolean cancelled;

  synchronized void beginCommand() {
    cancelled = lost;
  }

  /** Stops the running statement and those sent with it, but no later command. Does not block. */
  synchronized void cancelCommand() {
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
