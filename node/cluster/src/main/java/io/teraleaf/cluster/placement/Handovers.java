package io.teraleaf.cluster.placement;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Placement;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rule that moves primaries: off leaves that should not lead, and then towards even scans. A
 * handover holds new transactions back, so a database has one at a time.
 */
public final class Handovers {
  /** How long a handover waits for the snapshots that its successor could not serve. */
  static final Duration SNAPSHOT_PATIENCE = Duration.ofSeconds(10);

  /** A handover that no duty demands gives way to open transactions after this long. */
  static final Duration ATTEMPT = Duration.ofSeconds(5);

  static final Duration PAUSE = Duration.ofSeconds(15);

  /**
   * The times of one database, on the view's clock. They only delay, so a new leader needs none.
   */
  private static final class Times {
    @Nullable Long awaitingSnapshots;
    @Nullable Long gaveWay;
    @Nullable PartitionId asked;
    long askedEpoch;
    long askedNanos;
  }

  private final Map<Long, Times> times = new HashMap<>();

  Handovers() {}

  Map<PartitionId, Placement> plan(Survey survey) {
    Map<PartitionId, Placement> changes = new LinkedHashMap<>();
    Loads primaries = Loads.ofPrimaries(survey.catalog());
    Collection<Database> databases = survey.catalog().databases().values();
    times.keySet().retainAll(databases.stream().map(Database::id).collect(Collectors.toSet()));
    for (Database database : databases) {
      Times own = times.computeIfAbsent(database.id(), _ -> new Times());
      List<PlacedPartition> partitions = PlacedPartition.allOf(database);
      Optional<PlacedPartition> asked =
          partitions.stream().filter(each -> each.placement().successor() != null).findFirst();
      if (asked.isEmpty()) {
        own.asked = null;
        ask(survey, partitions, primaries.within(database), own, changes);
      } else if (shouldCallOff(survey, asked.get(), partitions, own)) {
        changes.put(asked.get().id(), asked.get().placement().withSuccessor(null));
      }
    }
    return changes;
  }

  private static void ask(
      Survey survey,
      List<PlacedPartition> partitions,
      Loads loads,
      Times times,
      Map<PartitionId, Placement> changes) {
    long now = survey.view().nanos();
    boolean paused = times.gaveWay != null && now - times.gaveWay < PAUSE.toNanos();
    Optional<LeadChange> wanted =
        demanded(survey, partitions, loads)
            .or(() -> paused ? Optional.empty() : desirable(survey, partitions, loads));
    if (wanted.isEmpty()) {
      // One wait covers a whole run of handovers, between which a partition is briefly not served.
      if (!isUnsettled(survey, partitions)) {
        times.awaitingSnapshots = null;
      }
      return;
    }
    PlacedPartition partition = partitions.get(wanted.get().partition());
    UUID successor = wanted.get().successor();
    if (survey.report(partition, successor).orElseThrow().readableFrom()
        > survey.view().oldestInUse()) {
      long since = Objects.requireNonNullElse(times.awaitingSnapshots, now);
      times.awaitingSnapshots = since;
      if (now - since < SNAPSHOT_PATIENCE.toNanos()) {
        return;
      }
    }
    loads.move(partition.placement().primary(), successor);
    changes.put(partition.id(), partition.placement().withSuccessor(successor));
  }

  private static boolean shouldCallOff(
      Survey survey, PlacedPartition partition, List<PlacedPartition> all, Times times) {
    Placement placement = partition.placement();
    UUID successor = requireNonNull(placement.successor());
    if (!survey.isSound(partition, successor)
        || survey.reluctance(partition, successor)
            > survey.reluctance(partition, placement.primary())) {
      return true;
    }
    if (hasDuty(survey, partition)) {
      return false;
    }
    long now = survey.view().nanos();
    if (!partition.id().equals(times.asked) || times.askedEpoch != placement.epoch()) {
      times.asked = partition.id();
      times.askedEpoch = placement.epoch();
      times.askedNanos = now;
    }
    if (now - times.askedNanos >= ATTEMPT.toNanos()) {
      times.gaveWay = now;
      return true;
    }
    return all.stream()
        .anyMatch(other -> hasDuty(survey, other) && !relief(survey, other).isEmpty());
  }

  /** Whether a database's primaries are where the planner will leave them. */
  public static boolean areSettled(Survey survey, Database database) {
    List<PlacedPartition> partitions = PlacedPartition.allOf(database);
    Loads loads = Loads.ofPrimaries(survey.catalog()).within(database);
    return partitions.stream().allMatch(each -> each.placement().successor() == null)
        && !isUnsettled(survey, partitions)
        && demanded(survey, partitions, loads).isEmpty()
        && desirable(survey, partitions, loads).isEmpty();
  }

  private static Optional<LeadChange> demanded(
      Survey survey, List<PlacedPartition> partitions, Loads loads) {
    return relieve(survey, partitions.stream().filter(each -> hasDuty(survey, each)), loads);
  }

  private static Optional<LeadChange> desirable(
      Survey survey, List<PlacedPartition> partitions, Loads loads) {
    // Waiting for all new copies saves a second handover to one of them.
    return relieve(
            survey,
            partitions.stream().filter(each -> each.isMoving() && survey.hasSoundTarget(each)),
            loads)
        .or(() ->
            isUnsettled(survey, partitions)
                ? Optional.empty()
                : LeadChange.towardsEven(
                    partitions.stream().map(each -> each.placement().primary()).toList(),
                    index -> successors(survey, partitions.get(index), 1),
                    loads));
  }

  private static Optional<LeadChange> relieve(
      Survey survey, Stream<PlacedPartition> partitions, Loads loads) {
    return partitions
        .flatMap(partition ->
            relief(survey, partition).stream()
                .min(
                    Comparator.<UUID>comparingInt(leaf -> survey.reluctance(partition, leaf))
                        .thenComparing(loads::ofNext))
                .map(leaf -> new LeadChange(partition.id().index(), leaf))
                .stream())
        .findFirst();
  }

  /** The copies that could take over now, and should lead rather than the primary. */
  private static List<UUID> relief(Survey survey, PlacedPartition partition) {
    return successors(
        survey, partition, survey.reluctance(partition, partition.placement().primary()));
  }

  private static List<UUID> successors(
      Survey survey, PlacedPartition partition, int reluctanceBelow) {
    return survey.isServed(partition)
        ? partition.placement().inSync().stream()
            .filter(leaf ->
                survey.isPromotable(partition, leaf)
                    && survey.reluctance(partition, leaf) < reluctanceBelow)
            .toList()
        : List.of();
  }

  private static boolean hasDuty(Survey survey, PlacedPartition partition) {
    return survey.dutyOf(partition.placement().primary()) != NodeEntry.Duty.SERVING;
  }

  /** Whether more choices will come by themselves, so that evening out now might go astray. */
  private static boolean isUnsettled(Survey survey, List<PlacedPartition> partitions) {
    return partitions.stream()
        .anyMatch(
            each -> survey.isLed(each) && (survey.isCatchingUp(each) || !isQuiet(survey, each)));
  }

  private static boolean isQuiet(Survey survey, PlacedPartition partition) {
    return survey.isServed(partition)
        && survey.soundCopies(partition).stream()
            .allMatch(leaf ->
                leaf.equals(partition.placement().primary())
                    || survey.isPromotable(partition, leaf));
  }
}
