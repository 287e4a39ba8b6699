package io.teraleaf.cluster.placement;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.ClusterView;
import io.teraleaf.cluster.catalog.CopyReport;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.catalog.Redundancy;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.hardware.Processors;
import io.teraleaf.core.type.Collation;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * A planner, and leaves that answer it as real ones would but hold no rows. Every change that the
 * planner makes is checked against the rules of replication.
 */
final class ModelCluster {
  static final Duration DELAY = Duration.ofMinutes(5);
  private static final int MAX_STEPS = 20_000;

  private final Random random;
  private final UUID leader = new UUID(0, 0);
  private final Map<UUID, Map<PartitionId, CopyReport>> reports = new HashMap<>();
  private final Map<UUID, Long> offlineSince = new HashMap<>();
  private Planner planner = new Planner(DELAY);
  private Catalog catalog = Catalog.empty(leader);
  private int joined;
  private long nanos;

  /** While set, no primary finds a moment without open transactions. */
  boolean busy;

  long oldestInUse;
  int copiesBuilt;
  int primariesMoved;

  ModelCluster(long seed) {
    random = new Random(seed);
  }

  Catalog catalog() {
    return catalog;
  }

  ClusterView view() {
    Map<UUID, Duration> offlineFor = new HashMap<>();
    offlineSince.forEach((leaf, since) -> offlineFor.put(leaf, Duration.ofNanos(nanos - since)));
    return new ClusterView(
        catalog, leader, List.of(leader), reports, offlineFor, oldestInUse, nanos);
  }

  Survey survey() {
    return new Survey(view());
  }

  List<UUID> join(int count) {
    return IntStream.range(0, count).mapToObj(_ -> join("", "", 2)).toList();
  }

  UUID join(String host, String zone, int cores) {
    return join(host, zone, Processors.of(cores));
  }

  UUID join(String host, String zone, Processors processors) {
    UUID id = new UUID(1, ++joined);
    apply(
        new CatalogChange.PutNode(
            new NodeEntry(
                id,
                Role.LEAF,
                1,
                new Address("leaf", joined),
                host,
                zone,
                processors,
                true,
                NodeEntry.Duty.SERVING)));
    reports.put(id, new HashMap<>());
    return id;
  }

  NodeEntry node(UUID id) {
    return catalog.node(id).orElseThrow();
  }

  void create(String name, int partitions, int replicas) {
    Redundancy redundancy = new Redundancy(replicas, 1);
    apply(
        new CatalogChange.CreateDatabase(
            name,
            Collation.DEFAULT,
            redundancy,
            Dealing.choose(catalog, OptionalInt.of(partitions), redundancy)));
  }

  void setReplicas(String name, int replicas) {
    apply(new CatalogChange.SetRedundancy(name, new Redundancy(replicas, 1)));
  }

  void setDuty(UUID leaf, NodeEntry.Duty duty) {
    apply(new CatalogChange.PutNode(node(leaf).withDuty(duty)));
  }

  void rebalance() {
    apply(
        new CatalogChange.Place(
            Targets.rebalance(catalog, List.copyOf(catalog.databases().values()))));
  }

  void stop(UUID leaf) {
    apply(new CatalogChange.PutNode(node(leaf).withOnline(false)));
    offlineSince.putIfAbsent(leaf, nanos);
    reports.remove(leaf);
  }

  /** Begins a new life, whether or not the old one was seen to end. */
  void start(UUID leaf) {
    NodeEntry old = node(leaf);
    apply(
        new CatalogChange.PutNode(
            new NodeEntry(
                leaf,
                old.role(),
                old.life() + 1,
                old.address(),
                old.host(),
                old.zone(),
                old.processors(),
                true,
                old.duty() == NodeEntry.Duty.HANDING_OVER ? NodeEntry.Duty.SERVING : old.duty())));
    offlineSince.remove(leaf);
    reports.put(leaf, new HashMap<>());
  }

  void electNewLeader() {
    planner = new Planner(DELAY);
  }

  void pass(Duration time) {
    nanos += time.toNanos();
  }

  void apply(CatalogChange change) {
    catalog = catalog.after(change);
  }

  void report(UUID leaf, CopyReport report) {
    requireNonNull(reports.get(leaf)).put(report.partition(), report);
  }

