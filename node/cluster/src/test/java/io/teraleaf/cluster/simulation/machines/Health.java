package io.teraleaf.cluster.simulation.machines;

import io.teraleaf.cluster.admin.Administration;
import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.catalog.ClusterView;
import io.teraleaf.cluster.catalog.CopyReport;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.placement.PlacedPartition;
import io.teraleaf.cluster.placement.Survey;
import io.teraleaf.cluster.simulation.runtime.Scheduler;
import io.teraleaf.cluster.simulation.runtime.Violation;
import io.teraleaf.cluster.simulation.runtime.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Tells when a cluster is whole: all of its nodes serve, and all of its copies are in sync. */
public final class Health {
  private static final Duration LIMIT = Duration.ofSeconds(90);
  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final Duration POLL = Duration.ofMillis(200);

  private Health() {}

  /** Gives the view that showed it, or fails the run with what is still wrong. */
  public static ClusterView await(Site site) {
    long deadline = Scheduler.now() + LIMIT.toNanos();
    while (true) {
      Optional<ClusterView> view = site.ask(PATIENCE, Health::resumeAllAndView);
      List<String> wrong =
          view.map(seen -> whatIsWrong(site, seen)).orElse(List.of("no leader answers"));
      if (wrong.isEmpty()) {
        Scheduler.note("the cluster is whole");
        return view.orElseThrow();
      }
      if (Scheduler.now() > deadline) {
        Scheduler.get().noteThreads();
        throw new Violation(
            "The cluster does not recover", site.withNames(String.join("\n  ", wrong)));
      }
      Waits.pause(POLL);
    }
  }

  /** A fault may have lost the order that was to end a handover or a drain. */
  private static ClusterView resumeAllAndView(Aggregator aggregator) {
    ClusterView view = aggregator.directory().view();
    for (NodeEntry node : view.catalog().nodes()) {
      if (node.online() && node.duty() != NodeEntry.Duty.SERVING) {
        new Administration(aggregator.directory()).resume(node.id());
      }
    }
    return view;
  }

  private static List<String> whatIsWrong(Site site, ClusterView view) {
    List<String> wrong = new ArrayList<>();
    for (Machine machine : site.machines()) {
      if (!serves(machine, view)) {
        wrong.add(machine + " does not serve");
      }
    }
    List<UUID> aggregators = site.aggregators().stream().map(Machine::nodeId).toList();
    if (view.voters().size() != (aggregators.size() < 3 ? 1 : 3)
        || !aggregators.containsAll(view.voters())) {
      wrong.add("the voters are " + view.voters());
    }
    Survey survey = new Survey(view);
    for (PlacedPartition partition : survey.partitions()) {
      if (!isWhole(survey, partition)) {
        Placement placement = partition.placement();
        wrong.add(partition + ": " + placement);
        placement
            .copies()
            .forEach(leaf -> wrong.add("  " + leaf + ": " + survey.report(partition, leaf)));
      }
    }
    return wrong;
  }

  private static boolean serves(Machine machine, ClusterView view) {
    return machine.isReady()
        && view.catalog()
            .node(machine.nodeId())
            .filter(entry -> entry.online() && entry.duty() == NodeEntry.Duty.SERVING)
            .isPresent();
  }

  private static boolean isWhole(Survey survey, PlacedPartition partition) {
    Placement placement = partition.placement();
    return survey.isServed(partition)
        && !partition.isMoving()
        && placement.successor() == null
        && placement.inSync().size() == partition.database().redundancy().replicas()
        && placement.copies().stream()
            .filter(leaf -> !leaf.equals(placement.primary()))
            .allMatch(leaf -> survey.reports(partition, leaf, CopyReport.State.FOLLOWING));
  }
}
