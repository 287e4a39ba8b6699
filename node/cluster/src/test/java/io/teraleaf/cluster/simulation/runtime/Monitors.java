package io.teraleaf.cluster.simulation.runtime;

import java.util.IdentityHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Stands in for {@code synchronized}. The JVM hands a real monitor to a waiting virtual thread
 * through a thread of its own, at a moment that no seed decides.
 */
public final class Monitors {
  private static final class Monitor {
    final ReentrantLock lock = new ReentrantLock();
    final Condition notified = lock.newCondition();

    /** Entries that have not exited, also those that wait. */
    int uses;
  }

  private final IdentityHashMap<Object, Monitor> inUse = new IdentityHashMap<>();

  Monitors() {}

  @SuppressWarnings("LockNotBeforeTry") // Rewritten code pairs it with exit.
  public static void enter(Object object) {
    Monitor monitor = Scheduler.get().monitors.inUse.computeIfAbsent(object, _ -> new Monitor());
    monitor.uses++;
    monitor.lock.lock();
  }

  public static void exit(Object object) {
    Monitor monitor = held(object);
    monitor.lock.unlock();
    if (--monitor.uses == 0) {
      Scheduler.get().monitors.inUse.remove(object);
    }
  }

  @Replaces(Thread.class)
  public static boolean holdsLock(Object object) {
    Monitor monitor = Scheduler.get().monitors.inUse.get(object);
    return monitor != null && monitor.lock.isHeldByCurrentThread();
  }

  @Replaces(Object.class)
  @SuppressWarnings("WaitNotInLoop") // The caller has the loop.
  public static void wait(Object object) throws InterruptedException {
    held(object).notified.await();
  }

  @Replaces(Object.class)
  public static void wait(Object object, long millis) throws InterruptedException {
    timedWait(TimeUnit.MILLISECONDS, object, millis == 0 ? Long.MAX_VALUE : millis);
  }

  @Replaces(TimeUnit.class)
  public static void timedWait(TimeUnit unit, Object object, long time)
      throws InterruptedException {
    Waits.await(held(object).notified, time, unit);
  }

  @Replaces(Object.class)
  public static void notify(Object object) {
    held(object).notified.signal();
  }

  @Replaces(Object.class)
  public static void notifyAll(Object object) {
    held(object).notified.signalAll();
  }

  private static Monitor held(Object object) {
    if (!holdsLock(object)) {
      throw new IllegalMonitorStateException();
    }
    return Scheduler.get().monitors.inUse.get(object);
  }
}
