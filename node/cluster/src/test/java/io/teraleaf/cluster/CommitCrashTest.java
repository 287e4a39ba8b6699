package io.teraleaf.cluster;

import static io.teraleaf.cluster.SimulatedCluster.ids;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.settlement.ResolverCounts;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.state.Decision;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Faults at every step of a transaction. A seed fixes the faults and what a disk loses, though not
 * the order of threads. {@code -Dteraleaf.seeds=N} runs more seeds.
 */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CommitCrashTest {
  private static final int ROUNDS = 16;

  private enum Fault {
    POWER_LOSS,
    POWER_LOSS_EVERYWHERE,
    BROKEN_LINKS,
    FAILED_DISK
  }

  private enum Outcome {
    COMMITTED,
    ROLLED_BACK,
    UNKNOWN
  }

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("teraleaf.seeds", 5));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void aTransactionIsStoredWholeOrNotAtAllAsItsClientWasTold(long seed) {
    Random random = new Random(seed);
    Role founder = seed % 3 == 0 ? Role.ALL : Role.AGGREGATOR;
    int remoteLeaves = founder == Role.ALL ? (int) (seed % 2) : 2;
    try (SimulatedCluster cluster = new SimulatedCluster(seed, founder, remoteLeaves)) {
      TableSchema table = cluster.createTable();
      List<Long> stored = List.of();
      for (int round = 0; round < ROUNDS; round++) {
        long from = round * 1000L;
        int count = List.of(1, 20, 20, 600).get(random.nextInt(4));
        Fault fault = Fault.values()[random.nextInt(Fault.values().length)];
        SimulatedNode victim = cluster.nodes.get(random.nextInt(cluster.nodes.size()));
        List<SimulatedNode> victims =
            fault == Fault.POWER_LOSS_EVERYWHERE ? cluster.nodes : List.of(victim);
        int steps = (count == 1 ? 3 : 10) * (1 + remoteLeaves) + (count > 100 ? 16 : 0);
        Runnable strike = () -> victims.forEach(node -> strike(fault, node));
        Outcome outcome = write(cluster, table, from, count, random.nextInt(steps), strike);
        if (fault != Fault.BROKEN_LINKS) {
          restart(victims, random);
        }
        cluster.awaitOnline(remoteLeaves + (founder == Role.ALL ? 1 : 0));

        List<Long> found = cluster.read(table);
        List<Long> with = Stream.concat(stored.stream(), ids(from, count).stream()).toList();
        assertThat(found)
            .as("seed %d, round %d: %s after %s", seed, round, outcome, fault)
            .isIn(
                switch (outcome) {
                  case COMMITTED -> List.of(with);
                  case ROLLED_BACK -> List.of(stored);
                  case UNKNOWN -> List.of(with, stored);
                });
        stored = found;
      }
    }
  }

  private static void strike(Fault fault, SimulatedNode node) {
    switch (fault) {
      case POWER_LOSS, POWER_LOSS_EVERYWHERE -> crash(node);
      case BROKEN_LINKS -> node.endpoint.cut();
      case FAILED_DISK -> node.disk.failWhen((_, _) -> true);
    }
  }

  /** Also ends the node's waits for others, as the end of its process would. */
  static void crash(SimulatedNode node) {
    node.kill();
    Thread.startVirtualThread(node.node()::close);
  }

  /** Strikes before the given step of the commit; a step is a frame or a call to a disk. */
  private static Outcome write(
      SimulatedCluster cluster,
      TableSchema table,
      long from,
      int count,
      int step,
      Runnable strike) {
    Trigger trigger = new Trigger(step, strike);
    try (Transaction transaction = cluster.begin()) {
      SimulatedCluster.insert(transaction, table, from, count);
      cluster.network.beforeEachFrame(trigger::step);
      cluster.nodes.forEach(node -> node.disk.beforeEachCall((_, _) -> trigger.step()));
      transaction.commit();
      return Outcome.COMMITTED;
    } catch (SqlException e) {
      assertThat(e.code())
          .as(e.getMessage())
          .isIn(ErrorCode.TRANSACTION_ROLLED_BACK, ErrorCode.COMMIT_OUTCOME_UNKNOWN);
      return e.code() == ErrorCode.TRANSACTION_ROLLED_BACK ? Outcome.ROLLED_BACK : Outcome.UNKNOWN;
    } finally {
      trigger.disarm();
    }
  }

  static void restart(List<SimulatedNode> victims, Random random) {
    victims.forEach(SimulatedNode::powerOff);
    for (SimulatedNode node : victims) {
      node.clockOffset = Duration.ofMinutes(random.nextInt(121) - 60);
      node.start();
    }
  }

  @Test
  void aPartitionThatMissedTheDecisionCommitsAfterEveryNodeRestarted() {
    try (SimulatedCluster cluster = new SimulatedCluster(1, Role.AGGREGATOR, 2)) {
      TableSchema table = cluster.createTable(SimulatedCluster.DATABASE, "log", false);
      try (Transaction transaction = cluster.begin()) {
        // Two turns, so one partition on each leaf; the second leaf prepares and then dies.
        SimulatedCluster.insert(transaction, table, 0, 1024);
        SimulatedCluster.insert(transaction, table, 1024, 1);
        cluster.nodes.get(1).disk.beforeEachCall((_, _) -> cluster.nodes.get(2).kill());
        transaction.commit();
      }
      restart(cluster.nodes, new Random(1));
      cluster.awaitOnline(2);
      assertThat(cluster.read(table)).isEqualTo(ids(0, 1025));
      SimulatedCluster.awaitThat(() -> cluster.resolved(ResolverCounts::settled) == 1);
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void aCrashDuringDefinitionsLeavesAUsableCatalog(long seed) {
    try (SimulatedCluster cluster = new SimulatedCluster(seed, Role.ALL, 0)) {
      SimulatedNode node = cluster.nodes.getFirst();
      TableSchema kept = cluster.createTable();
      cluster.insert(kept, 0, 50);
      Random random = new Random(seed);
      for (int round = 0; round < 8; round++) {
        Trigger trigger = new Trigger(random.nextInt(120), () -> crash(node));
        node.disk.beforeEachCall((_, _) -> trigger.step());
        try {
          cluster.insert(cluster.createTable("scratch", "table" + round, true), 0, 50);
          cluster.aggregator().dropDatabase("scratch", false);
        } catch (SqlException e) {
          assertThat(node.disk.hasCrashed()).as(e.getMessage()).isTrue();
        }
        trigger.disarm();
        restart(cluster.nodes, random);
        assertThat(cluster.read(kept)).isEqualTo(ids(0, 50));
        cluster.aggregator().catalog().database("scratch").stream()
            .flatMap(database -> database.tables().values().stream())
            .forEach(table -> assertThat(cluster.read(table)).isIn(List.of(), ids(0, 50)));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theHomeForgetsItsDecisionOnceEveryPartitionHasIt(boolean missed) {
    try (SimulatedCluster cluster = new SimulatedCluster(1, Role.ALL, 1)) {
      TableSchema table = cluster.createTable(SimulatedCluster.DATABASE, "log", false);
      SimulatedNode home = cluster.nodes.getFirst();
      SimulatedNode other = cluster.nodes.getLast();
      try (Transaction transaction = cluster.begin()) {
        SimulatedCluster.insert(transaction, table, 0, 1024);
        SimulatedCluster.insert(transaction, table, 1024, 1);
        if (missed) {
          home.disk.beforeEachCall((_, _) -> other.kill());
        }
        transaction.commit();
      }
      if (missed) {
        home.close();
        home.disk.beforeEachCall((_, _) -> {});
        home.start();
        SimulatedCluster.awaitThat(() -> decisionsOn(home).size() == 1);
        restart(cluster.nodes, new Random(1));
        SimulatedCluster.awaitThat(() -> cluster.resolved(ResolverCounts::settled) == 1);
      }
      SimulatedCluster.awaitThat(() -> cluster.resolved(ResolverCounts::forgotten) == 1);
      assertThat(decisionsOn(home)).isEmpty();
    }
  }

  private static List<Decision> decisionsOn(SimulatedNode leaf) {
    return leaf.node().copies().orElseThrow().primaries().stream()
        .flatMap(partition -> partition.decisions().stream())
        .toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 20})
  void aCommitRefusedForAFullDiskSaysSo(int count) {
    try (SimulatedCluster cluster = new SimulatedCluster(1, Role.AGGREGATOR, 1)) {
      TableSchema table = cluster.createTable();
      SimulatedDisk disk = cluster.nodes.getLast().disk;
      try (Transaction transaction = cluster.begin()) {
        SimulatedCluster.insert(transaction, table, 0, count);
        disk.limitCapacity(disk.usedBytes());
        SimulatedCluster.assertFails(
            ErrorCode.TRANSACTION_ROLLED_BACK, "rolled back: Disk full", transaction::commit);
      }
      assertThat(cluster.read(table)).isEmpty();
      disk.heal();
      cluster.insert(table, 0, count);
      assertThat(cluster.read(table)).isEqualTo(ids(0, count));
    }
  }
}
