package io.teraleaf.cluster.simulation.faults;

import io.teraleaf.cluster.simulation.machines.Machine;
import io.teraleaf.cluster.simulation.machines.Site;
import io.teraleaf.cluster.simulation.runtime.Chance;
import io.teraleaf.cluster.simulation.runtime.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Faults of the network. Each method gives what undoes its fault. */
final class Partitions {
  private final Site site;

  Partitions(Site site) {
    this.site = site;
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

  Runnable strand(Machine leaf) {
    return separate(
        List.of(leaf),
        othersThan(List.of(leaf)).stream()
            .filter(other -> other.role().isLeaf() || other.leads())
            .toList());
  }

  Runnable lag(Machine machine) {
    site.wires().lag(machine.name(), Chance.millis(20, 3000));
    return () -> site.wires().lag(machine.name(), Duration.ZERO);
  }

  Runnable resetConnections(Machine machine) {
    Runnable reset =
        () ->
            someOthersThan(machine)
                .forEach(other -> site.wires().reset(machine.name(), other.name()));
    reset.run();
    return reset;
  }

  private List<Machine> othersThan(List<Machine> some) {
    return site.machines().stream().filter(machine -> !some.contains(machine)).toList();
  }

  private List<Machine> someOthersThan(Machine machine) {
    List<Machine> others = new ArrayList<>(othersThan(List.of(machine)));
    Collections.shuffle(others, Scheduler.random());
    return others.subList(0, Chance.between(1, others.size()));
  }

  /** One side may be told at once, as by a firewall that rejects rather than drops. */
  private Runnable separate(List<Machine> side, List<Machine> otherSide) {
    Runnable repair = all(List.of(block(side, otherSide), block(otherSide, side)));
    if (Chance.oneIn(2)) {
      side.forEach(one -> otherSide.forEach(other -> site.wires().reset(one.name(), other.name())));
    }
    return repair;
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
