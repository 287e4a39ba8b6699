package io.teraleaf.cluster.index;

import io.teraleaf.execution.query.QueryContext;
import java.time.Duration;

/** What ends the waits of one statement: its cancellation, or its lock wait timeout. */
final class Patience {
  private final QueryContext context;
  private final Duration lockWait;
  private volatile boolean cancelled;

  Patience(QueryContext context, Duration lockWait) {
    this.context = context;
    this.lockWait = lockWait;
    context.onCancel(() -> cancelled = true);
  }

  QueryContext context() {
    return context;
  }

  Duration lockWait() {
    return lockWait;
  }

  boolean isCancelled() {
    return cancelled;
  }
}
