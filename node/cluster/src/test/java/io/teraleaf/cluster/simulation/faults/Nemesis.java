package io.teraleaf.cluster.simulation.faults;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.placement.PlacedPartition;
import io.teraleaf.cluster.simulation.machines.Machine;
import io.teraleaf.cluster.simulation.machines.Site;
import io.teraleaf.cluster.simulation.runtime.Chance;
import io.teraleaf.cluster.simulation.runtime.Scheduler;
import io.teraleaf.cluster.simulation.runtime.Waits;
import io.teraleaf.cluster.simulation.workload.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Strikes a cluster with faults, each amid a rush of work, and undoes them after a time. */
public final class Nemesis {
  /** Makes the faults stand out in a trace. */
  public static final String MARK = "====";

  private static final int RUSH_TURNS = 10;

  private final Site site;
  private final Workload workload;
  private final Victims victims;
  private final Accidents accidents;
  private final Partitions partitions;
  private final Operations operations;
  private final Stalls stalls = new Stalls();
  private final Semaphore catalogChanges = new Semaphore(0);
  private long newestVersion;
  private long epochs;

  public Nemesis(Site site, Workload workload) {

    this.site = site;
    this.workload = workload;
    victims = new Victims(site);
    accidents = new Accidents(site);
    partitions = new Partitions(site);
    operations = new Operations(site);
    site.onEachLife(life ->
        life.node()
            .aggregator()
            .map(Aggregator::directory)
            .ifPresent(own -> own.onChange(() -> notice(life, own.catalog()))));
  }

  /** The moments after a change of the catalog are those in which nodes disagree. */
  private void notice(Machine.Life life, Catalog catalog) {
    if (catalog.version() > newestVersion) {
      newestVersion = catalog.version();
      catalogChanges.release();
      long before = epochs;
      epochs =
          PlacedPartition.allOf(catalog).stream().mapToLong(each -> each.placement().epoch()).sum();
      if (epochs > before) {
        workload.probe(life);
        workload.rush(RUSH_TURNS / 2);
      }
    }
  }

  /** Lets the faults overlap, and returns once all have been undone. */
  public void strike(List<Fault> faults) {
    List<CompletableFuture<Void>> episodes = new ArrayList<>();
    faults.stream()
        .filter(fault -> fault.part == Fault.Part.DATA)
        .findFirst()
        .ifPresent(
            fault -> victims.spare().ifPresent(machine -> episodes.add(strike(fault, machine))));
    for (Fault fault : faults) {
      if (fault.part != Fault.Part.DATA) {
        victims.pick(fault.part).ifPresent(machine -> episodes.add(strike(fault, machine)));
      }
    }
    episodes.forEach(CompletableFuture::join);
  }

  /** Begins the fault, and gives its end. */
  private CompletableFuture<Void> strike(Fault fault, Machine machine) {
    List<Machine> struck =
        switch (fault) {
          case BLACKOUT -> victims.running();
          case RELAY -> victims.withOtherLeaves(machine);
          default -> List.of(machine);
        };
    List<Machine> stopped =
        fault.part == Fault.Part.PROCESS || fault.part == Fault.Part.DATA ? struck : List.of();
    victims.stopped.addAll(stopped);
    awaitMoment(machine, fault.part != Fault.Part.DATA);
    Duration time = Chance.oneIn(3) ? Chance.millis(10, 3000) : Chance.millis(3000, 10_000);
    Scheduler.note("%s %s of %s for %d ms".formatted(MARK, fault, struck, time.toMillis()));
    Scheduler.count("faults " + fault);
    Runnable undo = begin(fault, struck);
    return CompletableFuture.runAsync(
        () -> {
          Waits.pause(time);
          Scheduler.note("%s end of %s of %s".formatted(MARK, fault, struck));
          undo.run();
          workload.rush(RUSH_TURNS);
          stopped.forEach(victims.stopped::remove);
        },
        Thread::startVirtualThread);
  }

  /** Picks the middle of a failover, of a catch-up or of a commit more often than chance would. */
  private void awaitMoment(Machine victim, boolean mayWaitLong) {
    if (mayWaitLong && Chance.oneIn(2)) {
      catalogChanges.drainPermits();
      try {
        var _ =
            catalogChanges.tryAcquire(Chance.between(1, 3), Chance.between(1, 6), TimeUnit.SECONDS);
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
    workload.rush(RUSH_TURNS);
    if (victim.role().isLeaf() && Chance.oneIn(2)) {
      victim.awaitSyncs(Chance.between(1, 8));
    }
    Waits.pause(Chance.millis(0.05, 30));
  }

  private Runnable strand(Machine leaf) {
    Runnable hurry =
        stalls.slowHeartbeats(
            site.aggregators().stream()
                .filter(each -> !each.role().isLeaf() && !each.leads())
                .toList());
    Runnable repair = partitions.strand(leaf);
    return () -> {
      repair.run();
      hurry.run();
    };
  }

  private Runnable begin(Fault fault, List<Machine> struck) {
    Machine machine = struck.getFirst();
    return switch (fault) {
      case KILL -> accidents.kill(machine);
      case POWER_CUT, BLACKOUT -> accidents.cutPower(struck);
      case RELAY -> accidents.relay(machine, struck.subList(1, struck.size()));
      case FREEZE -> accidents.freeze(machine);
      case RESTART -> operations.stop(machine);
      case WIPE -> accidents.wipe(machine);
      case DAMAGE -> accidents.damage(machine);
      case ISOLATION -> partitions.isolate(machine);
      case SPLIT -> partitions.split(machine);
      case BROKEN_LINKS -> partitions.breakLinks(machine);
      case ONE_WAY_LINKS -> partitions.breakOneWay(machine);
      case STRANDED_LEAF -> strand(machine);
      case LAG -> partitions.lag(machine);
      case RESETS -> partitions.resetConnections(machine);
      case FULL_DISK -> accidents.fillDisk(machine);
      case SLOW_DISK -> accidents.slowDisk(machine);
      case FAILING_DISK -> accidents.failWrites(machine);
      case CLOCK_JUMP -> accidents.jumpClock(machine);
      case STALLED_THREADS -> stalls.stallAny();
      case SLOW_THREADS -> stalls.slowSome();
      case SLOW_HEARTBEATS -> stalls.slowHeartbeats(site.machines());
      case HANDOVER -> operations.handOver(machine);
      case DRAIN -> operations.drain(machine);
      case CHANGE_OF_REPLICAS -> operations.changeReplicas();
      case NEW_LEAF -> operations.addLeaf();
    };
  }
}
