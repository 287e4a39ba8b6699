package io.teraleaf.cluster.simulation.runtime;

import java.time.Duration;
import java.util.function.BiPredicate;

/**
 * How often a thread is held up just before it takes a lock.
 *
 * @param yieldChance that it lets the other ready threads go first
 * @param stalled the threads that may stall, by the names of their process and of themselves
 * @param stallChance that time passes meanwhile, mostly far less than {@code longestStall}
 */
public record Preemption(
    double yieldChance,
    BiPredicate<String, String> stalled,
    double stallChance,
    Duration longestStall) {
  public static final Preemption NONE = new Preemption(0, (_, _) -> false, 0, Duration.ZERO);

  private static final long SHORTEST_STALL_NANOS = 100_000;
  private static final long NOTEWORTHY_NANOS = 100_000_000;

  /** Called by rewritten code. */
  public static void point() {
    Scheduler.get().preemption().holdUp();
  }

  @SuppressWarnings("ThreadPriorityCheck") // It yields to the simulation's own scheduler.
  private void holdUp() {
    double chance = Scheduler.random().nextDouble();
    if (chance < stallChance
        && stalled.test(Strand.current().process.name(), Thread.currentThread().getName())) {
      double range = (double) longestStall.toNanos() / SHORTEST_STALL_NANOS;
      long nanos = (long) (SHORTEST_STALL_NANOS * StrictMath.pow(range, chance / stallChance));
      if (nanos >= NOTEWORTHY_NANOS) {
        Scheduler.note("thread " + Strand.current() + " stalls for " + nanos / 1_000_000 + " ms");
      }
      Waits.pause(nanos);
    } else if (chance > 1 - yieldChance) {
      Thread.yield();
    }
  }
}
