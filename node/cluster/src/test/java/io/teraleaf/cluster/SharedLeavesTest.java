package io.teraleaf.cluster;

import static io.teraleaf.cluster.SimulatedCluster.assertFails;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.leader.Timing;
import io.teraleaf.cluster.settlement.ResolverCounts;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.cluster.transaction.Isolation;
import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableOptions;
import io.teraleaf.core.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Phaser;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two aggregators use two leaves, which have the only copies: partitions 0 and 2, and 1 and 3. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SharedLeavesTest {
  private static final long FIRST = Accounts.idIn(0, 0);
  private static final long SECOND = Accounts.idIn(1, 0);
  private static final long THIRD = Accounts.idIn(2, 0);

  private final SimulatedCluster cluster =
      new SimulatedCluster(1, Role.AGGREGATOR, 2, 2, Timing.DEFAULT);
  private final Accounts accounts = new Accounts(cluster, TableOptions.DEFAULT, Accounts.PRIMARY);
  private final SimulatedNode other = cluster.nodes.get(1);
  private final Transaction near = cluster.begin();
  private final Transaction far = other.aggregator().begin(Isolation.READ_COMMITTED, false);

  @BeforeEach
  void fill() {
    for (long id : List.of(FIRST, SECOND, THIRD)) {
      accounts.insert(new Accounts.Row(id, 0, 0));
    }
  }

  @AfterEach
  void close() {
    near.close();
    far.close();
    cluster.close();
  }

  private List<Long> balances() {
    Map<Long, Long> byId =
        accounts.read().stream().collect(Collectors.toMap(Accounts.Row::id, Accounts.Row::balance));
    return Stream.of(FIRST, SECOND, THIRD).map(id -> requireNonNull(byId.get(id))).toList();
  }

  @Test
  void theCheaperSideOfADeadlockIsTheVictimWhicheverAggregatorFindsIt() {
    accounts.lock(far, SECOND, LockPolicy.WAIT);
    accounts.add(near, FIRST, 1);
    Blocked waiter = Blocked.in(far, () -> accounts.add(far, FIRST, 10));
    accounts.add(near, SECOND, 1);
    waiter.failsWith(ErrorCode.DEADLOCK);
    near.commit();
    assertThat(balances()).containsExactly(1L, 1L, 0L);
    assertThat(other.aggregator().lockCounts().deadlocks()).isEqualTo(1);
  }

  @Test
  void aCycleThatBothAggregatorsCloseAtOnceHasOneVictim() {
    int rounds = 40;
    for (int round = 0; round < rounds; round++) {
      Phaser holding = new Phaser(2);
      Parallel.forEach(
          List.of(0, 1),
          side -> {
            Aggregator aggregator = cluster.nodes.get(side).aggregator();
            try (Transaction transaction = aggregator.begin(Isolation.READ_COMMITTED, false)) {
              accounts.add(transaction, side == 0 ? FIRST : SECOND, 1);
              holding.arriveAndAwaitAdvance();
              accounts.add(transaction, side == 0 ? SECOND : FIRST, 1);
              transaction.commit();
            } catch (SqlException e) {
              assertThat(e.code()).isEqualTo(ErrorCode.DEADLOCK);
            }
          });
    }
    assertThat(balances()).containsExactly((long) rounds, (long) rounds, 0L);
  }

  @Test
  void aLostAggregatorTakesOnlyItsOwnTransactions() {
    accounts.add(far, FIRST, 10);
    accounts.add(near, THIRD, 1);
    CommitCrashTest.crash(other);
    accounts.add(near, FIRST, 1);
    near.commit();
    assertThat(balances()).containsExactly(1L, 0L, 1L);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void leavesSettleACommitWhoseCoordinatorIsGone(boolean decided) {
    accounts.add(far, FIRST, 1);
    accounts.add(far, SECOND, 1);
    cluster
        .primaryOf(decided ? 0 : 1)
        .disk
        .beforeEachCall((_, path) -> {
          if (path.startsWith(SimulatedNode.FOLDER.resolve("partitions")) && other.isRunning()) {
            CommitCrashTest.crash(other);
          }
        });
    assertThatThrownBy(far::commit).isInstanceOf(SqlException.class);
    long amount = decided ? 1 : 0;
    assertThat(balances()).containsExactly(amount, amount, 0L);
    SimulatedCluster.awaitThat(() -> cluster.resolved(ResolverCounts::settled) == 1);
  }

  @Test
  void workOnOneLeafGoesOnWhileTheOtherIsDown() {
    cluster.primaryOf(1).kill();
    accounts.add(near, FIRST, 1);
    accounts.add(near, THIRD, 1);
    assertFails(
        ErrorCode.NODE_UNAVAILABLE,
        "Partition 1 of database 'shop'",
        () -> accounts.add(near, SECOND, 1));
    assertFails(ErrorCode.NODE_UNAVAILABLE, "leaf:", () -> accounts.read(near));
    near.commit();
    try (StatementScope statement = far.startStatement()) {
      assertThat(Accounts.rowsOf(accounts.find(statement, THIRD).rows()))
          .containsExactly(new Accounts.Row(THIRD, 0, 1));
    }
    SimulatedCluster.awaitThat(() -> cluster.resolved(ResolverCounts::forgotten) == 1);
  }

  @Test
  void aFirstWriteWhoseAnswerIsLostIsStoredOnce() {
    TableSchema items = cluster.createTable();
    for (int frame = 0; frame < 16; frame++) {
      Trigger trigger = new Trigger(frame % 8, other.endpoint::cut);
      try (Transaction transaction = other.aggregator().begin(Isolation.READ_COMMITTED, false)) {
        cluster.network.beforeEachFrame(trigger::step);
        SimulatedCluster.insert(transaction, items, frame, 1);
        trigger.disarm();
        transaction.commit();
      } catch (SqlException e) {
        // The links broke after the answer.
        assertThat(e.code()).isIn(ErrorCode.NODE_UNAVAILABLE, ErrorCode.TRANSACTION_ROLLED_BACK);
        cluster.insert(items, frame, 1);
      }
    }
    assertThat(cluster.read(items)).isEqualTo(SimulatedCluster.ids(0, 16));
  }
}
