package io.teraleaf.storage;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Run between the steps of long work, it pauses so that the work takes only a share of the time.
 */
final class Pace implements Runnable {
  private static final long MIN_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
  private static final long MAX_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final double share;
  private final Runnable checkAlive;
  private long workingSince = System.nanoTime();
  private long owedNanos;

  /** {@code checkAlive} throws to give up, also during a pause. */
  Pace(double share, Runnable checkAlive) {
    this.share = share;
    this.checkAlive = checkAlive;
  }

  @Override
  public void run() {
    long now = System.nanoTime();
    owedNanos += (long) ((now - workingSince) * (1 / share - 1));
    checkAlive.run();
    while (owedNanos >= MIN_PAUSE_NANOS) {
      LockSupport.parkNanos(Math.min(owedNanos, MAX_PAUSE_NANOS));
      long before = now;
      now = System.nanoTime();
      owedNanos -= now - before;
      checkAlive.run();
    }
    workingSince = now;
  }
}
