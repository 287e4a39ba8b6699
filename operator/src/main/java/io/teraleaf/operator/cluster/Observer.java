package io.teraleaf.operator.cluster;

import io.teraleaf.crds.cluster.TeraleafCluster;
import io.teraleaf.operator.database.DatabaseException;
import io.teraleaf.operator.database.Listing;
import io.teraleaf.operator.database.Session;
import io.teraleaf.operator.model.PodStates;
import io.teraleaf.operator.model.Seat;
import io.teraleaf.operator.plan.ClaimState;
import io.teraleaf.operator.plan.Observation;
import io.teraleaf.operator.plan.PodState;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Gathers what the planner is to know of a cluster. */
final class Observer {
  private final Function<TeraleafCluster, Session> sessions;
  private final Function<TeraleafCluster, Session> rootSessions;
  private final Recent recent;
  private final InstantSource clock;

  Observer(
      Function<TeraleafCluster, Session> sessions,
      Function<TeraleafCluster, Session> rootSessions,
      Recent recent,
      InstantSource clock) {
    this.rootSessions = rootSessions;
    this.sessions = sessions;
    this.recent = recent;
    this.clock = clock;
  }

  /** The database is asked after Kubernetes, so that its word is the later one. */
  Observation observe(Belongings belongings, boolean foundingRecorded) {
    TeraleafCluster cluster = belongings.cluster();
    Optional<Listing> listing = Optional.empty();
    String silence = "No aggregator is ready";
    if (belongings.pods().values().stream().anyMatch(PodStates::isReady)) {
      try {
        listing = Optional.of(list(cluster));
      } catch (DatabaseException e) {
        silence = e.getMessage();
      }
    }
    Map<Seat, PodState> pods = new TreeMap<>();
    belongings.pods().forEach((seat, pod) -> pods.put(seat, PodState.of(pod)));
    Map<Seat, ClaimState> claims = new TreeMap<>();
    belongings.claims().forEach((seat, claim) -> claims.put(seat, ClaimState.of(claim)));
    Instant now = clock.instant();
    return new Observation(
        cluster.getMetadata().getName(),
        cluster.getSpec(),
        foundingRecorded,
        InitialRestore.isPending(cluster),
        pods,
        claims,
        listing,
        silence,
        recent.refusals(cluster, now),
        now);
  }

  /** Only root can tell what is wrong with an account that the operator cannot use. */
  private Listing list(TeraleafCluster cluster) {
    try (Session session = sessions.apply(cluster)) {
      return Listing.read(session);
    } catch (DatabaseException e) {
      if (!e.isDenial()) {
        throw e;
      }
    }
    try (Session session = rootSessions.apply(cluster)) {
      return Listing.read(session);
    }
  }

  /** For a cluster that has nothing of its own yet. */
  Observation blank(TeraleafCluster cluster) {
    return new Observation(
        cluster.getMetadata().getName(),
        cluster.getSpec(),
        false,
        false,
        Map.of(),
        Map.of(),
        Optional.empty(),
        "",
        Map.of(),
        clock.instant());
  }
}
