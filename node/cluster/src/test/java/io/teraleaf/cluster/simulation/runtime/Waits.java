package io.teraleaf.cluster.simulation.runtime;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;

/** Clocks and timed waits in simulated time. */
public final class Waits {
  private interface Wait {
    void run() throws InterruptedException;
  }

  private Waits() {}

  @Replaces(System.class)
  public static long nanoTime() {
    return Strand.current().readClock();
  }

  /** Lets true time pass, whether or not the thread is interrupted. */
  public static void pause(long nanos) {
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    Scheduler.get().after(nanos, () -> over.complete(true));
    over.join();
  }

  public static void pause(Duration time) {
    pause(time.toNanos());
  }

  @Replaces(LockSupport.class)
  public static void parkNanos(long nanos) {
    Strand strand = Strand.current();
    Scheduler.Timer timer = strand.process.after(nanos, () -> LockSupport.unpark(strand.thread));
    LockSupport.park();
    timer.cancel();
  }

  @Replaces(Thread.class)
  public static void sleep(long millis) throws InterruptedException {
    sleep(Duration.ofMillis(millis));
  }

  @Replaces(Thread.class)
  public static void sleep(Duration time) throws InterruptedException {
    await(new CountDownLatch(1), time.toNanos(), TimeUnit.NANOSECONDS);
  }

  @Replaces(TimeUnit.class)
  public static void sleep(TimeUnit unit, long time) throws InterruptedException {
    sleep(Duration.ofNanos(unit.toNanos(time)));
  }

  @Replaces(Semaphore.class)
  public static boolean tryAcquire(Semaphore semaphore, long time, TimeUnit unit)
      throws InterruptedException {
    return within(unit.toNanos(time), semaphore::acquire);
  }

  @Replaces(Semaphore.class)
  public static boolean tryAcquire(Semaphore semaphore, int permits, long time, TimeUnit unit)
      throws InterruptedException {
    return within(unit.toNanos(time), () -> semaphore.acquire(permits));
  }

  @Replaces(Lock.class)
  public static boolean tryLock(Lock lock, long time, TimeUnit unit) throws InterruptedException {
    return within(unit.toNanos(time), lock::lockInterruptibly);
  }

  @Replaces(CountDownLatch.class)
  public static boolean await(CountDownLatch latch, long time, TimeUnit unit)
      throws InterruptedException {
    return within(unit.toNanos(time), latch::await);
  }

  @Replaces(Condition.class)
  public static boolean await(Condition condition, long time, TimeUnit unit)
      throws InterruptedException {
    return within(unit.toNanos(time), condition::await);
  }

  @Replaces(Condition.class)
  public static long awaitNanos(Condition condition, long nanos) throws InterruptedException {
    long deadline = nanoTime() + nanos;
    return within(nanos, condition::await) ? deadline - nanoTime() : 0;
  }

  /** Makes an untimed wait, which an interrupt ends when the time is up. Tells if it was not. */
  private static boolean within(long nanos, Wait wait) throws InterruptedException {
    Strand strand = Strand.current();
    AtomicBoolean expired = new AtomicBoolean();
    Scheduler.Timer timer =
        strand.process.after(
            nanos,
            () -> {
              expired.set(!strand.thread.isInterrupted());
              strand.thread.interrupt();
            });
    try {
      wait.run();
      if (expired.get()) {
        var _ = Thread.interrupted();
      }
      return true;
    } catch (InterruptedException e) {
      if (!expired.get()) {
        throw e;
      }
      return false;
    } finally {
      timer.cancel();
    }
  }
}
