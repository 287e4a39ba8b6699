package io.teraleaf.execution.query;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/**
 * Keeps the work on the {@link Cores} at about half of the processors' time when other threads want
 * them too, such as those of transactions. The system shares its time out by thread, and Java
 * cannot change a thread's weight. So this work runs on more threads when it gets too little, and
 * yields often when it gets too much. Only one thread at a time may add to it.
 */
final class CpuShare {
  private static final double FAIR = 0.5;

  private static final double UNDISTURBED = 0.95;
  private static final int MAX_THREADS_FOR_EACH_CORE = 2;
  private static final long WINDOW_NANOS = 50_000_000;

  private final int cores;
  private long wallNanos;
  private long cpuNanos;
  private volatile int threads;
  private volatile boolean yields;

  /** Loaded by the first large scan, and not at a node's start. */
  private static final class Clock {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static final boolean WORKS =
        THREADS.isCurrentThreadCpuTimeSupported() && THREADS.isThreadCpuTimeEnabled();
  }

  CpuShare(int cores) {
    this.cores = cores;
    threads = cores;
  }

  /** Where the system does not tell, a thread seems to get all that it wants. */
  static long cpuNanosOfThisThread() {
    return Clock.WORKS ? Clock.THREADS.getCurrentThreadCpuTime() : System.nanoTime();
  }

  /** Notes how much of some time a thread that had work to do was running. */
  void add(long wall, long cpu) {
    wallNanos += wall;
    cpuNanos += cpu;
    if (wallNanos < WINDOW_NANOS * threads) {
      return;
    }
    double ofOneThread = Math.max(cpuNanos, 1) / (double) wallNanos;
    yields = ofOneThread < UNDISTURBED && ofOneThread > FAIR && threads == cores;
    threads =
        Math.clamp(
            Math.round(FAIR * cores / ofOneThread), cores, MAX_THREADS_FOR_EACH_CORE * cores);
    wallNanos /= 2;
    cpuNanos /= 2;
  }

  /** How many threads should run at once. */
  int threads() {
    return threads;
  }

  /**
   * Whether they should offer their processors to other threads, without waiting to be preempted.
   */
  boolean yields() {
    return yields;
  }
}
