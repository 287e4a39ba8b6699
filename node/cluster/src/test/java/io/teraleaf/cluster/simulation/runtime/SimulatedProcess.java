package io.teraleaf.cluster.simulation.runtime;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Threads that share a monotonic clock, and are frozen and killed together. */
public final class SimulatedProcess {
  final Scheduler scheduler;
  private final String name;
  private final long clockOrigin;
  private final double clockRate;
  private final Set<Strand> strands = new LinkedHashSet<>();
  private final List<Strand> held = new ArrayList<>();
  private boolean frozen;
  private boolean killed;

  SimulatedProcess(Scheduler scheduler, String name, long clockOrigin, double clockRate) {
    this.scheduler = scheduler;
    this.name = name;
    this.clockOrigin = clockOrigin;
    this.clockRate = clockRate;
  }

  public String name() {
    return name;
  }

  /** Whatever the task throws fails the run. */
  public void start(String threadName, Runnable task) {
    if (!killed) {
      newThread(threadName, task).start();
    }
  }

  /** As SIGSTOP: its threads stand still while its clocks go on. */
  public void freeze() {
    frozen = true;
  }

  public void thaw() {
    frozen = false;
    held.forEach(scheduler::makeReady);
    held.clear();
  }

  /** Its threads never run again, not even their {@code finally} blocks. */
  public void kill() {
    killed = true;
    strands.forEach(Strand::abandon);
    strands.clear();
  }

  public boolean isAlive() {
    return !killed;
  }

  public boolean isRunning() {
    return !killed && !frozen;
  }

  Thread newThread(String threadName, Runnable task) {
    Strand strand = new Strand(this, threadName, task);
    strands.add(strand);
    return strand.thread;
  }

  void forget(Strand ended) {
    strands.remove(ended);
  }

  /** Tells whether a thread that is ready may run now. */
  boolean admits(Strand strand) {
    if (frozen) {
      held.add(strand);
    }
    return isRunning();
  }

  long nanoTime() {
    return clockOrigin + (long) (Scheduler.now() * clockRate);
  }

  /** Runs an action once the process's own clock has advanced by that much. */
  Scheduler.Timer after(long nanos, Runnable action) {
    return scheduler.after((long) Math.ceil(nanos / clockRate), action);
  }

  List<String> describeThreads() {
    return strands.stream().map(Strand::describe).toList();
  }
}
