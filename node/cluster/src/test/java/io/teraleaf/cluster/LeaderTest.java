package io.teraleaf.cluster;

import static io.teraleaf.cluster.SimulatedCluster.DATABASE;
import static io.teraleaf.cluster.SimulatedCluster.assertFails;
import static io.teraleaf.cluster.SimulatedCluster.awaitThat;
import static io.teraleaf.cluster.SimulatedCluster.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.cluster.admin.Administration;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Redundancy;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.leader.Timing;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.cluster.transaction.Isolation;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.core.type.Collation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Clusters of several aggregators, and the loss or departure of the one that leads. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LeaderTest {
  private static final Duration LIMIT = Duration.ofSeconds(20);

  private static SimulatedCluster start(Role role, int aggregators, int leaves) {
    SimulatedCluster cluster =
        new SimulatedCluster(1, role, aggregators, leaves, SimulatedCluster.QUICK);
    cluster.redundancy = new Redundancy(2, 1);
    return cluster;
  }

  private static void insert(SimulatedNode through, TableSchema table, long from, int count) {
    try (Transaction transaction = through.aggregator().begin(Isolation.READ_COMMITTED, false)) {
      SimulatedCluster.insert(transaction, table, from, count);
      transaction.commit();
    }
  }

  private static List<Long> read(
      SimulatedCluster cluster, SimulatedNode through, TableSchema table) {
    through.aggregator().awaitLease();
    try (Transaction transaction = through.aggregator().begin(Isolation.READ_COMMITTED, true)) {
      return cluster.read(transaction, table);
    }
  }

  private static long snapshot(SimulatedNode through) {
    return through.aggregator().directory().oracle().snapshot();
  }

  private static void awaitOffline(SimulatedCluster cluster, SimulatedNode node) {
    awaitThat(() -> !cluster.aggregator().catalog().node(node.node().id()).orElseThrow().online());
  }

  @Test
  void everyAggregatorSeesWhatAnyHasAcknowledgedWhateverTheClocksSay() {
    try (SimulatedCluster cluster = new SimulatedCluster(1, Role.AGGREGATOR, 2)) {
      List<SimulatedNode> aggregators = new ArrayList<>(List.of(cluster.nodes.getFirst()));
      for (int hours : List.of(-1, 1, -2)) {
        aggregators.add(cluster.addAggregator(Role.AGGREGATOR));
        aggregators.getLast().clockOffset = Duration.ofHours(hours);
        aggregators.getLast().start().awaitReady();
      }
      cluster.awaitVoters(3);
      TableSchema table = cluster.createTable();
      for (int row = 0; row < 40; row++) {
        insert(aggregators.get(row % 4), table, row, 1);
        assertThat(read(cluster, aggregators.get((row + 1) % 4), table)).isEqualTo(ids(0, row + 1));
      }
    }
  }

  @Test
  void changesThroughAllAggregatorsAreEachMadeOnceThoughAnswersAreLost() {
    try (SimulatedCluster cluster =
        new SimulatedCluster(1, Role.AGGREGATOR, 2, 1, Timing.DEFAULT)) {
      TableSchema model = cluster.createTable();
      SimulatedNode leader = cluster.nodes.getFirst();
      SimulatedNode other = cluster.nodes.get(1);
      AtomicInteger syncs = new AtomicInteger();
      leader.disk.beforeEachCall((call, _) -> {
        if (call == SimulatedDisk.Call.SYNC && syncs.incrementAndGet() % 3 == 0) {
          other.endpoint.cut();
        }
      });
      Parallel.forEach(
          List.of(leader, other),
          node -> {
            for (int number = 0; number < 6; number++) {
              String name = "t" + node.address.port() + number;
              node.aggregator()
                  .createTable(
                      new TableSchema(
                          0, DATABASE, name, model.columns(), List.of(0), List.of(), ""),
                      false);
              assertThat(List.of(leader, other))
                  .allMatch(each -> each.aggregator().catalog().table(DATABASE, name).isPresent());
            }
          });
      assertThat(cluster.aggregator().catalog().requireDatabase(DATABASE).tables()).hasSize(13);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"AGGREGATOR", "ALL"})
  void workGoesOnAfterTheLeaderDiesAndItReturnsAsAMember(Role role) {
    try (SimulatedCluster cluster = start(role, 3, role == Role.ALL ? 0 : 2)) {
      TableSchema table = cluster.createTable();
      cluster.insert(table, 0, 100);
      SimulatedNode old = cluster.leader();
      old.powerOff();

      cluster.insert(table, 100, 100);
      cluster.createTable(DATABASE, "later", true);
      assertThat(cluster.view().voters()).hasSize(3).contains(old.node().id());

      old.start().awaitReady();
      assertThat(read(cluster, old, table)).isEqualTo(ids(0, 200));
      assertThat(old.aggregator().catalog().table(DATABASE, "later")).isPresent();
      cluster.awaitHealthy();
    }
  }

  @Test
  void aLeaderThatIsCutOffLosesItsLeaseItsLocksAndItsClaims() {
    try (SimulatedCluster cluster = start(Role.AGGREGATOR, 3, 2)) {
      TableSchema table = cluster.createTable();
      SimulatedNode old = cluster.leader();
      old.aggregator()
          .createHidden("half", OptionalInt.of(1), _ -> Redundancy.NONE, Collation.DEFAULT);
      Transaction open = old.aggregator().begin(Isolation.READ_COMMITTED, false);
      SimulatedCluster.insert(open, table, 1000, 100);
      old.endpoint.freeze();

      awaitOffline(cluster, old);
      assertThat(old.node().isReady()).isFalse();
      assertThat(cluster.aggregator().directory().catalog().database("half")).isEmpty();
      awaitThat(() ->
          cluster.nodes.stream()
              .flatMap(node -> node.node().copies().stream())
              .flatMap(copies -> copies.primaries().stream())
              .allMatch(partition -> partition.active().isEmpty()));
      cluster.insert(table, 0, 100);

      old.endpoint.thaw();
      assertThat(read(cluster, old, table)).isEqualTo(ids(0, 100));
      assertThatThrownBy(open::commit).isInstanceOf(SqlException.class);
    }
  }

  @Test
  void aNewLeaderStartsAboveATimestampThatOnlyTheOldOneKnew() {
    try (SimulatedCluster cluster = start(Role.AGGREGATOR, 3, 0)) {
      SimulatedNode old = cluster.leader();
      long ahead = HybridClock.plus(snapshot(old), Duration.ofHours(1));
      List<SimulatedNode> others = cluster.nodes.stream().filter(node -> node != old).toList();
      old.aggregator().directory().oracle().publish(ahead);
      old.powerOff();
      // Restarted, so that no clock has heard of it from a heartbeat.
      others.forEach(SimulatedNode::powerOff);
      others.forEach(SimulatedNode::start);
      assertThat(snapshot(others.getFirst())).isGreaterThan(ahead);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void aNodeThatHasHandedOverIsNotMissed(int nodes) {
    try (SimulatedCluster cluster = new SimulatedCluster(1, Role.ALL, nodes, 0, Timing.DEFAULT)) {
      cluster.redundancy = new Redundancy(2, 1);
      TableSchema table = cluster.createTable();
      for (int turn = 0; turn < nodes; turn++) {
        SimulatedNode node = cluster.nodes.get(turn);
        node.node().handOver(LIMIT);
        assertThat(node.node().copies().orElseThrow().primaries()).isEmpty();
        assertThat(cluster.leader()).isNotSameAs(node);
        node.close();
        assertThat(cluster.view().offlineFor()).containsOnlyKeys(node.node().id());
        cluster.insert(table, 100L * turn, 100);
        node.start().awaitReady();
        cluster.awaitHealthy();
      }
      assertThat(cluster.read(table)).isEqualTo(ids(0, 100 * nodes));
      assertThat(cluster.view().catalog().nodes())
          .allMatch(node -> node.duty() == NodeEntry.Duty.SERVING);
    }
  }

  @Test
  void aWipedNodeTakesOverItsOwnVoteAndCopies() {
    try (SimulatedCluster cluster = start(Role.ALL, 3, 0)) {
      TableSchema table = cluster.createTable();
      cluster.insert(table, 0, 100);
      SimulatedNode wiped = cluster.nodes.getLast();
      UUID oldId = wiped.node().id();
      wiped.powerOff();
      wiped.disk = new SimulatedDisk(7);
      wiped.start().awaitReady();

      awaitThat(() -> cluster.view().voters().contains(wiped.node().id()));
      cluster.awaitHealthy();
      assertThat(cluster.view().voters()).hasSize(3).doesNotContain(oldId);
      cluster.nodes.getFirst().powerOff();
      assertThat(read(cluster, wiped, table)).isEqualTo(ids(0, 100));
    }
  }

  @Test
  void aSingleProcessGrowsIntoAClusterThatOutlivesIt() {
    try (SimulatedCluster cluster =
        new SimulatedCluster(1, Role.ALL, 1, 0, SimulatedCluster.QUICK)) {
      TableSchema table = cluster.createTable();
      cluster.insert(table, 0, 100);
      cluster.addAggregator(Role.ALL).start().awaitReady();
      cluster.addAggregator(Role.ALL).start().awaitReady();
      new Administration(cluster.aggregator().directory())
          .setRedundancy(DATABASE, OptionalInt.of(2), OptionalInt.empty())
          .await(() -> false);
      cluster.awaitVoters(3);

      cluster.nodes.getFirst().powerOff();
      cluster.insert(table, 100, 100);
      assertThat(cluster.read(table)).isEqualTo(ids(0, 200));
    }
  }

  @Test
  void aRemovedLeaderHandsOverAndIsRefused() {
    try (SimulatedCluster cluster = start(Role.AGGREGATOR, 4, 0)) {
      SimulatedNode old = cluster.nodes.getFirst();
      new Administration(cluster.nodes.get(1).aggregator().directory())
          .remove(old.node().id())
          .await(() -> false);
      awaitThat(() -> !old.node().isReady());
      old.close();

      awaitThat(() -> !cluster.view().voters().contains(old.node().id()));
      assertThat(cluster.view().voters()).hasSize(3);
      assertFails(ErrorCode.ACCESS_DENIED, "was removed", old.start()::awaitReady);
    }
  }
}
