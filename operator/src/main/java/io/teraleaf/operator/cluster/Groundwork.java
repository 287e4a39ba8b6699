package io.teraleaf.operator.cluster;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.teraleaf.crds.cluster.TeraleafCluster;
import io.teraleaf.operator.database.ListedDatabase;
import io.teraleaf.operator.model.Blueprint;
import io.teraleaf.operator.model.Credentials;
import io.teraleaf.operator.model.Fixtures;
import io.teraleaf.operator.model.Names;
import io.teraleaf.operator.model.Ownership;
import io.teraleaf.operator.model.Passwords;
import io.teraleaf.operator.model.Revisions;
import io.teraleaf.operator.model.Role;
import io.teraleaf.operator.model.Seat;
import io.teraleaf.operator.plan.Observation;
import io.teraleaf.operator.plan.SeatState;
import io.teraleaf.operator.report.Finding;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Sees to all that a cluster needs beside its pods and claims. It writes only what differs. */
final class Groundwork {
  record Foundation(Blueprint blueprint, Passwords passwords) {}

  private final Belongings belongings;
  private final TeraleafCluster cluster;
  private final Fixtures fixtures;
  private final ClusterSecrets secrets;
  private final Optional<ConfigMap> joinAddresses;

  Groundwork(Belongings belongings) {
    this.belongings = belongings;
    cluster = belongings.cluster();
    fixtures = new Fixtures(cluster);
    secrets = new ClusterSecrets(belongings);
    joinAddresses = belongings.get(ConfigMap.class, Names.of(cluster).configMap());
  }

  /**
   * Whether a deleted resource of this name is still being cleared away. What is on its way out
   * must be neither adopted nor taken for a sign that the cluster exists.
   */
  boolean awaitsCleanup() {
    List<HasMetadata> objects =
        Stream.of(
                belongings.pods().values(),
                belongings.claims().values(),
                secrets.generated(),
                joinAddresses.stream().toList())
            .<HasMetadata>flatMap(Collection::stream)
            .toList();
    boolean isNew = objects.stream().noneMatch(object -> Ownership.owns(cluster, object));
    return objects.stream()
        .anyMatch(object ->
            Ownership.isLeftOver(cluster, object) || (isNew && object.isMarkedForDeletion()));
  }

  boolean recordsFounding() {
    return joinAddresses.filter(fixtures::recordsFounding).isPresent();
  }

  /** This is done even while the cluster is paused, or a change to Retain would not protect it. */
  List<Finding> followDeletionPolicy() {
    boolean owned = Ownership.deletesData(cluster);
    return problemsOf(
        Stream.<HasMetadata>concat(
                belongings.claims().values().stream(), secrets.generated().stream())
            .toList(),
        object -> belongings.setOwned(object, owned));
  }

  /** What pods cannot start without. Fails with an {@link Obstacle} if some of it cannot be had. */
  Foundation layFoundation(Observation seen, String image) {
    belongings.pods().values().forEach(pod -> belongings.setOwned(pod, true));
    Credentials credentials = secrets.credentials();
    String authority = secrets.certificates(seen.now());
    secrets.checkS3Keys();
    secrets.checkClientCertificate();
    belongings.apply(fixtures.nodesService());
    List<Seat> aggregators = seats(seen, Role.AGGREGATOR).map(SeatState::seat).toList();
    ConfigMap desired = fixtures.joinAddresses(aggregators, seen.founded());
    if (joinAddresses
        .map(belongings::requireOwn)
        .filter(
            stored -> stored.getData().equals(desired.getData()) && Ownership.owns(cluster, stored))
        .isEmpty()) {
      belongings.write(desired);
    }
    return new Foundation(
        new Blueprint(
            cluster,
            image,
            credentials.passwordKey(),
            Revisions.of(List.of(credentials.clusterSecret(), authority))),
        secrets.passwords(credentials));
  }

  /** What pods can do without, so that its problems are only reported. */
  List<Finding> furnish(Observation seen) {
    // A leaf is ready before its copies have caught up, and none may be evicted until they have.
    boolean leafToSpare =
        seen.listing()
            .filter(listing -> !listing.databases().stream().allMatch(ListedDatabase::hasAllCopies))
            .isEmpty();
    return problemsOf(
        List.of(
            fixtures.clientService(),
            fixtures.consoleService(),
            fixtures.budget(Role.AGGREGATOR, (int) seats(seen, Role.AGGREGATOR).count() - 1),
            fixtures.budget(
                Role.LEAF, (int) seats(seen, Role.LEAF).count() - (leafToSpare ? 1 : 0))),
        belongings::apply);
  }

  private static List<Finding> problemsOf(List<HasMetadata> objects, Consumer<HasMetadata> write) {
    List<Finding> problems = new ArrayList<>();
    for (HasMetadata object : objects) {
      try {
        Obstacle.onRefusal("ObjectRefused", () -> write.accept(object));
      } catch (Obstacle e) {
        problems.add(e.finding());
      }
    }
    return problems;
  }

  private static Stream<SeatState> seats(Observation seen, Role role) {
    return seen.seats().stream()
        .filter(
            state -> state.seat().role() == role && (state.wanted() || state.claim().isPresent()));
  }
}