  List<Placement> placements(String database) {
    return catalog.requireDatabase(database).partitions();
  }

  /** For each leaf in the order of joining. */
  List<Integer> copies(String database) {
    return countByLeaf(database, (placement, leaf) -> placement.copies().contains(leaf));
  }

  List<Integer> primaries(String database) {
    return countByLeaf(database, (placement, leaf) -> placement.primary().equals(leaf));
  }

  private List<Integer> countByLeaf(String database, BiPredicate<Placement, UUID> counts) {
    return catalog.leaves().stream()
        .map(leaf ->
            (int)
                placements(database).stream().filter(each -> counts.test(each, leaf.id())).count())
        .toList();
  }

  /** Runs until neither the planner nor a leaf has anything to do, and counts that work alone. */
  void settle() {
    copiesBuilt = 0;
    primariesMoved = 0;
    for (int step = 0; step < MAX_STEPS; step++) {
      boolean planned = plan();
      if (!react(1) && !planned) {
        return;
      }
    }
    throw new AssertionError("It does not settle: " + catalog);
  }

  boolean plan() {
    Survey before = survey();
    List<CatalogChange> changes = planner.plan(before.view());
    Catalog next = catalog;
    for (CatalogChange change : changes) {
      next = next.after(change);
    }
    PlanRules.check(before, next);
    for (PlacedPartition partition : before.partitions()) {
      Placement old = partition.placement();
      Placement placement = next.placementOf(partition.id()).orElseThrow();
      copiesBuilt +=
          (int) placement.copies().stream().filter(leaf -> !old.copies().contains(leaf)).count();
      primariesMoved += placement.primary().equals(old.primary()) ? 0 : 1;
    }
    catalog = next;
    return !changes.isEmpty();
  }

  /** Each copy takes its next step with some chance. Tells whether any did. */
  boolean react(double chance) {
    Survey survey = survey();
    boolean changed = false;
    Map<PartitionId, Placement> inSyncChanges = new HashMap<>();
    for (PlacedPartition partition : survey.partitions()) {
      reports.forEach((leaf, own) -> {
        if (!partition.placement().copies().contains(leaf)) {
          own.remove(partition.id());
        }
      });
      for (UUID leaf : partition.placement().copies()) {
        if (survey.isOnline(leaf) && random.nextDouble() < chance) {
          CopyReport next = nextReport(survey, partition, leaf);
          changed |= !survey.report(partition, leaf).equals(Optional.of(next));
          report(leaf, next);
        }
      }
      if (survey.isServed(partition) && random.nextDouble() < chance) {
        List<UUID> level =
            partition.placement().copies().stream()
                .filter(leaf ->
                    survey.isSound(partition, leaf)
                        || survey.reports(partition, leaf, CopyReport.State.FOLLOWING))
                .toList();
        if (!Set.copyOf(level).equals(Set.copyOf(partition.placement().inSync()))) {
          inSyncChanges.put(partition.id(), partition.placement().withInSync(level));
        }
      }
    }
    if (!inSyncChanges.isEmpty()) {
      apply(new CatalogChange.Place(inSyncChanges));
    }
    return changed || !inSyncChanges.isEmpty();
  }

  private CopyReport nextReport(Survey survey, PlacedPartition partition, UUID leaf) {
    Placement placement = partition.placement();
    CopyReport last = survey.report(partition, leaf).orElse(null);
    if (last == null) {
      return new CopyReport(partition.id(), CopyReport.State.OPENING, 0, 0, 0, 0);
    }
    CopyReport.State state = CopyReport.State.FOLLOWING;
    long epoch = last.epoch();
    if (last.state() == CopyReport.State.DAMAGED) {
      boolean rebuilt = survey.isServed(partition) && !placement.inSync().contains(leaf);
      state = rebuilt ? CopyReport.State.OPENING : CopyReport.State.DAMAGED;
    } else if (placement.isLedBy(leaf, node(leaf).life())) {
      boolean resigns = survey.hasResigned(partition) || (placement.successor() != null && !busy);
      state = resigns ? CopyReport.State.RESIGNED : CopyReport.State.PRIMARY;
      epoch = placement.epoch();
    }
    return new CopyReport(partition.id(), state, epoch, 0, 0, last.readableFrom());
  }
}
