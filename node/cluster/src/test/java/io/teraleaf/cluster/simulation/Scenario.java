package io.teraleaf.cluster.simulation;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.Redundancy;
import io.teraleaf.cluster.simulation.faults.Fault;
import io.teraleaf.cluster.simulation.faults.Nemesis;
import io.teraleaf.cluster.simulation.machines.Health;
import io.teraleaf.cluster.simulation.machines.Machine;
import io.teraleaf.cluster.simulation.machines.Site;
import io.teraleaf.cluster.simulation.runtime.Chance;
import io.teraleaf.cluster.simulation.runtime.Preemption;
import io.teraleaf.cluster.simulation.runtime.Scheduler;
import io.teraleaf.cluster.simulation.runtime.Waits;
import io.teraleaf.cluster.simulation.workload.Schema;
import io.teraleaf.cluster.simulation.workload.Workload;
import io.teraleaf.core.type.Collation;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * One run: it founds a cluster, strikes it under load, lets it recover, and checks what is left.
 */
public final class Scenario implements Runnable {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** In which the last commits reach every disk. */
  private static final Duration SETTLING = Duration.ofSeconds(3);

  private final List<Fault> faults;

  /**
   * @param faultNames none lets the seed choose some
   */
  public Scenario(List<String> faultNames) {
    faults = faultNames.isEmpty() ? someFaults() : faultNames.stream().map(Fault::valueOf).toList();
  }

  /** With few kinds in a run, each pair of them overlaps in some runs many times. */
  private static List<Fault> someFaults() {
    return Stream.generate(() -> Chance.oneOf(List.of(Fault.values())))
        .limit(Chance.between(2, 8))
        .toList();
  }

  @Override
  public void run() {
    Site site = new Site();
    found(site);
    Workload workload = new Workload(site);
    workload.start();
    new Nemesis(site, workload, faults).run();

    Scheduler.get().setPreemption(Preemption.NONE);
    Health.await(site);
    BitSet committed = workload.stop();
    Database database = awaitRest(site);
    site.machines().forEach(Machine::cutPower);
    new Convergence(site, database).check(workload.ledger(), committed);
  }

  private static void found(Site site) {
    site.machines().forEach(Machine::start);
    Health.await(site);
    int replicas = Math.min(Chance.oneOf(List.of(1, 2, 2, 2, 2, 2, 3, 3)), site.leaves().size());
    Redundancy redundancy = new Redundancy(replicas, replicas > 1 && Chance.oneIn(5) ? 2 : 1);
    OptionalInt partitions = OptionalInt.of(Chance.between(1, 4));
    Scheduler.note(partitions.orElseThrow() + " partitions, " + redundancy);
    site.ask(
            PATIENCE,
            aggregator -> {
              aggregator.createDatabase(
                  Schema.DATABASE, partitions, _ -> redundancy, Collation.DEFAULT, false);
              Schema.createTables(aggregator);
              return true;
            })
        .orElseThrow();
    Health.await(site);
  }

  /** Waits until the placements have been whole and unchanged for a while. */
  private static Database awaitRest(Site site) {
    Catalog before;
    Catalog after = Health.await(site).catalog();
    do {
      before = after;
      Waits.pause(SETTLING);
      after = Health.await(site).catalog();
    } while (before.version() != after.version());
    return after.requireDatabase(Schema.DATABASE);
  }
}
