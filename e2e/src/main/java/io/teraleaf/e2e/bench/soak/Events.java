package io.teraleaf.e2e.bench.soak;

import io.teraleaf.e2e.cluster.Cluster;
import io.teraleaf.e2e.cluster.Member;
import io.teraleaf.e2e.cluster.Role;
import io.teraleaf.e2e.cluster.Traffic;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Folders;
import io.teraleaf.e2e.node.Host;
import io.teraleaf.e2e.workload.Ledger;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;

/**
 * The faults and the upkeep that a cluster meets, in turn. The first aggregator and the first leaf
 * are spared, since a leak would not show in a process that starts again.
 */
final class Events {
  enum Event {
    KILL_LEAF,
    SLIDE_INDEX,
    KILL_LEADER,
    ADD_LEAF,
    OPTIMIZE,
    KILL_LEAF_AND_AGGREGATOR,
    BUILD_DEFERRED_INDEX,
    REMOVE_LEAF,
    MAKE_AND_DROP_TABLE
  }

  private static final int LEAVES = 3;

  private final Cluster cluster;
  private final Ledger ledger;
  private final Random random;
  private final Member admin;
  private int count;
  private int kills;
  private int lastBoundary;

  Events(Cluster cluster, Ledger ledger, Random random) {
    this.cluster = cluster;
    this.ledger = ledger;
    this.random = random;
    admin = cluster.aggregators().getFirst();
  }

  List<Member> spared() {
    return List.of(admin, cluster.leaves().getFirst());
  }

  int count() {
    return count;
  }

  int kills() {
    return kills;
  }

  /** Waits until the cluster is whole again. Events must come in their order. */
  void run(Event event, Traffic traffic) throws IOException, InterruptedException, SQLException {
    count++;
    switch (event) {
      case KILL_LEAF -> killAndRestart(traffic, anyButFirst(cluster.leaves()));
      case SLIDE_INDEX -> execute(slideIndex());
      case KILL_LEADER -> killAndRestart(traffic, leaderThatMayDie());
      case ADD_LEAF -> addLeaf();
      case OPTIMIZE ->
          execute("OPTIMIZE TABLE books.ledger" + (random.nextBoolean() ? " FULL" : ""));
      case KILL_LEAF_AND_AGGREGATOR ->
          killAndRestart(
              traffic, anyButFirst(cluster.leaves()), anyButFirst(cluster.aggregators()));
      case BUILD_DEFERRED_INDEX -> execute(slideIndex() + " DEFERRED", "BUILD INDEX " + Load.INDEX);
      case REMOVE_LEAF -> removeLeaf();
      case MAKE_AND_DROP_TABLE ->
          execute(
              "CREATE TABLE books.extract (write_id INT, line INT, note VARCHAR(20), KEY (note))",
              "INSERT INTO books.extract SELECT write_id, line, note FROM books.ledger WHERE amount < 50000",
              "ALTER TABLE books.extract ADD COLUMN checked INT",
              "DROP TABLE books.extract");
    }
    cluster.awaitWhole();
    traffic.awaitProgress(cluster.aggregators());
  }

  /** The index comes to have the later half of the writes since it was last moved. */
  private String slideIndex() {
    int boundary = ledger.lastWrite();
    String statement =
        "ALTER INDEX %s WHERE write_id >= %d AND write_id < %d"
            .formatted(Load.INDEX, (lastBoundary + boundary) / 2, boundary);
    lastBoundary = boundary;
    return statement;
  }

  private Member anyButFirst(List<Member> members) {
    return members.get(random.nextInt(1, members.size()));
  }

  private Member leaderThatMayDie() throws SQLException {
    while (cluster.leader().equals(admin)) {
      String name = Sql.quote(admin.address());
      execute("HAND OVER AGGREGATOR " + name, "RESUME AGGREGATOR " + name);
    }
    return cluster.leader();
  }

  private void killAndRestart(Traffic traffic, Member... victims)
      throws IOException, InterruptedException {
    List<Member> serving = cluster.aggregators();
    for (Member victim : victims) {
      victim.kill();
      kills++;
      serving = Cluster.without(serving, victim);
    }
    traffic.awaitProgress(serving);
    for (Member victim : victims) {
      victim.launch();
    }
  }

  private void addLeaf() throws IOException, InterruptedException, SQLException {
    cluster.add(Role.LEAF, Host.LOCAL).launch();
    cluster.awaitWhole();
    execute("REBALANCE PARTITIONS");
  }

  private void removeLeaf() throws IOException, SQLException {
    Member leaf = cluster.leaves().get(LEAVES);
    String name = Sql.quote(leaf.address());
    execute("DRAIN LEAF " + name, "REMOVE LEAF " + name);
    cluster.discard(leaf);
    Folders.delete(leaf.data());
    execute("REBALANCE PARTITIONS");
  }

  private void execute(String... statements) throws SQLException {
    try (Connection connection = admin.connect()) {
      Sql.execute(connection, statements);
    }
  }
}
