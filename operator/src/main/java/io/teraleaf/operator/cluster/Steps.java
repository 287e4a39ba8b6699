package io.teraleaf.operator.cluster;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.teraleaf.operator.database.DatabaseException;
import io.teraleaf.operator.database.Session;
import io.teraleaf.operator.model.Blueprint;
import io.teraleaf.operator.model.Fixtures;
import io.teraleaf.operator.model.Names;
import io.teraleaf.operator.model.Seat;
import io.teraleaf.operator.numa.LeafPlacement;
import io.teraleaf.operator.plan.Step;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Carries a step out. One that is refused fails with an {@link Obstacle}. */
final class Steps {
  private static final int SYNTAX_ERROR = 1064;
  private static final int OPERATION_REFUSED = 9020;

  private final KubernetesClient client;
  private final Belongings belongings;
  private final Blueprint blueprint;
  private final LeafPlacement placement;
  private final Supplier<Session> sessions;
  private final Supplier<Session> rootSessions;

  Steps(
      KubernetesClient client,
      Belongings belongings,
      Blueprint blueprint,
      LeafPlacement placement,
      Supplier<Session> sessions,
      Supplier<Session> rootSessions) {
    this.placement = placement;
    this.client = client;
    this.belongings = belongings;
    this.blueprint = blueprint;
    this.sessions = sessions;
    this.rootSessions = rootSessions;
  }

  void take(Step step) {
    String reason =
        switch (step) {
          case Step.GrowClaim _ -> "VolumeCannotGrow";
          case Step.CreatePod _, Step.RestartPod _ -> "PodRefused";
          default -> "ObjectRefused";
        };
    Obstacle.onRefusal(reason, () -> run(step));
  }

  private void run(Step step) {
    switch (step) {
      case Step.Idle _ -> {}
      case Step.CreateClaim(Seat seat) ->
          belongings.create(new Fixtures(belongings.cluster()).claim(seat));
      case Step.GrowClaim(Seat seat, String size) ->
          belongings.merge(
              claim(seat),
              Map.of(),
              Map.of("spec", Map.of("resources", Map.of("requests", Map.of("storage", size)))));
      case Step.RetireClaim(Seat seat) ->
          belongings.merge(
              claim(seat), Map.of("annotations", Map.of(Names.RETIRED, "true")), Map.of());
      case Step.DeleteClaim(Seat seat) -> client.resource(claim(seat)).delete();
      case Step.CreatePod(Seat seat, boolean founder) ->
          belongings.create(placement.pod(seat, shape -> blueprint.pod(seat, founder, shape)));
      case Step.TellZone(Seat seat) ->
          belongings.merge(
              pod(seat), Map.of("annotations", Map.of(Names.ZONE, zoneOf(pod(seat)))), Map.of());
      case Step.RestartPod(Seat seat) -> {
        rehearse(blueprint.pod(seat, false));
        client.resource(pod(seat)).delete();
      }
      case Step.DeletePods(List<Seat> seats) ->
          seats.forEach(seat -> client.resource(pod(seat)).delete());
      case Step.Administer(String sql) ->
          execute(sessions, sql, e -> e.code() == OPERATION_REFUSED || e.code() == SYNTAX_ERROR);
      case Step.Declare(String sql) -> execute(sessions, sql, DatabaseException::isAnswer);
      // It comes before the steps for pods and claims, which no failure of its may hold up.
      case Step.MendAccount(String sql) -> execute(rootSessions, sql, _ -> true);
    }
  }

  /** A pod that passes every check is refused only for the name and quota of the one it follows. */
  private void rehearse(Pod successor) {
    try {
      client.resource(successor).dryRun().create();
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_CONFLICT
          && !String.valueOf(e.getMessage()).contains("exceeded quota")) {
        throw e;
      }
    }
  }

  /** An operator that is confined to a namespace may not read Nodes, and then knows no zones. */
  private String zoneOf(Pod pod) {
    try {
      Node node = client.nodes().withName(pod.getSpec().getNodeName()).get();
      String zone =
          node == null ? "" : node.getMetadata().getLabels().getOrDefault(Names.ZONE_LABEL, "");
      return zone.isEmpty() ? Names.NO_ZONE : zone;
    } catch (KubernetesClientException e) {
      if (e.getCode() == HttpURLConnection.HTTP_FORBIDDEN) {
        return Names.NO_ZONE;
      }
      throw e;
    }
  }

  private static void execute(
      Supplier<Session> as, String sql, Predicate<DatabaseException> isRefusal) {
    try (Session session = as.get()) {
      session.execute(sql);
    } catch (DatabaseException e) {
      if (isRefusal.test(e)) {
        throw new Obstacle("DatabaseRefused", e.getMessage());
      }
      throw e;
    }
  }

  private Pod pod(Seat seat) {
    return Objects.requireNonNull(belongings.pods().get(seat));
  }

  private PersistentVolumeClaim claim(Seat seat) {
    return Objects.requireNonNull(belongings.claims().get(seat));
  }
}
