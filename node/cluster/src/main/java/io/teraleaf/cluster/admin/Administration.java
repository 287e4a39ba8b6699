package io.teraleaf.cluster.admin;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.ClusterView;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.catalog.Redundancy;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.placement.Dealing;
import io.teraleaf.cluster.placement.Survey;
import io.teraleaf.cluster.placement.Targets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.function.Function;

/**
 * Records an administrator's intentions in the catalog, for the planner to carry out. Each method
 * either refuses and changes nothing, or gives the work that is then under way. Asking again for
 * the same is harmless.
 */
public final class Administration {
  private final Directory directory;

  public Administration(Directory directory) {
    this.directory = directory;
  }

  /** Moves primaries and the leadership away from a node, until it restarts or is resumed. */
  public Operation handOver(UUID id) {
    Catalog changed =
        directory.change(catalog ->
            // The other duties hand over as well, and must outlast a restart.
            catalog
                .node(id)
                .filter(node -> node.online() && node.duty() == NodeEntry.Duty.SERVING)
                .map(node -> duty(node, NodeEntry.Duty.HANDING_OVER))
                .orElse(List.of()));
    long life = changed.node(id).map(NodeEntry::life).orElse(0L);
    return new Operation(directory, survey -> Remainders.ofHandover(survey, id, life));
  }

  /** Moves all copies off a leaf, which gets none until it is resumed. */
  public Operation drain(UUID id) {
    change(survey ->
        survey
            .node(id)
            .filter(leaf ->
                leaf.duty() != NodeEntry.Duty.DRAINING && leaf.duty() != NodeEntry.Duty.LEAVING)
            .map(leaf -> {
              Refusals.checkDrain(survey, leaf);
              return duty(leaf, NodeEntry.Duty.DRAINING);
            })
            .orElse(List.of()));
    return new Operation(directory, survey -> Remainders.ofDrain(survey, id));
  }

  /** Takes a node out of the cluster for good, once its copies have moved or been given up. */
  public Operation remove(UUID id) {
    change(survey ->
        survey
            .node(id)
            .filter(node -> node.duty() != NodeEntry.Duty.LEAVING)
            .map(node -> {
              Refusals.checkRemoval(survey, node, directory.self().id());
              return duty(node, NodeEntry.Duty.LEAVING);
            })
            .orElse(List.of()));
    return new Operation(directory, survey -> Remainders.ofRemoval(survey, id));
  }

  /** Ends a node's duty. The copies that have left it stay where they are. */
  public Operation resume(UUID id) {
    directory.change(catalog ->
        catalog
            .node(id)
            .filter(node -> node.duty() != NodeEntry.Duty.SERVING)
            .map(node ->
                List.<CatalogChange>of(
                    new CatalogChange.PutNode(node.withDuty(NodeEntry.Duty.SERVING)),
                    new CatalogChange.Place(
                        node.duty() == NodeEntry.Duty.HANDING_OVER
                            ? Map.of()
                            : Targets.keepOn(catalog, id))))
            .orElse(List.of()));
    return new Operation(directory, _ -> Optional.empty());
  }

  /** Spreads the copies of a database, or of all, evenly over the leaves. */
  public Operation rebalance(Optional<String> database) {
    Function<Catalog, List<Database>> chosen =
        catalog ->
            database
                .map(name -> List.of(catalog.visible().requireDatabase(name)))
                .orElseGet(() -> List.copyOf(catalog.visible().databases().values()));
    change(survey -> {
      List<Database> databases = chosen.apply(survey.catalog());
      databases.forEach(each -> Refusals.checkRebalance(survey, each));
      Map<PartitionId, Placement> targets = Targets.rebalance(survey.catalog(), databases);
      return targets.isEmpty() ? List.of() : List.of(new CatalogChange.Place(targets));
    });
    return new Operation(
        directory, survey -> Remainders.ofRebalance(survey, chosen.apply(survey.catalog())));
  }

  /** A number that is not given stays as it is. */
  public Operation setRedundancy(String name, OptionalInt replicas, OptionalInt minInSync) {
    directory.change(catalog -> {
      Redundancy before = catalog.visible().requireDatabase(name).redundancy();
      Redundancy after =
          Dealing.checked(replicas.orElse(before.replicas()), minInSync.orElse(before.minInSync()));
      int leaves = Dealing.receivers(catalog).size();
      if (after.replicas() > Math.max(before.replicas(), leaves)) {
        throw Dealing.tooFewLeaves(after.replicas(), leaves);
      }
      return after.equals(before)
          ? List.of()
          : List.of(new CatalogChange.SetRedundancy(name, after));
    });
    // Lowering MIN_IN_SYNC is the remedy for missing copies, so it must not wait for them.
    return new Operation(
        directory,
        survey ->
            replicas.isEmpty()
                ? Optional.empty()
                : Remainders.ofCopies(survey, List.of(survey.catalog().requireDatabase(name))));
  }

  private void change(Function<Survey, List<CatalogChange>> change) {
    ClusterView view = directory.view();
    directory.change(catalog -> change.apply(new Survey(view, catalog)));
  }

  private static List<CatalogChange> duty(NodeEntry node, NodeEntry.Duty duty) {
    return List.of(new CatalogChange.PutNode(node.withDuty(duty)));
  }
}
