package io.teraleaf.cluster;

import static io.teraleaf.cluster.SimulatedCluster.assertFails;
import static io.teraleaf.cluster.SimulatedCluster.awaitThat;
import static io.teraleaf.cluster.SimulatedCluster.ids;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.admin.Administration;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.catalog.Redundancy;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.leader.LeaderCalls;
import io.teraleaf.cluster.replication.Copies;
import io.teraleaf.cluster.replication.ReplicationStats;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.storage.OptimizeMode;
import io.teraleaf.storage.Partition;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** One partition with a copy on each of two leaves. */
class ReplicationTest {
  private final SimulatedCluster cluster =
      new SimulatedCluster(1, Role.AGGREGATOR, 1, 2, SimulatedCluster.QUICK);
  private TableSchema table;
  private SimulatedNode primary;
  private SimulatedNode follower;

  private void create(int minInSync) {
    cluster.redundancy = new Redundancy(2, minInSync);
    cluster.createDatabase(SimulatedCluster.DATABASE, 1);
    table = cluster.createTable();
    cluster.awaitHealthy();
    primary = cluster.nodeOf(placement().primary());
    follower = cluster.nodes.get(3 - cluster.nodes.indexOf(primary));
    cluster.insert(table, 0, 1024);
  }

  @AfterEach
  void close() {
    cluster.close();
  }

  private Placement placement() {
    return cluster.view().catalog().databaseOf(table).partitions().getFirst();
  }

  private static ReplicationStats stats(SimulatedNode leaf) {
    return leaf.node().stats().replication().orElseThrow();
  }

  private static Partition partitionOn(SimulatedNode leaf) {
    Copies copies = leaf.node().copies().orElseThrow();
    return copies.copy(copies.reports().getFirst().partition());
  }

  private static List<Path> files(SimulatedNode leaf, String suffix) {
    return leaf.filesUnder("partitions").stream()
        .filter(file -> file.toString().endsWith(suffix))
        .toList();
  }

  /** Statements go by the aggregator's catalog, which comes a heartbeat after the leader's. */
  private void awaitInSync(int copies) {
    awaitThat(() -> {
      Placement known = cluster.aggregator().catalog().databaseOf(table).partitions().getFirst();
      return known.inSync().size() == copies && known.equals(placement());
    });
  }

  private void assertSurvivorHas(SimulatedNode survivor, int rows) {
    awaitInSync(2);
    (survivor.equals(primary) ? follower : primary).powerOff();
    assertThat(cluster.read(table)).isEqualTo(ids(0, rows));
    assertThat(placement().primary()).isEqualTo(survivor.node().id());
  }

  @Test
  void aReturningCopyCatchesUpFromTheLog() {
    create(1);
    follower.powerOff();
    cluster.insert(table, 1024, 10);
    assertThat(placement().inSync()).containsExactly(primary.node().id());
    cluster.insert(table, 1034, 1000);
    follower.start();
    awaitInSync(2);
    assertThat(stats(primary).catchUps()).isEqualTo(1);
    assertThat(stats(primary).rebuilds()).isZero();
    assertSurvivorHas(follower, 2034);
  }

  /** As when the primary asked for that during an outage, and got no answer. */
  @Test
  void aLevelCopyWhoseRemovalCommitsLateIsTakenBack() {
    create(1);
    Placement removed =
        new LeaderCalls(cluster.aggregator().directory().leader())
            .changeInSync(
                primary.node().copies().orElseThrow().reports().getFirst().partition(),
                placement().revision(),
                List.of(primary.node().id()))
            .orElseThrow();
    assertThat(removed.inSync()).containsExactly(primary.node().id());
    assertSurvivorHas(follower, 1024);
  }

  @Test
  void aCopyThatIsFarBehindIsSentOnlyTheSegmentsThatItLacks() {
    create(1);
    follower.powerOff();
    cluster.insert(table, 1024, 512);
    partitionOn(primary).checkpoint();
    List<String> written = new CopyOnWriteArrayList<>();
    follower.disk.beforeEachCall((call, path) -> {
      if (call == SimulatedDisk.Call.CREATE && path.toString().endsWith(".segment")) {
        written.add(path.getFileName().toString());
      }
    });
    follower.start();
    awaitInSync(2);
    assertThat(stats(primary).rebuilds()).isEqualTo(1);
    assertThat(written)
        .containsExactly(files(primary, ".segment").getLast().getFileName().toString());
    assertSurvivorHas(follower, 1536);
  }

