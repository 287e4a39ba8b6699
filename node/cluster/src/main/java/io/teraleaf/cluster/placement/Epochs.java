package io.teraleaf.cluster.placement;

import io.teraleaf.cluster.catalog.CopyReport;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Placement;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/** The rule that gives a primary to each partition without one: at first, and after a failure. */
final class Epochs {
  private Epochs() {}

  static Map<PartitionId, Placement> start(Survey survey) {
    Map<PartitionId, Placement> changes = new LinkedHashMap<>();
    Loads primaries = Loads.ofPrimaries(survey.catalog());
    for (Database database : survey.catalog().databases().values()) {
      Loads loads = primaries.within(database);
      for (PlacedPartition partition : PlacedPartition.allOf(database)) {
        if (!survey.isLed(partition)) {
          (partition.placement().isPlanned()
                  ? first(survey, partition)
                  : next(survey, partition, loads))
              .ifPresent(placement -> changes.put(partition.id(), placement));
        }
      }
    }
    return changes;
  }

  /** Waits for the empty copies on all leaves that are online, and starts without the others. */
  private static Optional<Placement> first(Survey survey, PlacedPartition partition) {
    Placement placement = partition.placement();
    List<UUID> awaited =
        placement.copies().stream()
            .filter(leaf -> survey.isOnline(leaf) && !survey.isDamaged(partition, leaf))
            .toList();
    if (awaited.isEmpty()) {
      return partition.isMoving() ? Optional.of(placement.replanned()) : Optional.empty();
    }
    return awaited.stream()
            .allMatch(leaf -> survey.reports(partition, leaf, CopyReport.State.FOLLOWING))
        ? survey.node(awaited.getFirst()).map(leaf -> placement.nextEpoch(leaf, awaited))
        : Optional.empty();
  }

  private static Optional<Placement> next(Survey survey, PlacedPartition partition, Loads loads) {
    Placement placement = partition.placement();
    Optional<NodeEntry> promoted =
        placement.inSync().stream()
            .filter(leaf -> survey.isPromotable(partition, leaf))
            .min(
                Comparator.<UUID, Boolean>comparing(leaf -> !leaf.equals(placement.successor()))
                    // Unasked, a primary resigns because it cannot write its log.
                    .thenComparing(
                        leaf -> survey.hasResigned(partition) && leaf.equals(placement.primary()))
                    .thenComparing(
                        leaf -> survey.report(partition, leaf).orElseThrow(),
                        Comparator.comparingLong(CopyReport::lastEpoch)
                            .thenComparingLong(CopyReport::lastSequence)
                            .reversed())
                    .thenComparingInt(leaf -> survey.reluctance(partition, leaf))
                    .thenComparing(leaf -> !leaf.equals(placement.primary()))
                    .thenComparing(loads::ofNext))
            .flatMap(survey::node);
    promoted.ifPresent(leaf ->
        loads.move(
            Objects.requireNonNullElse(placement.successor(), placement.primary()), leaf.id()));
    return promoted.map(leaf -> placement.nextEpoch(leaf, survey.soundCopies(partition)));
  }
}
