package io.teraleaf.cluster.simulation.runtime;

import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.stream.Collectors;

/** A virtual thread of a simulated process. The JDK hands it here whenever it can go on. */
final class Strand implements java.util.concurrent.Executor {
  private static final int FRAMES_SHOWN = 8;

  /** Time stands still until a thread waits, so one that spins on the clock would never end. */
  private static final int MAX_CLOCK_READS = 100_000;

  final SimulatedProcess process;
  final Thread thread;
  final long number;
  private final BlockingQueue<Runnable> unblocked = new LinkedTransferQueue<>();
  private Runnable continuation;
  private int clockReads;

  Strand(SimulatedProcess process, String name, Runnable task) {
    this.process = process;
    number = process.scheduler.nextNumber();
    thread = VirtualThreads.create(this, name, task);
    thread.setUncaughtExceptionHandler((_, failure) -> process.scheduler.fail(failure));
  }

  static Strand current() {
    return Scheduler.get().current();
  }

  @Override
  public void execute(Runnable next) {
    if (VirtualThreads.isAtMonitor(thread)) {
      unblocked.add(next);
    } else {
      continuation = next;
      process.scheduler.makeReady(this);
    }
  }

  /** Returns when the thread waits or has ended. */
  void resume() {
    clockReads = 0;
    continuation.run();
    passRealMonitors();
    switch (thread.getState()) {
      case TERMINATED -> process.forget(this);
      case TIMED_WAITING ->
          process.scheduler.fail(
              new IllegalStateException("A wait that was not rewritten: " + describe()));
      default -> {}
    }
  }

  /** The JDK's own threads may hold one at any moment, which must not change the run. */
  private void passRealMonitors() {
    try {
      while (VirtualThreads.isAtMonitor(thread)) {
        unblocked.take().run();
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  long readClock() {
    if (++clockReads == MAX_CLOCK_READS) {
      process.scheduler.fail(new AssertionError("A thread spins on the clock"));
      Waits.pause(0);
    }
    return process.nanoTime();
  }

  void abandon() {
    VirtualThreads.untrack(thread);
  }

  String describe() {
    return Arrays.stream(thread.getStackTrace())
        .filter(frame -> frame.getClassName().startsWith("io.teraleaf."))
        .filter(frame -> !frame.getClassName().startsWith(Strand.class.getPackageName()))
        .limit(FRAMES_SHOWN)
        .map(frame -> frame.getFileName().replace(".java", ":") + frame.getLineNumber())
        .collect(Collectors.joining(" < ", "thread " + this + " is at ", ""));
  }

  @Override
  public String toString() {
    return thread.getName() + "#" + number;
  }
}
