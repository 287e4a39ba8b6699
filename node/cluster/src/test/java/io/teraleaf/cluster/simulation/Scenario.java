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
import io.teraleaf.cluster.simulation.runtime.Violation;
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
  static final int MOST_ROUNDS = Integer.getInteger("rounds", 1);

  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** In which the last commits reach every disk. */
  private static final Duration SETTLING = Duration.ofSeconds(2);

  private static final List<Fault> PLANNED_WORK =
      List.of(
          Fault.RESTART,
          Fault.RESTART,
          Fault.HANDOVER,
          Fault.DRAIN,
          Fault.NEW_LEAF,
          Fault.CHANGE_OF_REPLICAS);

  private final List<Fault> given;

  /**
   * @param faultNames the faults of every round; with none the seed chooses
   */
  public Scenario(List<String> faultNames) {
    given = faultNames.stream().map(Fault::valueOf).toList();
  }

  @Override
  public void run() {
    // Such a run has only one operation at a time, which no statement may notice.
    boolean gentle = given.isEmpty() && Chance.oneIn(8);
    Site site = new Site();
    found(site, gentle ? new Redundancy(2, 1) : anyRedundancy(site));
    Workload workload = new Workload(site, gentle);
    workload.start();
    Nemesis nemesis = new Nemesis(site, workload);
    if (gentle) {
      maintain(site, nemesis);
    } else {
      harass(nemesis);
    }

    Scheduler.get().setPreemption(Preemption.NONE);
    Health.await(site);
    BitSet committed = workload.stop();
    Database database = awaitRest(site);
    site.machines().forEach(Machine::cutPower);
    new Convergence(site, database).check(workload.ledger(), committed);
  }

  private static Redundancy anyRedundancy(Site site) {
    int replicas = Math.min(Chance.oneOf(List.of(1, 2, 2, 2, 2, 2, 3, 3)), site.leaves().size());
    return new Redundancy(replicas, replicas > 1 && Chance.oneIn(5) ? 2 : 1);
  }

  private static void found(Site site, Redundancy redundancy) {
    site.machines().forEach(Machine::start);
    Health.await(site);
    OptionalInt partitions = OptionalInt.of(Chance.between(1, 4));
    Scheduler.note(partitions.orElseThrow() + " partitions, " + redundancy);
    boolean made =
        site.ask(
                PATIENCE,
                aggregator -> {
                  aggregator.createDatabase(
                      Schema.DATABASE, partitions, _ -> redundancy, Collation.DEFAULT, false);
                  Schema.createTables(aggregator);
                  return true;
                })
            .isPresent();
    if (!made) {
      throw new Violation("A whole cluster fails a statement", "the tables are not made");
    }
    Health.await(site);
  }

  /** With few kinds of fault in a run, one kind also overlaps with itself. */
  private void harass(Nemesis nemesis) {
    List<Fault> kinds = some(List.of(Fault.values()), Chance.between(2, 6));
    for (int round = Chance.between(1, MOST_ROUNDS); round > 0; round--) {
      nemesis.strike(given.isEmpty() ? some(kinds, Chance.between(1, 5)) : given);
    }
  }

  private static void maintain(Site site, Nemesis nemesis) {
    for (Fault operation : some(PLANNED_WORK, Chance.between(1, 3))) {
      nemesis.strike(List.of(operation));
      Health.await(site);
    }
  }

  private static List<Fault> some(List<Fault> kinds, int count) {
    return Stream.generate(() -> Chance.oneOf(kinds)).limit(count).toList();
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
