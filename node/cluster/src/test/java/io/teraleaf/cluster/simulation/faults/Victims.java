package io.teraleaf.cluster.simulation.faults;

import io.teraleaf.cluster.catalog.ClusterView;
import io.teraleaf.cluster.simulation.machines.Health;
import io.teraleaf.cluster.simulation.machines.Machine;
import io.teraleaf.cluster.simulation.machines.Site;
import io.teraleaf.cluster.simulation.runtime.Chance;
import io.teraleaf.cluster.simulation.runtime.Waits;
import io.teraleaf.cluster.simulation.workload.Schema;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Chooses the machines that faults strike. */
final class Victims {
  /** In which a change of an in-sync set that is under way becomes visible. */
  private static final Duration CALM = Duration.ofSeconds(1);

  /** Those whose process a fault has taken. */
  final Set<Machine> stopped = new HashSet<>();

  private final Site site;
  private Machine last;

  Victims(Site site) {
    this.site = site;
  }

  List<Machine> running() {
    return site.machines().stream().filter(machine -> !stopped.contains(machine)).toList();
  }

  List<Machine> withOtherLeaves(Machine first) {
    return Stream.concat(
            Stream.of(first), running().stream().filter(machine -> machine.role().isLeaf()))
        .distinct()
        .toList();
  }

  /** It favours the last victim, the leader and the leaves. */
  Optional<Machine> pick(Fault.Part part) {
    List<Machine> fit =
        running().stream()
            .filter(machine -> part != Fault.Part.LEAF || machine.role().isLeaf())
            .toList();
    Predicate<Machine> favoured =
        Chance.oneOf(
            List.of(
                machine -> machine.equals(last),
                Machine::leads,
                machine -> machine.role().isLeaf(),
                _ -> true));
    List<Machine> choices = fit.stream().filter(favoured).toList();
    if (fit.isEmpty()) {
      return Optional.empty();
    }
    last = Chance.oneOf(choices.isEmpty() ? fit : choices);
    return Optional.of(last);
  }

  /** Waits until the cluster is whole, and picks a machine whose loss must then lose nothing. */
  Optional<Machine> spare() {
    Health.await(site);
    Waits.pause(CALM);
    ClusterView view = Health.await(site);
    int replicas = view.catalog().requireDatabase(Schema.DATABASE).redundancy().replicas();
    return Optional.of(Chance.oneOf(site.machines()))
        .filter(machine -> replicas > 1 || !machine.role().isLeaf())
        .filter(machine -> !view.voters().equals(List.of(machine.nodeId())));
  }
}
