package io.teraleaf.cluster;

import static io.teraleaf.cluster.SimulatedCluster.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.cluster.transaction.Isolation;
import io.teraleaf.cluster.transaction.LockCounts;
import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableOptions;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Partitions 0 and 2 are in the aggregator's process, and 1 and 3 across the network. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LockTest {
  private static final long NEAR = Accounts.idIn(0, 0);
  private static final long FAR = Accounts.idIn(1, 0);
  private static final long OTHER_NEAR = Accounts.idIn(2, 0);
  private static final long OTHER_FAR = Accounts.idIn(3, 0);

  private final SimulatedCluster cluster = new SimulatedCluster(1, Role.ALL, 1);
  private final SimulatedNode remote = cluster.nodes.getLast();
  private final Accounts accounts = new Accounts(cluster, TableOptions.DEFAULT, Accounts.PRIMARY);
  private final Transaction first = cluster.begin();
  private final Transaction second = cluster.begin();
  private final Transaction third = cluster.begin();

  static LongStream ids() {
    return LongStream.of(NEAR, FAR);
  }

  @BeforeEach
  void fill() {
    for (long id : List.of(NEAR, FAR, OTHER_NEAR, OTHER_FAR)) {
      accounts.insert(new Accounts.Row(id, 0, 0));
    }
  }

  @AfterEach
  void close() {
    List.of(first, second, third).forEach(Transaction::close);
    cluster.close();
  }

  private long balanceOf(long id) {
    return accounts.read().stream().filter(row -> row.id() == id).findAny().orElseThrow().balance();
  }

  private LockCounts counts() {
    return cluster.aggregator().lockCounts();
  }

  @ParameterizedTest
  @MethodSource("ids")
  void aWaiterGoesOnFromWhatTheHolderCommittedThoughClocksDiffer(long id) {
    remote.close();
    cluster.awaitOnline(1);
    remote.clockOffset = Duration.ofMinutes(5);
    remote.start().awaitReady();
    accounts.add(first, id, 1);
    Blocked waiter = Blocked.in(second, () -> accounts.add(second, id, 10));
    assertThat(balanceOf(id)).isZero();
    first.commit();
    waiter.succeeds();
    second.commit();
    assertThat(balanceOf(id)).isEqualTo(11);
    assertThat(counts()).isEqualTo(new LockCounts(1, 0, 0));
  }

  @ParameterizedTest
  @MethodSource("ids")
  void aTimeoutUndoesOnlyItsStatement(long id) {
    accounts.add(first, id, 1);
    accounts.add(second, OTHER_FAR, 5);
    try (StatementScope statement = second.startStatement(Duration.ofMillis(20))) {
      accounts.update(statement, OTHER_NEAR, row -> row.plus(7));
      assertFails(
          ErrorCode.LOCK_WAIT_TIMEOUT,
          "Lock wait timeout",
          () -> accounts.update(statement, id, row -> row.plus(7)));
    }
    second.commit();
    assertThat(List.of(balanceOf(OTHER_FAR), balanceOf(OTHER_NEAR))).containsExactly(5L, 0L);
    assertThat(counts()).isEqualTo(new LockCounts(1, 1, 0));
  }

  @ParameterizedTest
  @MethodSource("ids")
  void aLockedRowCanBeRefusedOrSkipped(long id) {
    assertThat(accounts.lock(first, id, LockPolicy.WAIT)).isTrue();
    assertThat(accounts.lock(second, id, LockPolicy.SKIP_LOCKED)).isFalse();
    assertFails(
        ErrorCode.LOCK_NOWAIT, "NOWAIT", () -> accounts.lock(second, id, LockPolicy.NOWAIT));
    first.commit();
    assertThat(accounts.lock(second, id, LockPolicy.NOWAIT)).isTrue();
  }

  @ParameterizedTest
  @MethodSource("ids")
  void cancellingEndsAWaitAndKeepsTheTransaction(long id) {
    accounts.add(first, id, 1);
    accounts.add(second, OTHER_FAR, 5);
    try (StatementScope statement = second.startStatement()) {
      Blocked waiter = Blocked.in(second, () -> accounts.update(statement, id, row -> row));
      statement.cancel();
      waiter.failsWith(ErrorCode.INTERRUPTED);
    }
    second.commit();
    assertThat(balanceOf(OTHER_FAR)).isEqualTo(5);
  }

  @Test
  void closingAStatementEndsTheWaitOfRowsOnTheirWay() {
    long id = Accounts.idIn(1, 1);
    accounts.insert(first, new Accounts.Row(id, 0, 1));
    try (StatementScope statement = second.startStatement(Duration.ofHours(1))) {
      // Only the rows after a partition's first are sent without waiting.
      for (long next : List.of(Accounts.idIn(1, 2), id)) {
        statement.insert(accounts.table, accounts.batchOf(List.of(new Accounts.Row(next, 0, 2))));
      }
      SimulatedCluster.awaitThat(second::isWaitingForLock);
    }
    second.commit();
    first.commit();
    assertThat(balanceOf(id)).isEqualTo(1);
  }

  @Test
  void partitionsThatHoldOnlyLocksTakeNoPartInTheCommit() {
    accounts.lock(first, FAR, LockPolicy.WAIT);
    accounts.add(first, NEAR, 1);
    remote.disk.failWhen((_, _) -> true);
    Blocked waiter = Blocked.in(second, () -> accounts.lock(second, FAR, LockPolicy.WAIT));
    first.commit();
    waiter.succeeds();
    assertThat(balanceOf(NEAR)).isEqualTo(1);
    assertThat(cluster.aggregator().commitCounts().twoPhase()).isZero();
    remote.disk.heal();
  }

  @Test
  void aRepeatableReadMayRetryOnlyTheStatementThatTookItsSnapshot() {
    try (Transaction early = cluster.aggregator().begin(Isolation.REPEATABLE_READ, false);
        Transaction late = cluster.aggregator().begin(Isolation.REPEATABLE_READ, false)) {
      early.takeSnapshot();
      accounts.add(first, FAR, 1);
      Blocked waiter = Blocked.in(late, () -> accounts.add(late, FAR, 10));
      first.commit();
      waiter.succeeds();
      late.commit();
      assertFails(ErrorCode.WRITE_CONFLICT, "", () -> accounts.add(early, FAR, 100));
    }
    assertThat(balanceOf(FAR)).isEqualTo(11);
  }

  @ParameterizedTest
  @MethodSource("ids")
  void ofTwoEqualTransactionsTheOneThatClosesTheCycleIsRolledBack(long id) {
    accounts.add(first, id, 1);
    accounts.add(second, OTHER_FAR, 10);
    Blocked waiter = Blocked.in(first, () -> accounts.add(first, OTHER_FAR, 1));
    assertFails(ErrorCode.DEADLOCK, "Deadlock found", () -> accounts.add(second, id, 10));
    assertThat(second.isRolledBack()).isTrue();
    waiter.succeeds();
    first.commit();
    assertFails(ErrorCode.TRANSACTION_ROLLED_BACK, "Deadlock", second::commit);
    assertThat(List.of(balanceOf(id), balanceOf(OTHER_FAR))).containsExactly(1L, 1L);
    assertThat(counts().deadlocks()).isEqualTo(1);
  }

  @Test
  void ofThreeInACycleOnlyTheOneWithTheFewestChangesIsRolledBack() {
    accounts.add(first, NEAR, 1);
    accounts.lock(second, FAR, LockPolicy.WAIT);
    accounts.add(third, OTHER_FAR, 100);
    Blocked firstWaits = Blocked.in(first, () -> accounts.add(first, FAR, 1));
    Blocked secondWaits = Blocked.in(second, () -> accounts.add(second, OTHER_FAR, 10));
    Blocked thirdWaits = Blocked.in(third, () -> accounts.add(third, NEAR, 100));
    secondWaits.failsWith(ErrorCode.DEADLOCK);
    firstWaits.succeeds();
    first.commit();
    thirdWaits.succeeds();
    third.commit();
    assertThat(balanceOf(NEAR)).isEqualTo(101);
    assertThat(counts().deadlocks()).isEqualTo(1);
  }

  @Test
  void transactionsThatLockInOneOrderAreNeverVictims() {
    Parallel.forEach(
        SimulatedCluster.ids(0, 6),
        seed -> {
          Random random = new Random(seed);
          for (int round = 0; round < 25; round++) {
            accounts.commit(transaction -> {
              for (long id : List.of(FAR, NEAR, OTHER_FAR)) {
                if (id == OTHER_FAR || random.nextBoolean()) {
                  accounts.add(transaction, id, 1);
                }
              }
            });
          }
        });
    assertThat(balanceOf(OTHER_FAR)).isEqualTo(6 * 25);
    assertThat(counts().deadlocks()).isZero();
  }

  @Test
  void aLostLeafFreesItsTransactionsLocksOnTheOthers() {
    accounts.add(first, NEAR, 1);
    accounts.lock(first, FAR, LockPolicy.WAIT);
    Blocked farWaiter = Blocked.in(third, () -> accounts.add(third, FAR, 100));
    remote.powerOff();
    farWaiter.failsWith(ErrorCode.NODE_UNAVAILABLE);
    remote.start().awaitReady();
    accounts.add(second, NEAR, 10);
    second.commit();
    assertFails(ErrorCode.TRANSACTION_ROLLED_BACK, "leaf:1", first::commit);
    assertThat(third.isRolledBack()).isFalse();
    assertThat(balanceOf(NEAR)).isEqualTo(10);
  }

  @Test
  void aLeafThatLosesItsAggregatorFreesLocksAndWaiters() {
    accounts.add(first, FAR, 1);
    Blocked waiter = Blocked.in(second, () -> accounts.add(second, FAR, 10));
    SimulatedNode aggregator = cluster.nodes.getFirst();
    aggregator.powerOff();
    waiter.failsWith(ErrorCode.NODE_UNAVAILABLE, ErrorCode.SHUTTING_DOWN);
    aggregator.start();
    cluster.awaitOnline(2);
    accounts.commit(transaction -> accounts.add(transaction, FAR, 100));
    assertThat(balanceOf(FAR)).isEqualTo(100);
  }
}
