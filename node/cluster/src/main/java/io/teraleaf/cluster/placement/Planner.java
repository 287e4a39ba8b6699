package io.teraleaf.cluster.placement;

import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.ClusterView;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Placement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Turns what the leader knows into the next changes to the catalog. Each rule looks at the same
 * view and takes a partition one step; the most urgent rule that wants a partition gets it. One
 * thread at a time may plan, and a plan may be thrown away.
 */
public final class Planner {
  private final Duration redundancyDelay;
  private final Handovers handovers = new Handovers();

  /** A leaf that has been offline for {@code redundancyDelay} has its copies made elsewhere. */
  public Planner(Duration redundancyDelay) {
    this.redundancyDelay = redundancyDelay;
  }

  /** Empty if nothing can be done until the view changes. */
  public List<CatalogChange> plan(ClusterView view) {
    Survey survey = new Survey(view);
    Map<PartitionId, Placement> placements = new LinkedHashMap<>();
    for (Map<PartitionId, Placement> wanted :
        List.of(
            Epochs.start(survey),
            Targets.repair(survey, redundancyDelay),
            handovers.plan(survey),
            Moves.drop(survey),
            Moves.add(survey))) {
      wanted.forEach(placements::putIfAbsent);
    }
    List<CatalogChange> changes = new ArrayList<>();
    if (!placements.isEmpty()) {
      changes.add(new CatalogChange.Place(placements));
    }
    for (NodeEntry node : survey.catalog().nodes()) {
      if (node.duty() == NodeEntry.Duty.LEAVING && hasNothingLeft(survey, node.id())) {
        changes.add(new CatalogChange.RemoveNode(node.id()));
      }
    }
    return changes;
  }

  private static boolean hasNothingLeft(Survey survey, UUID node) {
    // Whoever sees it gone may stop it.
    return !node.equals(survey.view().leader())
        && !Stopping.isOneOfTwoVoters(survey.view(), node)
        && survey.partitions().stream()
            .map(PlacedPartition::placement)
            .noneMatch(each -> each.copies().contains(node) || each.target().contains(node));
  }
}
