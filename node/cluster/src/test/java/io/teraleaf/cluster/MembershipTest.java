package io.teraleaf.cluster;

import static io.teraleaf.cluster.SimulatedCluster.DATABASE;
import static io.teraleaf.cluster.SimulatedCluster.assertFails;
import static io.teraleaf.cluster.SimulatedCluster.awaitThat;
import static io.teraleaf.cluster.SimulatedCluster.ids;
import static io.teraleaf.cluster.SimulatedNode.FOLDER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.aggregator.OwnedTables;
import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Redundancy;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.leader.Heartbeat;
import io.teraleaf.cluster.leader.LeaderCalls;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.membership.Oracle;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.hardware.Processors;
import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.core.type.Collation;
import io.teraleaf.sql.statement.Statement.OptimizeMode;
import io.teraleaf.sql.statement.Statement.TableName;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MembershipTest {
  private final SimulatedCluster cluster = new SimulatedCluster(1, Role.AGGREGATOR, 2);
  private final SimulatedNode aggregator = cluster.nodes.getFirst();
  private final SimulatedNode leaf = cluster.nodes.get(1);
  private final TableSchema table = cluster.createTable();

  @BeforeEach
  void fill() {
    cluster.insert(table, 0, 100);
  }

  @AfterEach
  void close() {
    cluster.close();
  }

  private List<NodeEntry> leaves() {
    return cluster.aggregator().catalog().leaves();
  }

  private void stopLeaf() {
    leaf.close();
    SimulatedCluster.awaitThat(() -> !leaves().getFirst().online());
  }

  @Test
  void partitionsAreOnePerCoreAndSpreadEvenly() {
    cluster
        .aggregator()
        .createDatabase(
            "default", OptionalInt.empty(), _ -> Redundancy.NONE, Collation.DEFAULT, false);
    cluster.createDatabase("one", 1);
    cluster.createDatabase("two", 1);
    assertThat(leaves())
        .extracting(entry -> cluster.aggregator().catalog().partitionsOn(entry.id()).size())
        .containsExactly(5, 5);
    assertFails(ErrorCode.TOO_MANY_PARTITIONS, "1024", () -> cluster.createDatabase("big", 1025));
    assertFails(ErrorCode.WRONG_VALUE, "not 0", () -> cluster.createDatabase("none", 0));
    assertFails(ErrorCode.DATABASE_EXISTS, "'one'", () -> cluster.createDatabase("one", 1));
    cluster.nodes.getLast().close();
    leaf.close();
    SimulatedCluster.awaitThat(() -> leaves().stream().noneMatch(NodeEntry::online));
    assertFails(ErrorCode.NODE_UNAVAILABLE, "No leaf", () -> cluster.createDatabase("late", 1));
  }

  @Test
  void droppingTablesIsAllOrNothing() {
    TableName missing = new TableName(DATABASE, "missing");
    List<TableName> names = List.of(new TableName(DATABASE, "items"), missing);
    assertFails(
        ErrorCode.UNKNOWN_TABLE,
        "'shop.missing'",
        () -> cluster.aggregator().dropTables(names, false));
    assertThat(cluster.read(table)).hasSize(100);
    assertThat(cluster.aggregator().dropTables(names, true)).containsExactly(missing);
    assertFails(ErrorCode.NO_SUCH_TABLE, "shop.items", () -> cluster.read(table));
  }

  @Test
  void anOfflineLeafIsNamedAndRejoinsOnANewPort() {
    stopLeaf();
    assertFails(ErrorCode.NODE_UNAVAILABLE, "leaf:1", () -> cluster.read(table));
    assertFails(ErrorCode.NODE_UNAVAILABLE, "leaf:1", () -> cluster.insert(table, 100, 50));
    leaf.address = new Address("leaf", 99);
    leaf.start().awaitReady();
    assertThat(leaves()).extracting(status -> status.address().port()).containsExactly(99, 2);
    assertThat(cluster.read(table)).isEqualTo(ids(0, 100));
  }

  @Test
  void leavesFollowAnAggregatorToANewPort() {
    aggregator.powerOff();

    aggregator.address = new Address("aggregator", 2);
    aggregator.start();
    cluster.awaitOnline(2);
    assertThat(cluster.read(table)).isEqualTo(ids(0, 100));
  }

  @Test
  void aLeafWaitsForItsAggregatorAndPassesOverOtherLeaves() {
    aggregator.close();
    SimulatedNode early = cluster.addLeaf();
    early.join = List.of(leaf.address, aggregator.address);
    assertThat(early.start().isReady()).isFalse();
    aggregator.start();
    early.node().awaitReady();
    cluster.awaitOnline(3);
  }

  @Test
  void aLeafDeletesWhatWasDroppedWhileItWasDown() {
    TableSchema doomed = cluster.createTable("doomed", "items", true);
    cluster.insert(doomed, 0, 100);
    cluster.aggregator().optimize(table, OptimizeMode.FLUSH);
    stopLeaf();
    cluster.aggregator().dropDatabase("doomed", false);
    cluster.aggregator().truncate(new TableName(DATABASE, "items"));
    leaf.start().awaitReady();
    SimulatedCluster.awaitThat(
        () -> leaf.node().stats().storage().orElseThrow().tables().rows() == 0);
    SimulatedCluster.awaitThat(() -> leaf.disk.list(FOLDER.resolve("partitions")).size() == 2);
  }

  @Test
  void anOldCopyOfTheCatalogNeverDropsNewerData() {
    aggregator.close();
    Map<Path, byte[]> oldFolder = copyOf(aggregator);
    aggregator.start();
    cluster.awaitOnline(2);
    TableSchema newer = cluster.createTable(DATABASE, "newer", true);
    cluster.insert(newer, 0, 100);
    cluster.nodes.forEach(SimulatedNode::close);
    Map<Path, byte[]> newFolder = copyOf(aggregator);
    oldFolder.forEach(aggregator.disk::replace);
    aggregator.start();
    SimulatedCluster.awaitThat(() -> {
      Directory directory = cluster.aggregator().directory();
      Catalog catalog = directory.catalog();
      CatalogChange nothing = new CatalogChange.Place(Map.of());
      return new LeaderCalls(directory.leader())
              .swap(catalog.revision(), catalog.after(nothing))
              .version()
          > 100;
    });
    assertFails(ErrorCode.ACCESS_DENIED, "old copy", leaf.start()::awaitReady);

    aggregator.close();
    newFolder.forEach(aggregator.disk::replace);
    aggregator.start();
    cluster.nodes.getLast().start();
    cluster.awaitOnline(2);
    assertThat(cluster.read(newer)).isEqualTo(ids(0, 100));
  }

  private static Map<Path, byte[]> copyOf(SimulatedNode node) {
    return node.filesUnder("").stream().collect(Collectors.toMap(file -> file, node.disk::readAll));
  }

  @Test
  void aWipedLeafIsRefusedUntilItsDatabasesAreDropped() {
    stopLeaf();
    leaf.disk = new SimulatedDisk(7);
    assertFails(ErrorCode.ACCESS_DENIED, "wiped", leaf.start()::awaitReady);
    assertFails(ErrorCode.NODE_UNAVAILABLE, "leaf:1", () -> cluster.read(table));
    cluster.aggregator().dropDatabase(DATABASE, false);
    cluster.awaitOnline(2);
    assertThat(leaves()).hasSize(2);
  }

  @Test
  void aLeafOfAnotherClusterOrWithAnotherSecretIsRefused() {
    SimulatedNode stranger = cluster.addLeaf();
    stranger.secret = "guess";
    assertFails(ErrorCode.ACCESS_DENIED, "cluster secret", stranger.start()::awaitReady);
    cluster.nodes.forEach(SimulatedNode::close);
    aggregator.disk = new SimulatedDisk(7);
    aggregator.start();
    assertFails(ErrorCode.BAD_HANDSHAKE, "cluster", leaf.start()::awaitReady);
    assertThat(leaves()).isEmpty();
  }

  @Test
  void aCopyOfARunningLeafIsKeptOutAlsoByTheNextLeader() {
    NodeEntry original = leaves().getFirst();
    assertFails(ErrorCode.IDENTITY_IN_USE, "online at leaf:1", () -> beatAsCopyOf(original, false));

    leaf.endpoint.freeze();
    aggregator.close();
    aggregator.start();
    assertFails(ErrorCode.IDENTITY_IN_USE, "online at leaf:1", () -> beatAsCopyOf(original, true));
  }

  private void beatAsCopyOf(NodeEntry node, boolean refusedBefore) {
    NodeEntry copy =
        new NodeEntry(
            node.id(),
            Role.LEAF,
            node.life() + 1,
            new Address("copy", 1),
            "",
            "",
            Processors.of(1),
            true,
            node.duty());
    cluster
        .aggregator()
        .directory()
        .leader()
        .heartbeat(
            new Heartbeat(copy, Heartbeat.State.WORKING, refusedBefore, null, 0, 0, 0, List.of()));
  }

  @Test
  void rowsAreServedWhileTheOnlyAggregatorsDiskIsFull() {
    aggregator.disk.limitCapacity(aggregator.disk.usedBytes());
    Oracle oracle = cluster.aggregator().directory().oracle();
    oracle.publish(HybridClock.plus(oracle.snapshot(), Duration.ofMinutes(1)));
    cluster.insert(table, 100, 100);
    assertThat(cluster.read(table)).isEqualTo(ids(0, 200));
    assertFails(ErrorCode.DISK_FULL, "", () -> cluster.createDatabase("late", 1));
  }

  @Test
  void aRemovedLeafIsRefused() {
    SimulatedNode spare = cluster.addLeaf();
    spare.start().awaitReady();
    spare.close();
    cluster
        .aggregator()
        .directory()
        .change(_ -> List.of(new CatalogChange.RemoveNode(spare.node().id())));
    assertFails(ErrorCode.ACCESS_DENIED, "was removed", spare.start()::awaitReady);
  }

  @Test
  void aHiddenDatabaseIsUnknownToUsersAndGoesWithItsAggregator() {
    Aggregator before = cluster.aggregator();
    before.createHidden("half", OptionalInt.of(2), _ -> Redundancy.NONE, Collation.DEFAULT);
    assertThat(before.catalog().database("half")).isEmpty();
    assertFails(
        ErrorCode.DROP_MISSING_DATABASE, "'half'", () -> before.dropDatabase("half", false));
    assertFails(ErrorCode.DATABASE_EXISTS, "'half'", () -> cluster.createDatabase("half", 1));

    aggregator.powerOff();
    aggregator.start();
    assertThat(cluster.aggregator().directory().catalog().databases()).containsOnlyKeys(DATABASE);
  }

  @Test
  void anOwnedTableGoesWithItsAggregatorUnlessItWasShared() {
    OwnedTables owned = cluster.aggregator().ownedTables();
    List<ColumnSchema> columns = table.columns();
    TableSchema definition =
        new TableSchema(0, DATABASE, "filled", columns, List.of(), List.of(), "");
    TableSchema shared = owned.create(definition);
    cluster.insert(owned.create(definition), 0, 10);
    cluster.insert(shared, 0, 20);
    owned.share(shared);

    aggregator.powerOff();
    aggregator.start();
    Catalog catalog = cluster.aggregator().catalog();
    assertThat(catalog.requireDatabase(DATABASE).tables()).containsOnlyKeys(table.name(), "filled");
    assertThat(catalog.requireTable(DATABASE, "filled").id()).isEqualTo(shared.id());
  }

  @Test
  void aDatabaseThatNoLeafCanMakeIsNotLeftBehind() {
    cluster
        .nodes
        .subList(1, 3)
        .forEach(node ->
            node.disk.failWhen((call, path) ->
                call == SimulatedDisk.Call.CREATE
                    && path.startsWith(FOLDER.resolve("partitions"))));
    assertFails(
        ErrorCode.NODE_UNAVAILABLE,
        "cannot make a partition",
        () -> cluster.createDatabase("none", 2));
    assertThat(cluster.aggregator().catalog().databases()).containsOnlyKeys(DATABASE);
  }

  @Test
  void aFailedCreationLeavesADatabaseThatAnotherSessionUses() {
    CompletableFuture<TableSchema> used = new CompletableFuture<>();
    BiPredicate<SimulatedDisk.Call, Path> creates =
        (call, path) ->
            call == SimulatedDisk.Call.CREATE && path.startsWith(FOLDER.resolve("partitions"));
    for (SimulatedNode leaf : cluster.nodes.subList(1, 3)) {
      leaf.disk.failWhen(creates);
      leaf.disk.beforeEachCall((call, path) -> {
        if (creates.test(call, path)) {
          used.join();
        }
      });
    }
    Thread.startVirtualThread(() -> {
      awaitThat(() -> cluster.aggregator().catalog().database("shared").isPresent());
      used.complete(cluster.createTable("shared", "kept", true));
    });
    assertFails(
        ErrorCode.NODE_UNAVAILABLE,
        "cannot make a partition",
        () -> cluster.createDatabase("shared", 2));

    cluster.nodes.forEach(node -> node.disk.heal());
    cluster.awaitHealthy();
    cluster.insert(used.join(), 0, 100);
    assertThat(cluster.read(used.join())).isEqualTo(ids(0, 100));
  }

  @Test
  void rolesAreFixed() {
    aggregator.close();
    aggregator.role = Role.ALL;
    assertFails(ErrorCode.BAD_ARGUMENTS, "role 'aggregator'", aggregator::start);
    SimulatedNode second = cluster.addLeaf();
    second.join = List.of();
    assertFails(ErrorCode.BAD_ARGUMENTS, "--join", second::start);
  }

  @ParameterizedTest
  @CsvSource({"0, catalog", "0, identity", "1, catalog", "1, identity"})
  void aDamagedOrMissingFileStopsTheStart(int index, String name) {
    SimulatedNode node = cluster.nodes.get(index);
    node.close();
    Path file = FOLDER.resolve(name);
    node.disk.flipBit(file, 12);
    assertFails(ErrorCode.CORRUPT_FILE, file.toString(), node::start);
    node.disk.delete(file);
    assertFails(ErrorCode.CORRUPT_FILE, file.toString(), node::start);
  }

  @Test
  void aMissingPartitionFailsItsDatabaseAndNoOther() {
    TableSchema other = cluster.createTable("other", "items", true);
    cluster.insert(other, 0, 10);
    stopLeaf();
    String partition =
        "partitions/" + cluster.aggregator().catalog().requireDatabase(DATABASE).id() + "-0";
    leaf.filesUnder(partition).forEach(leaf.disk::delete);
    leaf.disk.delete(FOLDER.resolve(partition));
    leaf.start().awaitReady();
    assertThatThrownBy(() -> cluster.read(table)).hasMessageContaining(partition);
    assertThat(cluster.read(other)).isEqualTo(ids(0, 10));
  }

  @Test
  void aLeafThatCouldNotStoreAChangeCatchesUp() {
    leaf.disk.failWhen((_, path) -> path.toString().contains("catalog"));
    TableSchema later = cluster.createTable(DATABASE, "later", true);

    leaf.disk.heal();
    await().ignoreExceptions().until(() -> cluster.read(later).isEmpty());
  }

  @Test
  void stoppingClosesEveryFile() {
    cluster.nodes.forEach(SimulatedNode::close);
    assertThat(cluster.nodes).flatMap(node -> node.disk.openHandles()).isEmpty();
  }
}
