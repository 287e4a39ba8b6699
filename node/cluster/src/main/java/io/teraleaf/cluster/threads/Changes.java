package io.teraleaf.cluster.threads;

import io.teraleaf.core.error.SqlException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/** Lets threads wait for conditions that only come true when {@link #announce} is then called. */
public final class Changes {
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition announced = lock.newCondition();
  private final AtomicLong count = new AtomicLong();

  public void announce() {
    lock.lock();
    try {
      count.incrementAndGet();
      announced.signalAll();
    } finally {
      lock.unlock();
    }
  }

  /** Tells whether the condition came true in time. It is tested without a lock. */
  public boolean await(Duration limit, BooleanSupplier condition) {
    long deadline = System.nanoTime() + limit.toNanos();
    for (long seen = count.get(); !condition.getAsBoolean(); seen = count.get()) {
      long nanos = deadline - System.nanoTime();
      if (nanos <= 0) {
        return false;
      }
      awaitAfter(seen, nanos);
    }
    return true;
  }

  private void awaitAfter(long seen, long nanos) {
    lock.lock();
    try {
      long left = nanos;
      while (count.get() == seen && left > 0) {
        left = announced.awaitNanos(left);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    } finally {
      lock.unlock();
    }
  }
}
