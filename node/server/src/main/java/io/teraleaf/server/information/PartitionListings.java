package io.teraleaf.server.information;

import io.teraleaf.cluster.admin.PartitionHealth;
import io.teraleaf.cluster.catalog.CopyReport;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.placement.Handovers;
import io.teraleaf.cluster.placement.PlacedPartition;
import io.teraleaf.cluster.placement.Survey;
import io.teraleaf.cluster.placement.Targets;
import io.teraleaf.sql.session.SystemTable;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The system tables about partitions and their copies, from the leader's view. */
final class PartitionListings {
  private enum CopyState {
    IN_SYNC,
    CATCHING_UP,
    BUILDING,
    WAITING,
    OFFLINE,
    DAMAGED
  }

  private record Copy(Survey survey, PlacedPartition partition, UUID leaf) {
    Placement placement() {
      return partition.placement();
    }

    Optional<NodeEntry> node() {
      return survey.node(leaf);
    }

    CopyState state() {
      if (!placement().copies().contains(leaf)) {
        return CopyState.WAITING;
      }
      if (!survey.isOnline(leaf)) {
        return CopyState.OFFLINE;
      }
      if (survey.isDamaged(partition, leaf)) {
        return CopyState.DAMAGED;
      }
      if (placement().inSync().contains(leaf)) {
        return CopyState.IN_SYNC;
      }
      return survey.reports(partition, leaf, CopyReport.State.FOLLOWING)
          ? CopyState.CATCHING_UP
          : CopyState.BUILDING;
    }
  }

  private record Summary(Survey survey, Database database, List<PartitionHealth> states) {
    long count(PartitionHealth state) {
      return states.stream().filter(state::equals).count();
    }

    boolean isBalanced() {
      return PlacedPartition.allOf(database).stream().noneMatch(PlacedPartition::isMoving)
          && Targets.rebalance(survey.catalog(), List.of(database)).isEmpty()
          && Handovers.areSettled(survey, database);
    }
  }

  private final Supplier<Survey> surveys;

  PartitionListings(Supplier<Survey> surveys) {
    this.surveys = surveys;
  }

  SystemTable partitions() {
    return new ListedTable<Copy>(SystemTable.PARTITIONS, this::copies)
        .name("DATABASE_NAME", each -> each.partition().database().name())
        .number("ORDINAL", each -> each.partition().id().index())
        .word("HOST", each -> each.node().map(node -> node.address().host()).orElse(null))
        .number("PORT", each -> each.node().map(node -> node.address().port()).orElse(null))
        .word(
            "ROLE", each -> each.placement().primary().equals(each.leaf()) ? "primary" : "follower")
        .constant("STATE", Copy::state)
        .flag("LEAVING", each -> !each.placement().target().contains(each.leaf()))
        .constant("PARTITION_STATE", each -> PartitionHealth.of(each.survey(), each.partition()))
        .number("EPOCH", each -> each.placement().epoch())
        .number(
            "LOG_POSITION",
            each ->
                each.survey()
                    .report(each.partition(), each.leaf())
                    .map(CopyReport::lastSequence)
                    .orElse(null))
        .word("LEAF_ID", each -> each.leaf().toString())
        .flag("TAKING_OVER", each -> each.leaf().equals(each.placement().successor()));
  }

  SystemTable redundancy() {
    ListedTable<Summary> table =
        new ListedTable<Summary>("DATABASE_REDUNDANCY", this::summaries)
            .name("DATABASE_NAME", each -> each.database().name())
            .number("PARTITIONS", each -> each.database().partitionCount())
            .number("REPLICAS", each -> each.database().redundancy().replicas())
            .number("MIN_IN_SYNC", each -> each.database().redundancy().minInSync());
    for (PartitionHealth state : PartitionHealth.values()) {
      table = table.number(state.name(), each -> each.count(state));
    }
    return table.flag("BALANCED", Summary::isBalanced);
  }

  private Stream<Copy> copies() {
    Survey survey = surveys.get();
    return PlacedPartition.allOf(survey.catalog().visible()).stream()
        .flatMap(partition -> {
          Placement placement = partition.placement();
          return Stream.of(List.of(placement.primary()), placement.copies(), placement.target())
              .flatMap(List::stream)
              .distinct()
              .map(leaf -> new Copy(survey, partition, leaf));
        });
  }

  private Stream<Summary> summaries() {
    Survey survey = surveys.get();
    return survey.catalog().visible().databases().values().stream()
        .map(database ->
            new Summary(
                survey,
                database,
                PlacedPartition.allOf(database).stream()
                    .map(each -> PartitionHealth.of(survey, each))
                    .toList()));
  }
}
