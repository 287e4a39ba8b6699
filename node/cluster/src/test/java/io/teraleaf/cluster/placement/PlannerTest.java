package io.teraleaf.cluster.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.CopyReport;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.catalog.Redundancy;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class PlannerTest {
  private final ModelCluster cluster = new ModelCluster(1);
  private final List<UUID> leaves = cluster.join(3);
  private final UUID first = leaves.getFirst();

  private void create(int partitions, int replicas) {
    cluster.create("d", partitions, replicas);
    cluster.settle();
  }

  private PlacedPartition only() {
    return cluster.survey().partitions().getFirst();
  }

  private void report(UUID leaf, CopyReport.State state, long lastEpoch, long lastSequence) {
    cluster.report(
        leaf,
        new CopyReport(only().id(), state, only().placement().epoch(), lastEpoch, lastSequence, 0));
  }

  private List<Stopping.Reason> objections(UUID node) {
    return Stopping.objections(cluster.survey(), node).stream()
        .map(Stopping.Objection::reason)
        .toList();
  }

  @Test
  void promotesTheLongestLog() {
    create(1, 3);
    report(leaves.get(1), CopyReport.State.FOLLOWING, 1, 7);
    report(leaves.get(2), CopyReport.State.FOLLOWING, 1, 8);
    cluster.stop(first);
    cluster.plan();
    assertThat(only().placement().primary()).isEqualTo(leaves.get(2));
    assertThat(only().placement().inSync()).containsExactlyInAnyOrder(leaves.get(1), leaves.get(2));
  }

  @Test
  void prefersAnotherCopyToAPrimaryThatResignedUnasked() {
    create(1, 2);
    report(first, CopyReport.State.RESIGNED, 1, 1);
    cluster.plan();
    assertThat(only().placement().primary()).isEqualTo(leaves.get(1));
  }

  @Test
  void waitsForTheLastInSyncCopyRatherThanPromoteAStaleOne() {
    create(1, 2);
    cluster.stop(leaves.get(1));
    cluster.settle();
    cluster.stop(first);
    cluster.start(leaves.get(1));
    Placement before = only().placement();
    cluster.pass(ModelCluster.DELAY);
    cluster.settle();
    assertThat(only().placement()).isEqualTo(before);

    cluster.start(first);
    cluster.settle();
    assertThat(only().placement().inSync()).containsExactlyInAnyOrder(first, leaves.get(1));
  }

  @Test
  void givesPrimariesBackToALeafThatReturnsInTime() {
    create(12, 2);
    cluster.stop(first);
    cluster.pass(ModelCluster.DELAY.minusSeconds(1));
    cluster.settle();
    assertThat(cluster.primaries("d")).containsExactly(0, 6, 6);
    assertThat(cluster.copiesBuilt).isZero();

    cluster.start(first);
    cluster.settle();
    assertThat(cluster.primaries("d")).containsOnly(4);
    assertThat(cluster.primariesMoved).isEqualTo(4);
  }

  @Test
  void restoresRedundancyAfterTheDelay() {
    create(12, 2);
    cluster.stop(first);
    cluster.pass(ModelCluster.DELAY);
    cluster.settle();
    assertThat(cluster.copies("d")).containsExactly(0, 12, 12);
  }

  @Test
  void keepsALostLeafsCopiesWhileThereIsNoOtherPlaceForThem() {
    create(6, 3);
    cluster.stop(first);
    cluster.pass(ModelCluster.DELAY);
    cluster.settle();
    assertThat(cluster.copies("d")).containsOnly(6);
    cluster.join(1);
    cluster.settle();
    assertThat(cluster.copies("d")).containsExactly(0, 6, 6, 6);
  }

  @Test
  void fillsTheLeafThatReplacesAnotherAtOnce() {
    create(12, 2);
    cluster.stop(first);
    cluster.apply(new CatalogChange.RemoveNode(first));
    cluster.join(1);
    cluster.settle();
    assertThat(cluster.copies("d")).containsOnly(8);
    assertThat(cluster.primaries("d")).containsOnly(4);
    assertThat(cluster.copiesBuilt).isEqualTo(8);
  }

  @Test
  void makesANewPartitionElsewhereIfItsLeafIsLostFirst() {
    cluster.create("d", 1, 1);
    cluster.stop(first);
    cluster.pass(ModelCluster.DELAY);
    cluster.settle();
    assertThat(cluster.survey().isServed(only())).isTrue();
  }

  @Test
  void resumingCallsOffADrain() {
    create(30, 2);
    cluster.setDuty(first, NodeEntry.Duty.DRAINING);
    cluster.plan();
    cluster.setDuty(first, NodeEntry.Duty.SERVING);
    cluster.apply(new CatalogChange.Place(Targets.keepOn(cluster.catalog(), first)));
    cluster.settle();
    assertThat(cluster.copiesBuilt).isZero();
    assertThat(cluster.copies("d")).containsOnly(20);
  }

  @Test
  void rebalancingSpreadsDatabasesOfOnePartition() {
    List.of("a", "b", "c", "d", "e", "f").forEach(name -> cluster.create(name, 1, 1));
    cluster.settle();
    cluster.join(3);
    cluster.rebalance();
    cluster.settle();
    assertThat(cluster.copiesBuilt).isEqualTo(3);
    assertThat(cluster.catalog().leaves())
        .allMatch(leaf -> cluster.catalog().partitionsOn(leaf.id()).size() == 1);
  }

  @Test
  void aHandoverForBalanceGivesWayToOpenTransactionsButOneForADutyDoesNot() {
    create(3, 3);
    cluster.stop(first);
    cluster.settle();
    cluster.start(first);
    cluster.busy = true;
    cluster.settle();
    assertThat(cluster.placements("d")).anyMatch(each -> first.equals(each.successor()));
    cluster.pass(Handovers.ATTEMPT);
    cluster.settle();
    assertThat(cluster.placements("d")).allMatch(each -> each.successor() == null);

    cluster.setDuty(leaves.get(1), NodeEntry.Duty.HANDING_OVER);
    cluster.settle();
    cluster.pass(Handovers.ATTEMPT);
    cluster.settle();
    assertThat(cluster.placements("d")).anyMatch(each -> first.equals(each.successor()));
  }

  @Test
  void aHandoverWaitsAWhileForSnapshotsThatTheSuccessorLacks() {
    create(1, 2);
    cluster.report(
        leaves.get(1), new CopyReport(only().id(), CopyReport.State.FOLLOWING, 0, 0, 0, 100));
    cluster.oldestInUse = 99;
    cluster.setDuty(first, NodeEntry.Duty.HANDING_OVER);
    cluster.settle();
    assertThat(cluster.primariesMoved).isZero();
    cluster.pass(Handovers.SNAPSHOT_PATIENCE);
    cluster.settle();
    assertThat(cluster.primariesMoved).isOne();
  }

  @Test
  void aLeafMayStopOnceItHasHandedOverAndOnlyOneAtATime() {
    create(6, 2);
    assertThat(objections(first)).containsExactly(Stopping.Reason.LEADS_PARTITIONS);
    cluster.setDuty(first, NodeEntry.Duty.HANDING_OVER);
    assertThat(Stopping.leadsWhatOthersCould(cluster.view(), first)).isTrue();
    cluster.settle();
    assertThat(Stopping.leadsWhatOthersCould(cluster.view(), first)).isFalse();
    assertThat(objections(first)).isEmpty();
    assertThat(objections(leaves.get(1))).startsWith(Stopping.Reason.LAST_COPY);

    cluster.apply(new CatalogChange.SetRedundancy("d", new Redundancy(2, 2)));
    assertThat(objections(first)).containsExactly(Stopping.Reason.MIN_IN_SYNC);
  }
}
