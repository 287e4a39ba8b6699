package io.teraleaf.operator.cluster;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.teraleaf.crds.cluster.ClusterStatus;
import io.teraleaf.crds.cluster.Leaves;
import io.teraleaf.crds.cluster.Placement;
import io.teraleaf.crds.cluster.PlacementStatus;
import io.teraleaf.crds.cluster.TeraleafCluster;
import io.teraleaf.operator.database.DatabaseException;
import io.teraleaf.operator.database.Row;
import io.teraleaf.operator.database.Session;
import io.teraleaf.operator.model.Seat;
import io.teraleaf.operator.numa.HostReader;
import io.teraleaf.operator.numa.LeafPlacement;
import io.teraleaf.operator.numa.LeafReport;
import io.teraleaf.operator.numa.Scene;
import io.teraleaf.operator.plan.Observation;
import io.teraleaf.operator.plan.SeatState;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Gathers what leaves are placed by. A cluster that has no use for it costs no request. */
final class Placements {
  private final HostReader hosts;
  private final Function<TeraleafCluster, Session> sessions;

  Placements(KubernetesClient client, Function<TeraleafCluster, Session> sessions) {
    hosts = new HostReader(client);
    this.sessions = sessions;
  }

  LeafPlacement of(Belongings belongings, Observation seen) {
    TeraleafCluster cluster = belongings.cluster();
    Leaves leaves = seen.spec().leaves();
    PlacementStatus status =
        Optional.ofNullable(cluster.getStatus())
            .map(ClusterStatus::placement)
            .orElse(PlacementStatus.NONE);
    boolean pins =
        leaves.placement().numaPolicy() != Placement.NumaPolicy.NONE && !seen.spec().hibernate();
    boolean asks = seen.listing().isPresent() && (pins || !status.rejections().isEmpty());
    return new LeafPlacement(
        new Scene(
            leaves,
            status,
            Objects.requireNonNullElse(seen.spec().copies(), Math.min(2, leaves.count())),
            seen.seats().stream().map(SeatState::seat).toList(),
            belongings.pods(),
            asks ? reports(cluster) : Map.of(),
            pins ? hosts.read(leaves.scheduling().nodeSelector()) : Optional.empty(),
            seen.now()));
  }

  private Map<Seat, LeafReport> reports(TeraleafCluster cluster) {
    Map<Seat, LeafReport> reports = new HashMap<>();
    try (Session session = sessions.apply(cluster)) {
      for (Row row : session.query("SELECT * FROM information_schema.LEAVES")) {
        Seat.at(cluster.getMetadata().getName(), row.text("HOST"))
            .ifPresent(seat ->
                reports.merge(
                    seat, LeafReport.of(row), (first, second) -> first.online() ? first : second));
      }
      return reports;
    } catch (DatabaseException _) {
      // The Ready condition tells of that.
      return Map.of();
    }
  }
}
