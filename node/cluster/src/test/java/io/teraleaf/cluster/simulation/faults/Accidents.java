package io.teraleaf.cluster.simulation.faults;

import io.teraleaf.cluster.simulation.machines.Machine;
import io.teraleaf.cluster.simulation.machines.Site;
import io.teraleaf.cluster.simulation.runtime.Chance;
import io.teraleaf.cluster.simulation.runtime.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Faults of machines and of the network. Each method gives what undoes its fault. */
final class Accidents {
  private static final double MAX_CLOCK_ERROR_MILLIS = Duration.ofHours(1).toMillis();

  private final Site site;

  Accidents(Site site) {
    this.site = site;
  }

  Runnable kill(Machine machine) {
    machine.kill();
    return () -> restart(machine);
  }

  Runnable cutPower(List<Machine> machines) {
    machines.forEach(Machine::cutPower);
    return () -> machines.forEach(this::restart);
  }

  Runnable wipe(Machine machine) {
    machine.cutPower();
    machine.wipe();
    return machine::start;
  }

  Runnable freeze(Machine machine) {
    machine.process().freeze();
    return machine.process()::thaw;
  }

  Runnable isolate(Machine machine) {
    return separate(List.of(machine), othersThan(List.of(machine)));
  }

  Runnable split(Machine machine) {
    List<Machine> side = new ArrayList<>(someOthersThan(machine));
    side.set(0, machine);
    return separate(side, othersThan(side));
  }

  Runnable breakLinks(Machine machine) {
    return separate(List.of(machine), someOthersThan(machine));
  }

  Runnable breakOneWay(Machine machine) {
    List<Machine> others = someOthersThan(machine);
    return Chance.oneIn(2) ? block(List.of(machine), others) : block(others, List.of(machine));
  }

  Runnable lag(Machine machine) {
    site.wires().lag(machine.name(), Chance.millis(20, 3000));
    return () -> site.wires().lag(machine.name(), Duration.ZERO);
  }

  Runnable resetConnections(Machine machine) {
    Runnable reset = () -> site.wires().resetSome(machine.name());
    reset.run();
    return reset;
  }

  Runnable fillDisk(Machine machine) {
    machine.leaveRoom(Chance.oneIn(2) ? 0 : Chance.between(1, 2000));
    return machine::restoreDisk;
  }

  Runnable slowDisk(Machine machine) {
    machine.slowDisk(Chance.between(100, 5000));
    return machine::restoreDisk;
  }

  /** The clock jumps again at the end, so it stays wrong. */
  Runnable jumpClock(Machine machine) {
    Runnable jump =
        () -> {
          Duration error = Chance.millis(1, MAX_CLOCK_ERROR_MILLIS);
          machine.setClockOffset(Chance.oneIn(2) ? error : error.negated());
        };
    jump.run();
    return jump;
  }

  /** One aggregator keeps its address, as a cluster in which all have moved needs a person. */
  private void restart(Machine machine) {
    if (!machine.equals(site.machines().getFirst()) && Chance.oneIn(5)) {
      machine.changeAddress();
      Scheduler.note(machine + " moves to " + machine.address());
    }
    machine.start();
  }

  private List<Machine> othersThan(List<Machine> some) {
    return site.machines().stream().filter(machine -> !some.contains(machine)).toList();
  }

  private List<Machine> someOthersThan(Machine machine) {
    List<Machine> others = new ArrayList<>(othersThan(List.of(machine)));
    Collections.shuffle(others, Scheduler.random());
    return others.subList(0, Chance.between(1, others.size()));
  }

  private Runnable separate(List<Machine> side, List<Machine> otherSide) {
    return all(List.of(block(side, otherSide), block(otherSide, side)));
  }

  private Runnable block(List<Machine> senders, List<Machine> receivers) {
    Scheduler.note("nothing gets from " + senders + " to " + receivers);
    List<Runnable> repairs = new ArrayList<>();
    for (Machine from : senders) {
      receivers.forEach(to -> repairs.add(site.wires().block(from.name(), to.name())));
    }
    return all(repairs);
  }

  private static Runnable all(List<Runnable> steps) {
    return () -> steps.forEach(Runnable::run);
  }
}
