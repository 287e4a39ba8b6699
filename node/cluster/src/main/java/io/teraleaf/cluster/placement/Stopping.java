package io.teraleaf.cluster.placement;

import io.teraleaf.cluster.catalog.ClusterView;
import io.teraleaf.cluster.catalog.NodeEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;

/** Tells whether a node can stop now without a statement failing or waiting for a failover. */
public final class Stopping {
  /** The gravest first. A handover removes the last two. */
  public enum Reason {
    LAST_COPY,
    MIN_IN_SYNC,
    MAJORITY,
    LEADS_PARTITIONS,
    LEADS_CLUSTER
  }

  public record Objection(Reason reason, String detail) {}

  private Stopping() {}

  /**
   * The gravest first. Other nodes that are handing over count as stopped, so that two are never
   * both told to go ahead when only one may.
   */
  public static List<Objection> objections(Survey survey, UUID node) {
    if (!survey.isOnline(node)) {
      return List.of();
    }
    Predicate<UUID> stays =
        other ->
            !other.equals(node)
                && survey.isOnline(other)
                && survey.dutyOf(other) != NodeEntry.Duty.HANDING_OVER;
    List<PlacedPartition> last = new ArrayList<>();
    List<PlacedPartition> tooFew = new ArrayList<>();
    for (PlacedPartition partition : survey.partitions()) {
      if (survey.isSound(partition, node)) {
        long others = survey.soundCopies(partition).stream().filter(stays).count();
        if (others < partition.database().redundancy().minInSync()) {
          (others == 0 ? last : tooFew).add(partition);
        }
      }
    }
    List<Objection> objections = new ArrayList<>();
    object(objections, Reason.LAST_COPY, "It has the last in-sync copy of %s", last);
    object(
        objections, Reason.MIN_IN_SYNC, "Fewer than MIN_IN_SYNC copies would remain of %s", tooFew);
    List<UUID> voters = survey.view().voters();
    long votes = voters.stream().filter(stays).count();
    boolean canPassVoteOn = voters.size() == 1 && hasOtherLeader(survey);
    if (voters.contains(node) && votes <= voters.size() / 2 && !canPassVoteOn) {
      objections.add(
          new Objection(
              Reason.MAJORITY,
              "%d of %d voting aggregators would remain, which is no majority"
                  .formatted(votes, voters.size())));
    }
    object(objections, Reason.LEADS_PARTITIONS, "It leads %s", ledBy(survey, node));
    if (node.equals(survey.view().leader())) {
      objections.add(new Objection(Reason.LEADS_CLUSTER, "It leads the cluster"));
    }
    return objections;
  }

  private static void object(
      List<Objection> objections, Reason reason, String format, List<PlacedPartition> partitions) {
    if (!partitions.isEmpty()) {
      objections.add(new Objection(reason, format.formatted(describe(partitions))));
    }
  }

  /** Names the first of some partitions, and counts the rest. */
  public static String describe(List<PlacedPartition> partitions) {
    return partitions.getFirst()
        + (partitions.size() == 1 ? "" : " and " + (partitions.size() - 1) + " more");
  }

  public static List<PlacedPartition> ledBy(Survey survey, UUID node) {
    return survey.partitions().stream()
        .filter(each -> each.placement().primary().equals(node) && survey.isSound(each, node))
        .toList();
  }

  /** Whether a node that has been given a duty still has something to hand over. */
  public static boolean leadsWhatOthersCould(ClusterView view, UUID node) {
    Survey survey = new Survey(view);
    return ledBy(survey, node).stream().anyMatch(partition -> hasRelief(survey, partition))
        || (node.equals(view.leader()) && hasOtherLeader(survey))
        || isOneOfTwoVoters(view, node);
  }

  /** Whether an in-sync copy should lead rather than the primary. */
  public static boolean hasRelief(Survey survey, PlacedPartition partition) {
    int own = survey.reluctance(partition, partition.placement().primary());
    return survey.soundCopies(partition).stream()
        .anyMatch(leaf -> survey.reluctance(partition, leaf) < own);
  }

  /** A sole voter hands over by way of a group of two, which needs both. */
  public static boolean isOneOfTwoVoters(ClusterView view, UUID node) {
    return view.voters().size() == 2 && view.voters().contains(node);
  }

  /** Whether another aggregator could lead the cluster. */
  public static boolean hasOtherLeader(Survey survey) {
    return survey.catalog().aggregators().stream()
        .anyMatch(other ->
            other.online()
                && other.duty() == NodeEntry.Duty.SERVING
                && !other.id().equals(survey.view().leader()));
  }
}
