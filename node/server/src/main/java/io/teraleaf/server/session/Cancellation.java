package io.teraleaf.server.session;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.execution.query.QueryContext;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries the loss of a client, which any thread may report, to the query that it started. */
final class Cancellation {
  private volatile boolean cancelled;
  private volatile @Nullable QueryContext running;

  void cancel() {
    cancelled = true;
    QueryContext context = running;
    if (context != null) {
      // Telling the leaves may block, which the caller must not.
      Thread.startVirtualThread(context::cancel);
    }
  }

  <T> T during(QueryContext context, Supplier<T> work) {
    running = context;
    try {
      check();
      return work.get();
    } finally {
      running = null;
    }
  }

  void check() {
    if (cancelled) {
      throw SqlException.interrupted();
    }
  }
}
