package io.teraleaf.cluster.simulation.faults;

import io.teraleaf.cluster.admin.Administration;
import io.teraleaf.cluster.admin.Operation;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.simulation.machines.Machine;
import io.teraleaf.cluster.simulation.machines.Site;
import io.teraleaf.cluster.simulation.runtime.Chance;
import io.teraleaf.cluster.simulation.runtime.Scheduler;
import io.teraleaf.cluster.simulation.runtime.Violation;
import io.teraleaf.cluster.simulation.workload.Schema;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** What an operator does to a cluster. Each method gives what follows it after a time. */
final class Operations {
  private static final Duration HANDOVER_LIMIT = Duration.ofSeconds(20);
  private static final Duration STOP_LIMIT = Duration.ofSeconds(90);
  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final int MAX_LEAVES = 4;

  private final Site site;

  Operations(Site site) {
    this.site = site;
  }

  /** Stops a node as SIGTERM does. */
  Runnable stop(Machine machine) {
    CompletableFuture<Void> stopped =
        CompletableFuture.runAsync(
            () -> {
              machine.life().ifPresent(Operations::stop);
              machine.kill();
            },
            Thread::startVirtualThread);
    return () -> {
      stopped.join();
      machine.start();
    };
  }

  private static void stop(Machine.Life life) {
    Supplier<Boolean> stop =
        () -> {
          life.stopping().set(true);
          life.node().handOver(HANDOVER_LIMIT);
          Scheduler.note("closes");
          life.node().close();
          Scheduler.note("has closed");
          return true;
        };
    if (life.call(STOP_LIMIT, stop).isEmpty()) {
      Scheduler.get().noteThreads();
      throw new Violation("A node does not stop", life.process().name());
    }
  }

  Runnable handOver(Machine machine) {
    order(administration -> administration.handOver(machine.nodeId()));
    return () -> order(administration -> administration.resume(machine.nodeId()));
  }

  Runnable drain(Machine machine) {
    order(administration -> administration.drain(machine.nodeId()));
    return () -> {
      order(administration -> administration.resume(machine.nodeId()));
      rebalance();
    };
  }

  /** Never to one copy, since an order that arrives late must not make a wipe unsafe. */
  Runnable changeReplicas() {
    Runnable change =
        () -> {
          OptionalInt replicas =
              OptionalInt.of(Chance.between(2, Math.min(3, site.leaves().size())));
          order(administration ->
              administration.setRedundancy(Schema.DATABASE, replicas, OptionalInt.empty()));
        };
    change.run();
    return change;
  }

  Runnable addLeaf() {
    if (site.leaves().size() < MAX_LEAVES) {
      site.add(Role.LEAF).start();
    }
    return this::rebalance;
  }

  private void rebalance() {
    order(administration -> administration.rebalance(Optional.empty()));
  }

  /** It may be refused, be lost, or take effect long after this returns. */
  private void order(Function<Administration, Operation> order) {
    site.ask(PATIENCE, aggregator -> order.apply(new Administration(aggregator.directory())));
  }
}
