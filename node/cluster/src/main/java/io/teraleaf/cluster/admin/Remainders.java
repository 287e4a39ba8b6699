package io.teraleaf.cluster.admin;

import io.teraleaf.cluster.catalog.CopyReport;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.placement.Handovers;
import io.teraleaf.cluster.placement.PlacedPartition;
import io.teraleaf.cluster.placement.Stopping;
import io.teraleaf.cluster.placement.Survey;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Works out what is left of each kind of operation. Empty means done. */
final class Remainders {
  private Remainders() {}

  static Optional<Remainder> ofHandover(Survey survey, UUID id, long life) {
    if (survey.node(id).filter(node -> node.online() && node.life() == life).isEmpty()) {
      return Optional.empty();
    }
    if (survey.dutyOf(id) == NodeEntry.Duty.SERVING) {
      return Optional.of(resumed(survey, id));
    }
    return sum(
        Stream.concat(
            Stopping.ledBy(survey, id).stream().map(partition -> ofPrimary(survey, partition)),
            ofLeadership(survey, id).stream()));
  }

  static Optional<Remainder> ofDrain(Survey survey, UUID id) {
    NodeEntry.Duty duty = survey.dutyOf(id);
    if (duty == NodeEntry.Duty.SERVING || duty == NodeEntry.Duty.HANDING_OVER) {
      return Optional.of(resumed(survey, id));
    }
    return sum(
        survey.partitions().stream()
            .filter(each ->
                each.placement().copies().contains(id) || each.placement().target().contains(id))
            .map(each ->
                each.placement().target().contains(id) ? ofChoice(each) : ofMove(survey, each)));
  }

  static Optional<Remainder> ofRemoval(Survey survey, UUID id) {
    if (survey.node(id).isEmpty() && !survey.view().voters().contains(id)) {
      return Optional.empty();
    }
    if (survey.dutyOf(id) != NodeEntry.Duty.LEAVING) {
      return Optional.of(resumed(survey, id));
    }
    return ofDrain(survey, id)
        .or(() -> ofLeadership(survey, id))
        .or(() ->
            Optional.of(
                new Remainder(Remainder.Outlook.UNDER_WAY, "the leader has not let the node go")));
  }

  static Optional<Remainder> ofRebalance(Survey survey, List<Database> databases) {
    return sum(partitionsOf(databases).flatMap(each -> ofTarget(survey, each).stream()))
        .or(() ->
            databases.stream()
                .filter(database -> !Handovers.areSettled(survey, database))
                .findFirst()
                .map(database ->
                    new Remainder(
                        Remainder.Outlook.UNDER_WAY,
                        "open transactions keep the primaries of database '%s' from moving"
                            .formatted(database.name()),
                        1,
                        database.partitions().stream().mapToLong(Placement::epoch).sum())));
  }

  static Optional<Remainder> ofCopies(Survey survey, List<Database> databases) {
    return sum(
        partitionsOf(databases)
            .flatMap(each ->
                each.placement().target().size() == each.database().redundancy().replicas()
                    ? ofTarget(survey, each).stream()
                    : Stream.of(ofChoice(each))));
  }

  private static Optional<Remainder> ofTarget(Survey survey, PlacedPartition partition) {
    return !partition.isMoving() && survey.hasSoundTarget(partition) && survey.isServed(partition)
        ? Optional.empty()
        : Optional.of(ofMove(survey, partition));
  }

  /** For a partition whose target the planner is yet to change. */
  private static Remainder ofChoice(PlacedPartition partition) {
    return new Remainder(
        Remainder.Outlook.HELD_UP,
        "no other leaf that is online can take a copy of %s. Add or start a leaf, or lower REPLICAS"
            .formatted(partition));
  }

