package io.teraleaf.cluster.simulation.runtime;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Runs the threads of simulated processes one at a time on one carrier, in an order that a seed
 * chooses. Time jumps to the next timer whenever all of them wait.
 */
public final class Scheduler {
  /** So that a loop which yields until a deadline reaches it. */
  private static final long NANOS_PER_STEP = 2_000;

  private static final long MAX_STEPS = 5_000_000;

  /** In real time, for a thread that neither ends nor waits. */
  private static final Duration STEP_LIMIT = Duration.ofMinutes(2);

  private static Scheduler running;

  /** Runs between threads, and must not block. */
  public static final class Timer {
    private final long due;
    private final long number;
    private Runnable action;

    private Timer(long due, long number, Runnable action) {
      this.due = due;
      this.number = number;
      this.action = action;
    }

    void cancel() {
      action = null;
    }
  }

  final Monitors monitors = new Monitors();
  private final Thread carrier = Thread.currentThread();
  private final Random random;
  private final Trace trace = new Trace();
  private final List<SimulatedProcess> processes = new ArrayList<>();
  private final List<Strand> ready = new ArrayList<>();
  private final Queue<Timer> timers =
      new PriorityQueue<>(
          (a, b) -> a.due == b.due ? Long.compare(a.number, b.number) : Long.compare(a.due, b.due));
  private Preemption preemption = Preemption.NONE;
  private Strand current;
  private long now;
  private volatile long steps;
  private long numbers;
  private boolean finished;
  private volatile Throwable failure;

  private Scheduler(long seed) {
    random = Random.from(new SplittableRandom(seed));
  }

  /** Runs until {@code main} returns or any thread fails. Whatever is left then never goes on. */
  public static synchronized Outcome run(long seed, Runnable main) {
    // A virtual thread that waits takes along any monitor of its carrier, so that must have none.
    FutureTask<Outcome> run = new FutureTask<>(() -> carry(seed, main));
    Thread.ofPlatform().name("simulation").daemon().start(run);
    try {
      for (long seen = -1; ; seen = running.steps) {
        try {
          return run.get(STEP_LIMIT.toSeconds(), TimeUnit.SECONDS);
        } catch (TimeoutException e) {
          if (running.steps == seen) {
            throw new AssertionError("Seed " + seed + " spins: " + running.current.describe(), e);
          }
        }
      }
    } catch (ExecutionException | InterruptedException e) {
      throw new IllegalStateException("Seed " + seed + " has stopped the simulation itself", e);
    }
  }

  private static Outcome carry(long seed, Runnable main) {
    Scheduler scheduler = new Scheduler(seed);
    running = scheduler;
    try {
      return scheduler.runToEnd(main);
    } finally {
      scheduler.processes.forEach(SimulatedProcess::kill);
      running = null;
    }
  }

  public static Scheduler get() {
    return running;
  }

  /** The source of every choice in the run. */
  public static Random random() {
    return running.random;
  }

  /** True time in nanoseconds since the run began, which no process can read. */
  public static long now() {
    return running.now;
  }

  /** Adds a line to the trace, under the name of the calling process. */
  public static void note(String text) {
    running.trace.add(running.now, running.current.process.name(), text);
  }

  /** Counts an event, so that a test can tell whether its seeds have reached it. */
  public static void count(String event) {
    running.trace.count(event);
  }

  /** Ends the run once the calling thread waits. Only the first failure counts. */
  public void fail(Throwable cause) {
    if (failure == null) {
      failure = cause;
    }
  }

  /** Adds to the trace where each thread is waiting. */
  public void noteThreads() {
    processes.forEach(
        process -> process.describeThreads().forEach(each -> trace.add(now, process.name(), each)));
  }

  public void setPreemption(Preemption changed) {
    preemption = changed;
  }

  /** The rate is that of its monotonic clock, where 1 is true time. */
  public SimulatedProcess newProcess(String name, double clockRate) {
    processes.add(new SimulatedProcess(this, name, random.nextLong(), clockRate));
    return processes.getLast();
  }

  Preemption preemption() {
    return preemption;
  }

  Strand current() {
    return current;
  }

  long nextNumber() {
    return numbers++;
  }

  /** Counts in true time. */
  public Timer after(long nanos, Runnable action) {
    Timer timer = new Timer(now + Math.min(nanos, Long.MAX_VALUE / 2), nextNumber(), action);
    timers.add(timer);
    return timer;
  }

  void makeReady(Strand strand) {
    Thread caller = Thread.currentThread();
    if (caller.equals(carrier) || (current != null && caller.equals(current.thread))) {
      ready.add(strand);
    } else {
      fail(new IllegalStateException(caller + " is outside the simulation, and woke " + strand));
    }
  }

  private Outcome runToEnd(Runnable main) {
    newProcess("test", 1)
        .start(
            "main",
            () -> {
              main.run();
              finished = true;
            });
    while (!finished && failure == null) {
      if (!timers.isEmpty() && (ready.isEmpty() || timers.element().due <= now)) {
        fire(timers.remove());
      } else if (ready.isEmpty() || steps == MAX_STEPS) {
        noteThreads();
        fail(new AssertionError(ready.isEmpty() ? "All threads wait for ever" : "It never ends"));
      } else {
        Collections.swap(ready, random.nextInt(ready.size()), ready.size() - 1);
        step(ready.removeLast());
      }
    }
    return new Outcome(trace, steps, Optional.ofNullable(failure));
  }

  private void fire(Timer timer) {
    if (timer.action != null) {
      now = Math.max(now, timer.due);
      timer.action.run();
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the carrier writes it.
  private void step(Strand strand) {
    if (strand.process.admits(strand)) {
      steps++;
      now += NANOS_PER_STEP;
      trace.addStep(now, strand.number);
      current = strand;
      strand.resume();
      current = null;
    }
  }
}
