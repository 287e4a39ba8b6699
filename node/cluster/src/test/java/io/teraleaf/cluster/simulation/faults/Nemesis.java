package io.teraleaf.cluster.simulation.faults;

import io.teraleaf.cluster.catalog.ClusterView;
import io.teraleaf.cluster.simulation.machines.Health;
import io.teraleaf.cluster.simulation.machines.Machine;
import io.teraleaf.cluster.simulation.machines.Site;
import io.teraleaf.cluster.simulation.runtime.Chance;
import io.teraleaf.cluster.simulation.runtime.Preemption;
import io.teraleaf.cluster.simulation.runtime.Scheduler;
import io.teraleaf.cluster.simulation.runtime.Waits;
import io.teraleaf.cluster.simulation.workload.Schema;
import io.teraleaf.cluster.simulation.workload.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Strikes a cluster in rounds of overlapping faults, each amid a rush of work. */
public final class Nemesis {
  /** Makes the faults stand out in a trace. */
  public static final String MARK = "====";

  private static final int ROUNDS = 3;
  private static final int RUSH_TURNS = 12;

  /** Longer than any frame, sync or stall takes that a fault has left under way. */
  private static final Duration CALM = Duration.ofSeconds(1);

  private final Site site;
  private final Workload workload;
  private final List<Fault> faults;
  private final Accidents accidents;
  private final Operations operations;
  private final Preemption usual =
      new Preemption(Chance.oneOf(List.of(0.0, 0.02, 0.2)), 0.002, Duration.ofMillis(20));

  /** A machine suffers one fault at a time. */
  private final Set<Machine> busy = new HashSet<>();

  public Nemesis(Site site, Workload workload, List<Fault> faults) {
    this.site = site;
    this.workload = workload;
    this.faults = faults;
    accidents = new Accidents(site);
    operations = new Operations(site);
  }

  /** Returns once every fault has been undone. */
  public void run() {
    Scheduler.get().setPreemption(usual);
    for (int round = 0; round < ROUNDS; round++) {
      List<Fault> chosen =
          Stream.generate(() -> Chance.oneOf(faults))
              .limit(Chance.between(1, 4))
              .collect(Collectors.toCollection(ArrayList::new));
      List<CompletableFuture<Void>> episodes = new ArrayList<>();
      if (chosen.removeIf(fault -> fault == Fault.WIPE)) {
        sparedMachine().ifPresent(machine -> episodes.add(strike(Fault.WIPE, machine)));
      }
      for (Fault fault : chosen) {
        Waits.pause(Chance.millis(1, 4000));
        victimOf(fault).ifPresent(machine -> episodes.add(strike(fault, machine)));
      }
      episodes.forEach(CompletableFuture::join);
    }
  }

  /** A machine whose loss is the only one, and so must lose nothing. */
  private Optional<Machine> sparedMachine() {
    Health.await(site);
    Waits.pause(CALM);
    ClusterView view = Health.await(site);
    int replicas = view.catalog().database(Schema.DATABASE).orElseThrow().redundancy().replicas();
    Machine machine = Chance.oneOf(site.machines());
    boolean spared =
        (replicas > 1 || !machine.role().isLeaf())
            && (view.voters().size() > 1 || !view.voters().contains(machine.nodeId()));
    return spared ? Optional.of(machine) : Optional.empty();
  }

  private Optional<Machine> victimOf(Fault fault) {
    List<Machine> free =
        (fault == Fault.DRAIN || Chance.oneIn(3) ? site.leaves() : site.machines())
            .stream().filter(machine -> !busy.contains(machine)).toList();
    List<Machine> leading = free.stream().filter(Machine::leads).toList();
    if (!leading.isEmpty() && Chance.oneIn(5)) {
      return Optional.of(leading.getFirst());
    }
    return free.isEmpty() ? Optional.empty() : Optional.of(Chance.oneOf(free));
  }

  /** Begins the fault, and gives its end. */
  private CompletableFuture<Void> strike(Fault fault, Machine machine) {
    List<Machine> victims =
        fault == Fault.BLACKOUT
            ? site.machines().stream().filter(each -> !busy.contains(each)).toList()
            : List.of(machine);
    busy.addAll(victims);
    workload.rush(RUSH_TURNS);
    if (machine.role().isLeaf() && Chance.oneIn(2)) {
      machine.awaitSyncs(Chance.between(1, 8));
    }
    Waits.pause(Chance.millis(0.05, 30));
    Duration time = Chance.oneIn(2) ? Chance.millis(10, 3000) : Chance.millis(3000, 11_000);
    Scheduler.note("%s %s of %s for %d ms".formatted(MARK, fault, victims, time.toMillis()));
    Scheduler.count("faults " + fault);
    Runnable undo = begin(fault, victims);
    return CompletableFuture.runAsync(
        () -> {
          Waits.pause(time);
          Scheduler.note("%s end of %s of %s".formatted(MARK, fault, victims));
          undo.run();
          workload.rush(RUSH_TURNS);
          victims.forEach(busy::remove);
        },
        Thread::startVirtualThread);
  }

  private Runnable begin(Fault fault, List<Machine> victims) {
    Machine machine = victims.getFirst();
    return switch (fault) {
      case KILL -> accidents.kill(machine);
      case POWER_CUT, BLACKOUT -> accidents.cutPower(victims);
      case WIPE -> accidents.wipe(machine);
      case FREEZE -> accidents.freeze(machine);
      case ISOLATION -> accidents.isolate(machine);
      case SPLIT -> accidents.split(machine);
      case BROKEN_LINKS -> accidents.breakLinks(machine);
      case ONE_WAY_LINKS -> accidents.breakOneWay(machine);
      case LAG -> accidents.lag(machine);
      case RESETS -> accidents.resetConnections(machine);
      case FULL_DISK -> accidents.fillDisk(machine);
      case SLOW_DISK -> accidents.slowDisk(machine);
      case CLOCK_JUMP -> accidents.jumpClock(machine);
      case STALLED_THREADS -> stallThreads();
      case RESTART -> operations.stop(machine);
      case HANDOVER -> operations.handOver(machine);
      case DRAIN -> operations.drain(machine);
      case CHANGE_OF_REPLICAS -> operations.changeReplicas();
      case NEW_LEAF -> operations.addLeaf();
    };
  }

  private Runnable stallThreads() {
    Scheduler.get().setPreemption(new Preemption(usual.yieldChance(), 0.01, Duration.ofSeconds(6)));
    return () -> Scheduler.get().setPreemption(usual);
  }
}
