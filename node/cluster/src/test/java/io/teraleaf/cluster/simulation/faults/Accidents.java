package io.teraleaf.cluster.simulation.faults;

import io.teraleaf.cluster.simulation.machines.Machine;
import io.teraleaf.cluster.simulation.machines.Site;
import io.teraleaf.cluster.simulation.runtime.Chance;
import io.teraleaf.cluster.simulation.runtime.Scheduler;
import io.teraleaf.cluster.simulation.runtime.Waits;
import io.teraleaf.core.io.SimulatedDisk;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Faults of machines. Each method gives what undoes its fault. */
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

  Runnable relay(Machine first, List<Machine> others) {
    first.kill();
    return () -> {
      others.forEach(Machine::kill);
      restart(first);
      Waits.pause(Chance.millis(2000, 8000));
      others.forEach(this::restart);
    };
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

  /** Spares the segments, whose damage shows only once the copy is read. */
  Runnable damage(Machine machine) {
    machine.kill();
    SimulatedDisk disk = machine.disk();
    List<Path> files =
        disk.files().stream()
            .filter(file -> file.startsWith(Machine.PARTITIONS) && disk.size(file) > 0)
            .filter(file -> file.endsWith("checkpoint") || file.toString().endsWith(".log"))
            .toList();
    if (!files.isEmpty()) {
      Path file = Chance.oneOf(files);
      int offset = Chance.between(0, (int) disk.size(file) - 1);
      Scheduler.note("damage at byte %d of %d in %s".formatted(offset, disk.size(file), file));
      switch (Chance.between(0, 2)) {
        case 0 -> disk.flipBit(file, offset);
        case 1 -> disk.truncate(file, offset);
        default -> disk.delete(file);
      }
    }
    return () -> restart(machine);
  }

  Runnable failWrites(Machine machine) {
    int oneIn = Chance.oneOf(List.of(1, 5, 30));
    machine
        .disk()
        .failWhen((call, _) ->
            call != SimulatedDisk.Call.MAP
                && call != SimulatedDisk.Call.LIST
                && Chance.oneIn(oneIn));
    return machine::restoreDisk;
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
}
