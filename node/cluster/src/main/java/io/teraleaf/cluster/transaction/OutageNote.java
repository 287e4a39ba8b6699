package io.teraleaf.cluster.transaction;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What made a transaction's last statement or its commit fail. Any thread may use it. */
final class OutageNote {
  private final AtomicReference<@Nullable Outage> first = new AtomicReference<>();
  private volatile boolean lasts;

  /** Null unless another try may get past it. */
  @Nullable Outage passing() {
    return lasts ? null : first.get();
  }

  /** The first is kept, since the others follow from it. */
  void note(Outage cause) {
    first.compareAndSet(null, cause);
  }

  /** For an outage that the statement has waited for in vain. */
  void noteLasting() {
    lasts = true;
  }

  void clear() {
    first.set(null);
    lasts = false;
  }
}