  @Test
  void aLogThatNamesMergedSegmentsGivesWayToAnImage() {
    create(1);
    follower.powerOff();
    for (int from = 1024; from < 1424; from += 100) {
      cluster.insert(table, from, 100);
    }
    cluster.aggregator().optimize(table, Statement.OptimizeMode.FULL);
    follower.start();
    awaitInSync(2);
    assertThat(stats(primary).rebuilds()).isEqualTo(1);
    assertSurvivorHas(follower, 1424);
  }

  @Test
  void aCopyWithADamagedLogIsRebuilt() {
    create(1);
    follower.powerOff();
    follower.disk.flipBit(files(follower, "checkpoint").getFirst(), 9);
    follower.start();
    awaitThat(() -> stats(primary).rebuilds() == 1);
    assertSurvivorHas(follower, 1024);
  }

  @Test
  void aPrimaryWithADamagedSegmentGivesWayAndIsMended() {
    create(1);
    primary.disk.flipBit(files(primary, ".segment").getFirst(), 65);
    primary.node().copies().orElseThrow().suspect(cluster.view().catalog().databaseOf(table).id());
    awaitThat(() -> stats(follower).rebuilds() == 1);
    partitionOn(primary).replica().verify();
    assertSurvivorHas(primary, 1024);
  }

  @Test
  void damageThatAMergeMeetsIsMended() {
    create(1);
    cluster.insert(table, 1024, 100);
    cluster.insert(table, 1124, 100);
    follower.disk.flipBit(files(follower, ".segment").getLast(), 65);
    new Administration(cluster.aggregator().directory())
        .handOver(primary.node().id())
        .await(() -> false);
    cluster.awaitHealthy();
    assertFails(
        ErrorCode.CORRUPT_FILE,
        "is damaged",
        () -> partitionOn(follower).optimize(table.id(), OptimizeMode.FULL));
    awaitThat(() -> stats(primary).rebuilds() == 1);
    assertSurvivorHas(follower, 1224);
  }

  @Test
  void damageThatANewCopyMeetsIsMendedAtItsSource() {
    create(1);
    primary.disk.flipBit(files(primary, ".segment").getFirst(), 65);
    SimulatedNode third = cluster.addLeaf();
    third.start().awaitReady();
    new Administration(cluster.aggregator().directory())
        .setRedundancy(SimulatedCluster.DATABASE, OptionalInt.of(3), OptionalInt.empty())
        .await(() -> false);
    partitionOn(primary).replica().verify();
    partitionOn(third).replica().verify();
    assertThat(cluster.read(table)).isEqualTo(ids(0, 1024));
  }

  @Test
  void aStaleCopyIsNeverPromoted() {
    create(1);
    follower.powerOff();
    cluster.insert(table, 1024, 1);
    primary.powerOff();
    follower.start().awaitReady();
    assertFails(ErrorCode.NODE_UNAVAILABLE, "", () -> cluster.read(table));
    primary.start();
    assertSurvivorHas(follower, 1025);
  }

  @Test
  void aPrimaryWithAFullDiskGivesWayAndReturnsOnceThereIsRoom() {
    create(1);
    primary.disk.limitCapacity(0);
    assertFails(ErrorCode.TRANSACTION_ROLLED_BACK, "", () -> cluster.insert(table, 5000, 1));
    cluster.insert(table, 1024, 1);
    assertThat(placement().inSync()).containsExactly(follower.node().id());
    primary.disk.heal();
    assertSurvivorHas(primary, 1025);
  }

  @Test
  void tooFewCopiesInSyncStopWritesButNotReads() {
    create(2);
    follower.powerOff();
    awaitInSync(1);
    awaitThat(() ->
        primary.node().copies().orElseThrow().catalog().orElseThrow().version()
            == cluster.view().catalog().version());
    assertFails(
        ErrorCode.TRANSACTION_ROLLED_BACK,
        "MIN_IN_SYNC is 2",
        () -> cluster.insert(table, 5000, 1));
    assertThat(cluster.read(table)).isEqualTo(ids(0, 1024));
  }

  @Test
  void segmentsOfARolledBackLoadLeaveTheFollower() {
    create(1);
    try (Transaction load = cluster.begin()) {
      SimulatedCluster.insert(load, table, 5000, 2048);
      assertThat(files(follower, ".segment")).hasSize(6);
    }
    awaitThat(() -> files(follower, ".segment").size() == 2);
  }
}
