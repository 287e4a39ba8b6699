package io.teraleaf.cluster.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.CopyReport;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Placement;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded clusters of many shapes. {@code -Dplanner.seeds=N} runs more of them. */
class PlannerPropertiesTest {
  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("planner.seeds", 25));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void keepsTheRulesThroughAnyEventsAndThenHeals(long seed) {
    Random random = new Random(seed * 7919);
    ModelCluster cluster = new ModelCluster(seed);
    IntStream.range(0, 3 + random.nextInt(4)).forEach(_ -> joinSomewhere(cluster, random));
    cluster.create("a", 1 + random.nextInt(12), 1 + random.nextInt(3));
    cluster.create("b", 1 + random.nextInt(12), 2);
    for (int step = 0; step < 200; step++) {
      if (random.nextInt(4) == 0) {
        disturb(cluster, random);
      }
      cluster.plan();
      cluster.react(0.6);
      cluster.pass(Duration.ofMillis(250));
    }

    cluster.busy = false;
    for (NodeEntry leaf : cluster.catalog().leaves()) {
      if (!leaf.online() || leaf.duty() == NodeEntry.Duty.HANDING_OVER) {
        cluster.start(leaf.id());
      }
    }
    while (Dealing.receivers(cluster.catalog()).size() < 3) {
      joinSomewhere(cluster, random);
    }
    repairLastCopies(cluster);
    cluster.settle();
    cluster.pass(Handovers.PAUSE);
    cluster.settle();
    assertHealthy(cluster);
    cluster.rebalance();
    cluster.settle();
    assertHealthy(cluster);
    assertApart(cluster);
    assertThat(
            Targets.rebalance(
                cluster.catalog(), List.copyOf(cluster.catalog().databases().values())))
        .isEmpty();
    assertThat(cluster.catalog().databases().values())
        .allMatch(database -> Handovers.areSettled(cluster.survey(), database));
  }

  private static void joinSomewhere(ModelCluster cluster, Random random) {
    int host = random.nextInt(5);
    cluster.join("host" + host, "zone" + host / 2, 1 + random.nextInt(4));
  }

  private static void disturb(ModelCluster cluster, Random random) {
    List<NodeEntry> leaves = cluster.catalog().leaves();
    NodeEntry leaf = leaves.get(random.nextInt(leaves.size()));
    switch (random.nextInt(14)) {
      case 0, 1 -> cluster.stop(leaf.id());
      case 2, 3, 4 -> cluster.start(leaf.id());
      case 5 -> {
        List<NodeEntry.Duty> duties =
            List.of(
                NodeEntry.Duty.HANDING_OVER,
                NodeEntry.Duty.DRAINING,
                leaves.size() > 3 ? NodeEntry.Duty.LEAVING : NodeEntry.Duty.SERVING);
        cluster.setDuty(leaf.id(), duties.get(random.nextInt(duties.size())));
      }
      case 6 -> {
        cluster.setDuty(leaf.id(), NodeEntry.Duty.SERVING);
        cluster.apply(new CatalogChange.Place(Targets.keepOn(cluster.catalog(), leaf.id())));
      }
      case 7 -> joinSomewhere(cluster, random);
      case 8 -> cluster.setReplicas("a", 1 + random.nextInt(3));
      case 9 -> cluster.rebalance();
      case 10 -> cluster.pass(ModelCluster.DELAY);
      case 11 -> cluster.electNewLeader();
      case 12 -> cluster.busy = !cluster.busy;
      default ->
          cluster.catalog().partitionsOn(leaf.id()).stream()
              .filter(_ -> leaf.online() && random.nextInt(3) == 0)
              .forEach(id ->
                  cluster.report(
                      leaf.id(), new CopyReport(id, CopyReport.State.DAMAGED, 0, 0, 0, 0)));
    }
  }

  /** Damage to all in-sync copies is beyond the planner, so a person puts the files back. */
  private static void repairLastCopies(ModelCluster cluster) {
    Survey survey = cluster.survey();
    for (PlacedPartition partition : survey.partitions()) {
      if (survey.soundCopies(partition).isEmpty()) {
        cluster.start(partition.placement().primary());
      }
    }
  }

  private static void assertHealthy(ModelCluster cluster) {
    Survey survey = cluster.survey();
    for (PlacedPartition partition : survey.partitions()) {
      Placement placement = partition.placement();
      assertThat(survey.isServed(partition)).as("%s", placement).isTrue();
      assertThat(placement.copies())
          .hasSize(partition.database().redundancy().replicas())
          .hasSameElementsAs(placement.inSync())
          .hasSameElementsAs(placement.target())
          .allMatch(leaf -> survey.dutyOf(leaf) == NodeEntry.Duty.SERVING);
    }
    assertThat(cluster.catalog().leaves()).noneMatch(leaf -> leaf.duty() == NodeEntry.Duty.LEAVING);
  }

  private static void assertApart(ModelCluster cluster) {
    for (Function<NodeEntry, String> place :
        List.<Function<NodeEntry, String>>of(NodeEntry::host, NodeEntry::zone)) {
      long available = Dealing.receivers(cluster.catalog()).stream().map(place).distinct().count();
      for (PlacedPartition partition : cluster.survey().partitions()) {
        List<UUID> copies = partition.placement().copies();
        assertThat(copies.stream().map(cluster::node).map(place).distinct().count())
            .isEqualTo(Math.min(available, copies.size()));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void staysEvenAndCopiesNoMoreThanItMust(long seed) {
    Random random = new Random(seed * 7919);
    ModelCluster cluster = new ModelCluster(seed);
    List<UUID> leaves = cluster.join(3 + random.nextInt(5));
    int partitions = 1 + random.nextInt(30);
    int replicas = 1 + random.nextInt(2);
    cluster.create("d", partitions, replicas);
    cluster.settle();
    assertEven(cluster);
    assertThat(cluster.primariesMoved).isZero();

    cluster.setReplicas("d", replicas + 1);
    cluster.settle();
    assertThat(cluster.copiesBuilt).isEqualTo(partitions);
    assertEven(cluster);

    List<Integer> before = cluster.copies("d");
    cluster.join(1 + random.nextInt(4));
    cluster.settle();
    assertThat(cluster.copiesBuilt).isZero();
    cluster.rebalance();
    cluster.settle();
    List<Integer> after = cluster.copies("d");
    assertThat(cluster.copiesBuilt)
        .isEqualTo(after.stream().skip(before.size()).mapToInt(count -> count).sum());
    assertEven(cluster);

    cluster.setDuty(leaves.getFirst(), NodeEntry.Duty.LEAVING);
    cluster.settle();
    assertThat(cluster.copiesBuilt).isEqualTo(after.getFirst());
    assertHealthy(cluster);

    cluster.setReplicas("d", replicas);
    cluster.settle();
    assertThat(cluster.copiesBuilt).isZero();
    assertHealthy(cluster);
  }

  private static void assertEven(ModelCluster cluster) {
    for (List<Integer> counts : List.of(cluster.copies("d"), cluster.primaries("d"))) {
      assertThat(Collections.max(counts) - Collections.min(counts))
          .as("%s", counts)
          .isLessThanOrEqualTo(1);
    }
  }
}
