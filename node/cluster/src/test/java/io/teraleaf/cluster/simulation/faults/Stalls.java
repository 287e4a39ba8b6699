package io.teraleaf.cluster.simulation.faults;

import io.teraleaf.cluster.simulation.machines.Machine;
import io.teraleaf.cluster.simulation.runtime.Chance;
import io.teraleaf.cluster.simulation.runtime.Preemption;
import io.teraleaf.cluster.simulation.runtime.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.function.BiPredicate;

/** Faults of the operating system's scheduler. Each method gives what undoes its fault. */
final class Stalls {
  private static final int GROUPS_OF_NAMES = 5;

  private final Preemption usual =
      new Preemption(
          Chance.oneOf(List.of(0.0, 0.02, 0.2)), (_, _) -> true, 0.002, Duration.ofMillis(20));

  Stalls() {
    Scheduler.get().setPreemption(usual);
  }

  Runnable stallAny() {
    return stall((_, _) -> true, 0.005, Duration.ofSeconds(6));
  }

  Runnable slowSome() {
    int salt = Scheduler.random().nextInt();
    return stall(
        (_, name) -> Math.floorMod(name.hashCode() ^ salt, GROUPS_OF_NAMES) == 0,
        0.2,
        Duration.ofMillis(500));
  }

  Runnable slowHeartbeats(List<Machine> machines) {
    List<String> names = machines.stream().map(Machine::name).toList();
    return stall(
        (process, thread) -> thread.equals("heartbeats") && names.contains(process),
        0.3,
        Duration.ofMillis(500));
  }

  private Runnable stall(BiPredicate<String, String> threads, double chance, Duration longest) {
    Scheduler.get().setPreemption(new Preemption(usual.yieldChance(), threads, chance, longest));
    return () -> Scheduler.get().setPreemption(usual);
  }
}
