package io.teraleaf.server.session;

import java.time.Duration;

/** Limits how long one statement is tried again. The time runs from its first failure. */
final class RetryLimit {
  /** Allowed whatever they take, so that a statement longer than the limit has its chance. */
  private static final int FREE_RETRIES = 3;

  private final Duration limit;
  private final long startNanos = System.nanoTime();
  private int count;

  RetryLimit(Duration limit) {
    this.limit = limit;
  }

  boolean allowAnother() {
    return ++count <= FREE_RETRIES || System.nanoTime() - startNanos < limit.toNanos();
  }
}
