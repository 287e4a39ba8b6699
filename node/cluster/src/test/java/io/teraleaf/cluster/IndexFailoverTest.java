package io.teraleaf.cluster;

import static io.teraleaf.cluster.SimulatedCluster.assertFails;
import static io.teraleaf.cluster.SimulatedCluster.awaitThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.aggregator.Indexes;
import io.teraleaf.cluster.catalog.Redundancy;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.index.IndexBuilds;
import io.teraleaf.cluster.transaction.Isolation;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.IndexSchema.State;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.statement.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Statements on indexes among several aggregators and copies, some of which are lost. */
class IndexFailoverTest {
  private static final int ROWS = 2000;
  private static final Duration LONG = Duration.ofMinutes(1);

  private final List<IndexBuilds> builds = new ArrayList<>();
  private SimulatedCluster cluster;
  private TableSchema table;

  /** The table has no shard key, so a unique index needs a key table. */
  private void start(int aggregators, int leaves) {
    cluster = new SimulatedCluster(1, Role.AGGREGATOR, aggregators, leaves, SimulatedCluster.QUICK);
    cluster.redundancy = new Redundancy(Math.min(2, leaves), 1);
    table = cluster.createTable(SimulatedCluster.DATABASE, "items", false);
    cluster.awaitHealthy();
    cluster.insert(table, 0, ROWS);
    for (int node = 0; node < aggregators; node++) {
      builds.add(new IndexBuilds(aggregator(node)));
    }
  }

  @AfterEach
  void stop() {
    cluster.close();
    builds.forEach(IndexBuilds::close);
  }

  @Test
  void aKeyWaitsForTheWritersOfOtherAggregatorsAndHasItsTableToItself() {
    start(2, 1);
    try (Transaction duplicate = openWriter(0, 17)) {
      assertFails(
          ErrorCode.LOCK_WAIT_TIMEOUT, "an open transaction", () -> create(1, "a", Duration.ZERO));
      assertThat(indexes()).isEmpty();

      CompletableFuture<Void> creation = startCreating(1);
      assertFails(
          ErrorCode.LOCK_WAIT_TIMEOUT,
          "another statement",
          () -> create(0, "b", Duration.ofMillis(700)));
      assertThat(indexes()).as("the leader leaves a live aggregator's work alone").hasSize(1);
      duplicate.commit();
      assertThatThrownBy(creation::join).hasMessageContaining("Duplicate entry '17'");
    }
    assertThat(indexes()).isEmpty();
    assertThat(aggregator(0).catalog().holderOf(table.id())).isEmpty();
  }

  @Test
  void theLeaderRemovesALostAggregatorsIndexAfterItsLastWriter() {
    start(2, 1);
    CompletableFuture<Void> creation;
    try (Transaction beforeBuilding = openWriter(0, -1)) {
      creation = startCreating(1);
      try (Transaction beforeChecking = openWriter(0, -2)) {
        beforeBuilding.commit();
        awaitState(State.CHECKING);
        try (Transaction withKeyTable = openWriter(0, -3)) {
          cluster.nodes.get(1).kill();
          awaitState(State.BUILDING);
          beforeChecking.commit();
          withKeyTable.commit();
        }
      }
    }
    awaitThat(() -> indexes().isEmpty() && aggregator(0).catalog().holderOf(table.id()).isEmpty());
    cluster.nodes.get(1).close();
    assertThatThrownBy(creation::join).hasCauseInstanceOf(SqlException.class);
    create(0, "again", LONG);
    assertKeyHolds(ROWS + 3);
  }

  @Test
  void aCreationGoesOnAfterTheLeaderAndALeafAreLost() {
    start(3, 3);
    SimulatedNode leader = cluster.leader();
    int place = cluster.nodes.indexOf(leader);
    // This writer never ends, and holds the creation up until its aggregator is offline.
    openWriter(place, 17);
    CompletableFuture<Void> creation = startCreating((place + 1) % 3);
    cluster.nodes.getLast().kill();
    leader.kill();
    creation.join();
    assertKeyHolds(ROWS);
  }

  @Test
  void buildingOnALeafCoversItsFollowersToo() {
    start(1, 2);
    aggregator(0).optimize(table, Statement.OptimizeMode.FLUSH);
    Indexes steps = aggregator(0).indexes();
    TableSchema indexed =
        steps.add(
            table,
            index("plain", IndexSchema.Kind.PLAIN).withTarget(null, IndexSchema.Builder.DEFERRED));
    IndexSchema index = indexed.indexes().getFirst();
    awaitThat(() -> pendingRows(indexed).equals(List.of((long) ROWS, (long) ROWS)));
    steps.buildOn(cluster.nodes.get(1).address.toString(), indexed, index, false, 100, () -> false);
    assertThat(pendingRows(indexed)).containsExactly(0L, (long) ROWS);
    steps.build(indexed, index, false, 100, () -> false);
    assertThat(pendingRows(indexed)).containsExactly(0L, 0L);
  }

  private List<Long> pendingRows(TableSchema indexed) {
    return aggregator(0).indexes().coverage(indexed, indexed.indexes().getFirst()).stream()
        .map(leaf -> leaf.coverage().pendingRows())
        .toList();
  }

  private void assertKeyHolds(int rows) {
    TableSchema keyed = cluster.aggregator().catalog().newest(table);
    assertThat(keyed.indexes()).singleElement().matches(IndexSchema::isUnique);
    assertThat(cluster.read(keyed.keyTable(keyed.indexes().getFirst())))
        .hasSize(rows)
        .isEqualTo(cluster.read(keyed));
    assertFails(ErrorCode.DUPLICATE_KEY, "'17'", () -> cluster.insert(keyed, 17, 1));
  }

  private Aggregator aggregator(int node) {
    return cluster.nodes.get(node).aggregator();
  }

  private List<IndexSchema> indexes() {
    return cluster.aggregator().catalog().newest(table).indexes();
  }

  private void awaitState(State state) {
    awaitThat(() -> indexes().stream().anyMatch(index -> index.state() == state));
  }

  private Transaction openWriter(int node, long id) {
    Transaction writer = aggregator(node).begin(Isolation.READ_COMMITTED, false);
    SimulatedCluster.insert(writer, aggregator(node).catalog().newest(table), id, 1);
    return writer;
  }

  private CompletableFuture<Void> startCreating(int node) {
    CompletableFuture<Void> creation =
        CompletableFuture.runAsync(() -> create(node, "id", LONG), Thread::startVirtualThread);
    awaitState(State.BUILDING);
    return creation;
  }

  private void create(int node, String name, Duration lockWait) {
    try (QueryContext context = cluster.newContext(false)) {
      builds.get(node).create(table, index(name, IndexSchema.Kind.UNIQUE), context, lockWait, 100);
    }
  }

  private static IndexSchema index(String name, IndexSchema.Kind kind) {
    return new IndexSchema(0, name, kind, true, List.of(0), State.READY, "");
  }
}