  private static Remainder ofMove(Survey survey, PlacedPartition partition) {
    Placement placement = partition.placement();
    List<UUID> awaited =
        placement.target().stream().filter(leaf -> !survey.isSound(partition, leaf)).toList();
    Optional<Remainder> trouble =
        Stream.concat(Stream.of(placement.primary()), awaited.stream())
            .flatMap(leaf -> ofAbsence(survey, partition, leaf).stream())
            .findFirst();
    if (trouble.isPresent()) {
      return trouble.get();
    }
    return sum(awaited.stream().map(leaf -> ofCatchUp(survey, partition, leaf)))
        .map(copying -> copying.plus(ofHandingOver(partition)))
        .orElseGet(() ->
            placement.target().contains(placement.primary())
                    || Stopping.hasRelief(survey, partition)
                ? ofHandingOver(partition)
                : new Remainder(
                    Remainder.Outlook.HELD_UP,
                    "the leaves that should lead %s are handing over. Restart or resume them"
                        .formatted(partition)));
  }

  private static Remainder ofPrimary(Survey survey, PlacedPartition partition) {
    if (Stopping.hasRelief(survey, partition)) {
      return ofHandingOver(partition);
    }
    Placement placement = partition.placement();
    return sum(placement.target().stream()
            .filter(leaf -> !survey.isSound(partition, leaf))
            .map(leaf ->
                ofAbsence(survey, partition, leaf)
                    .orElseGet(() -> ofCatchUp(survey, partition, leaf))))
        .orElseGet(() ->
            new Remainder(
                Remainder.Outlook.BLOCKED,
                placement.copies().size() == 1
                    ? "%s has no other copy. Raise REPLICAS, or use DRAIN LEAF".formatted(partition)
                    : "the other copies of %s are on leaves that are draining or handing over too"
                        .formatted(partition)));
  }

  private static Remainder ofHandingOver(PlacedPartition partition) {
    return new Remainder(
        Remainder.Outlook.UNDER_WAY,
        "the primary of %s is waiting for open transactions".formatted(partition));
  }

  private static Optional<Remainder> ofAbsence(
      Survey survey, PlacedPartition partition, UUID leaf) {
    if (survey.isOnline(leaf) && !survey.isDamaged(partition, leaf)) {
      return Optional.empty();
    }
    return Optional.of(
        new Remainder(
            Remainder.Outlook.HELD_UP,
            "the copy of %s on leaf %s is %s"
                .formatted(
                    partition,
                    survey.nameOf(leaf),
                    survey.isOnline(leaf) ? "damaged; see that leaf's log" : "offline")));
  }

  private static Remainder ofCatchUp(Survey survey, PlacedPartition partition, UUID leaf) {
    return new Remainder(
        survey.reports(partition, leaf, CopyReport.State.OPENING)
            ? Remainder.Outlook.COPYING
            : Remainder.Outlook.UNDER_WAY,
        "the copy of %s on leaf %s does not catch up; see the log of leaf %s"
            .formatted(
                partition, survey.nameOf(leaf), survey.nameOf(partition.placement().primary())),
        1,
        survey.report(partition, leaf).map(CopyReport::lastSequence).orElse(0L));
  }

  private static Optional<Remainder> ofLeadership(Survey survey, UUID id) {

    if (!id.equals(survey.view().leader())) {
      return Stopping.isOneOfTwoVoters(survey.view(), id)
          ? Optional.of(
              new Remainder(
                  Remainder.Outlook.UNDER_WAY, "the new leader has not taken over the vote"))
          : Optional.empty();
    }
    return Optional.of(
        Stopping.hasOtherLeader(survey)
            ? new Remainder(
                Remainder.Outlook.UNDER_WAY, "no other aggregator has taken over as the leader")
            : new Remainder(
                Remainder.Outlook.BLOCKED,
                "no other aggregator is online and free to lead the cluster"));
  }

  private static Remainder resumed(Survey survey, UUID id) {
    return new Remainder(
        Remainder.Outlook.BLOCKED, "node %s has been resumed".formatted(survey.nameOf(id)));
  }

  private static Stream<PlacedPartition> partitionsOf(List<Database> databases) {
    return databases.stream().flatMap(database -> PlacedPartition.allOf(database).stream());
  }

  private static Optional<Remainder> sum(Stream<Remainder> parts) {
    return parts.reduce(Remainder::plus);
  }
}
