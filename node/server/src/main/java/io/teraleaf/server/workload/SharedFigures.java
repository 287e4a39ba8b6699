package io.teraleaf.server.workload;

import io.teraleaf.sql.statement.Digest;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The figures of one shape while many threads add to them. A thread takes a stripe with one atomic
 * instruction. If that is taken it does not wait, but goes to the next, and the stripes double.
 */
final class SharedFigures {
  private static final int MAX_STRIPES = 16;

  private static final class Stripe {
    final AtomicBoolean taken = new AtomicBoolean();
    final Figures figures = new Figures();
    long lastEndNanos;

    Stripe(long lastEndNanos) {
      this.lastEndNanos = lastEndNanos;
    }
  }

  private final long firstEndNanos;
  private final long firstSeenMicros;
  private volatile Stripe[] stripes;
  private volatile boolean closed;

  SharedFigures(long firstEndNanos, long firstSeenMicros) {
    this.firstEndNanos = firstEndNanos;
    this.firstSeenMicros = firstSeenMicros;
    stripes = new Stripe[] {new Stripe(firstEndNanos)};
  }

  /** False if these figures are closed, and the run was not counted. */
  boolean add(long nanos, long endNanos, boolean failed, long returned, long affected) {
    for (int probe = (int) Thread.currentThread().threadId(); ; probe++) {
      Stripe[] all = stripes;
      Stripe stripe = all[probe & (all.length - 1)];
      if (stripe.taken.compareAndSet(false, true)) {
        stripe.figures.add(nanos, failed, returned, affected);
        stripe.lastEndNanos = endNanos;
        stripe.taken.setRelease(false);
        return true;
      }
      if (closed) {
        return false;
      }
      if (all.length < MAX_STRIPES) {
        widen(all);
      }
    }
  }

  private synchronized void widen(Stripe[] seen) {
    if (!closed && stripes.length == seen.length) {
      Stripe[] wider = new Stripe[2 * seen.length];
      Arrays.setAll(wider, index -> index < seen.length ? seen[index] : new Stripe(firstEndNanos));
      stripes = wider;
    }
  }

  /** Takes every stripe for good, so that no run is added after the last reading. */
  synchronized void close() {
    closed = true;
    for (Stripe stripe : stripes) {
      while (!stripe.taken.compareAndSet(false, true)) {
        Thread.onSpinWait();
      }
    }
  }

  long totalNanos() {
    return Arrays.stream(stripes).mapToLong(stripe -> stripe.figures.totalNanos()).sum();
  }

  long lastEndNanos() {
    return Arrays.stream(stripes).mapToLong(stripe -> stripe.lastEndNanos).max().orElseThrow();
  }

  /**
   * Holds up no writer, and so may have only part of a run that ends meanwhile. Runs do not read
   * the wall clock, so the time of the last is worked out from both clocks as they are now.
   */
  Shape read(Caller caller, Digest digest, long nowNanos, long nowMicros) {
    Figures sum = new Figures();
    Arrays.stream(stripes).forEach(stripe -> sum.add(stripe.figures));
    long lastSeenMicros = nowMicros - (nowNanos - lastEndNanos()) / 1000;
    return new Shape(
        caller, digest, sum, firstSeenMicros, Math.max(firstSeenMicros, lastSeenMicros));
  }
}
