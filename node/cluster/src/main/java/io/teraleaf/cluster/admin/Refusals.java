package io.teraleaf.cluster.admin;

import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.placement.Dealing;
import io.teraleaf.cluster.placement.PlacedPartition;
import io.teraleaf.cluster.placement.Stopping;
import io.teraleaf.cluster.placement.Survey;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.List;
import java.util.UUID;

/** The checks that an intention must pass before it is recorded. Each refusal says what to do. */
final class Refusals {
  private Refusals() {}

  static void checkDrain(Survey survey, NodeEntry leaf) {
    int others = otherReceivers(survey, leaf).size();
    for (PlacedPartition partition : survey.partitions()) {
      int replicas = partition.database().redundancy().replicas();
      if (partition.placement().copies().contains(leaf.id()) && others < replicas) {
        throw refusal(
            "Leaf %s cannot be drained: database '%s' has REPLICAS %d, and %d of the other leaves can take copies. %s",
            leaf.address(),
            partition.database().name(),
            replicas,
            others,
            others == 0 ? "Add a leaf" : "Add a leaf or lower REPLICAS");
      }
    }
  }

  static void checkRemoval(Survey survey, NodeEntry node, UUID self) {
    if (node.id().equals(self)) {
      throw refusal(
          "Aggregator %s cannot remove itself. Connect to another aggregator", node.address());
    }
    checkCopiesRemain(survey, node);
    List<UUID> voters = survey.view().voters();
    long votes = voters.stream().filter(id -> !id.equals(node.id()) && survey.isOnline(id)).count();
    // A sole voter passes its vote on before it goes.
    if (voters.size() > 1 && voters.contains(node.id()) && votes <= voters.size() / 2) {
      throw refusal(
          "Aggregator %s cannot be removed: the majority needs its vote. First start or remove the aggregators that are offline",
          node.address());
    }
  }

  private static void checkCopiesRemain(Survey survey, NodeEntry node) {
    List<PlacedPartition> last =
        survey.partitions().stream()
            .filter(each -> each.placement().inSync().contains(node.id()))
            .filter(each ->
                survey.soundCopies(each).stream()
                    .allMatch(leaf ->
                        leaf.equals(node.id()) || survey.dutyOf(leaf) == NodeEntry.Duty.LEAVING))
            .toList();
    if (!last.isEmpty()) {
      throw refusal(
          "Leaf %s cannot be removed: it has the last in-sync copy of %s. %s",
          node.address(),
          Stopping.describe(last),
          node.online()
              ? "Move its copies with DRAIN LEAF first"
              : "Start it and use DRAIN LEAF, or give the rows up with DROP DATABASE of "
                  + last.stream().map(each -> each.database().name()).distinct().toList());
    }
    int others = otherReceivers(survey, node).size();
    for (PlacedPartition partition : survey.partitions()) {
      int fewest = partition.database().redundancy().minInSync();
      if (survey.isSound(partition, node.id()) && others < fewest) {
        throw refusal(
            "Leaf %s cannot be removed: database '%s' has MIN_IN_SYNC %d, and %d of the other leaves can take copies. Add a leaf or lower MIN_IN_SYNC",
            node.address(), partition.database().name(), fewest, others);
      }
    }
  }

  /** A layout that is worked out around an absent leaf would be wrong as soon as it returns. */
  static void checkRebalance(Survey survey, Database database) {
    for (Placement placement : database.partitions()) {
      for (UUID leaf : placement.target()) {
        if (!survey.isOnline(leaf)) {
          throw refusal(
              "Database '%s' cannot be rebalanced: it has copies on leaf %s, which is offline. Start or remove that leaf",
              database.name(), survey.nameOf(leaf));
        }
      }
    }
  }

  private static List<NodeEntry> otherReceivers(Survey survey, NodeEntry node) {
    return Dealing.receivers(survey.catalog()).stream()
        .filter(leaf -> !leaf.id().equals(node.id()))
        .toList();
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static SqlException refusal(String format, Object... arguments) {
    return new SqlException(ErrorCode.OPERATION_REFUSED, format.formatted(arguments));
  }
}
