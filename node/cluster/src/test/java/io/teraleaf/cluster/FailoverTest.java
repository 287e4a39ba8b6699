package io.teraleaf.cluster;

import static io.teraleaf.cluster.SimulatedCluster.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.teraleaf.cluster.admin.Administration;
import io.teraleaf.cluster.catalog.Redundancy;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.transaction.Isolation;
import io.teraleaf.cluster.transaction.Recovery;
import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableOptions;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.sql.statement.Statement.OptimizeMode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Partitions 0 and 2 are led by one leaf and 1 and 3 by another, and each follows the other. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FailoverTest {
  private static final long SAFE = Accounts.idIn(0, 0);
  private static final long OTHER_SAFE = Accounts.idIn(2, 0);
  private static final long MOVED = Accounts.idIn(1, 0);
  private static final long OTHER_MOVED = Accounts.idIn(3, 0);

  private final SimulatedCluster cluster =
      new SimulatedCluster(1, Role.AGGREGATOR, 1, 2, SimulatedCluster.QUICK);
  private final Accounts accounts = withTwoCopies();
  private final SimulatedNode victim = cluster.primaryOf(1);

  private Accounts withTwoCopies() {
    cluster.redundancy = new Redundancy(2, 1);
    Accounts made = new Accounts(cluster, TableOptions.DEFAULT, Accounts.PRIMARY);
    cluster.awaitHealthy();
    for (long id : List.of(SAFE, OTHER_SAFE, MOVED, OTHER_MOVED)) {
      made.insert(new Accounts.Row(id, 0, 0));
    }
    return made;
  }

  @AfterEach
  void close() {
    cluster.close();
  }

  private Map<Long, Long> balances() {
    return accounts.read().stream()
        .collect(Collectors.toMap(Accounts.Row::id, Accounts.Row::balance));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onlyATransactionWithChangesOnTheLostPrimaryNotices(boolean frozen) {
    assertThat(List.of(cluster.primaryOf(0), cluster.primaryOf(2))).doesNotContain(victim);
    long added = Accounts.idIn(3, 1);
    try (Transaction reader = cluster.aggregator().begin(Isolation.REPEATABLE_READ, true);
        Transaction spared = cluster.begin();
        Transaction doomed = cluster.begin()) {
      List<Accounts.Row> before = accounts.read(reader);
      accounts.commit(transaction -> accounts.add(transaction, OTHER_MOVED, 7));
      accounts.add(doomed, OTHER_SAFE, 100);
      accounts.add(doomed, OTHER_MOVED, 100);
      accounts.add(spared, SAFE, 1);
      try (StatementScope statement = spared.startStatement()) {
        Accounts.Found found = accounts.find(statement, MOVED);
        if (frozen) {
          victim.endpoint.freeze();
        } else {
          victim.kill();
        }
        Batch changed = accounts.batchOf(List.of(new Accounts.Row(MOVED, 0, 1)));
        statement.update(accounts.table, found.rowIds(), found.rows(), changed);
        statement.insert(accounts.table, accounts.batchOf(List.of(new Accounts.Row(added, 0, 1))));
        statement.complete();
      }
      // The other's lock is freed although its client is idle.
      accounts.add(spared, OTHER_SAFE, 1);
      spared.commit();
      assertThat(accounts.read(reader)).isEqualTo(before);
      assertFails(ErrorCode.TRANSACTION_ROLLED_BACK, "leaf:", () -> accounts.read(doomed));
      assertFails(ErrorCode.TRANSACTION_ROLLED_BACK, "leaf:", doomed::commit);
    }
    assertThat(balances())
        .isEqualTo(Map.of(SAFE, 1L, OTHER_SAFE, 1L, MOVED, 1L, added, 1L, OTHER_MOVED, 7L));
  }

  @Test
  void aStatementThatAloneHadUsedTheLostPrimaryCanRunAgain() {
    try (Transaction transaction = cluster.begin()) {
      accounts.add(transaction, SAFE, 1);
      SqlException failure =
          catchThrowableOfType(
              SqlException.class,
              () ->
                  Accounts.run(
                      transaction,
                      statement -> {
                        accounts.update(statement, SAFE, row -> row.plus(10));
                        accounts.update(statement, MOVED, row -> row.plus(10));
                        victim.kill();
                      }));
      assertThat(failure.code()).isEqualTo(ErrorCode.NODE_UNAVAILABLE);
      assertThat(transaction.isRolledBack()).isFalse();
      assertFails(
          ErrorCode.INTERRUPTED,
          "",
          () -> new Recovery(() -> true).allowsRetry(transaction, failure));
      assertThat(new Recovery(() -> false).allowsRetry(transaction, failure)).isTrue();
      accounts.add(transaction, MOVED, 10);
      transaction.commit();
    }
    assertThat(balances()).containsEntry(SAFE, 1L).containsEntry(MOVED, 10L);
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void theHomesSuccessorTellsTheOutcomeOfACommit(boolean twoPhases, boolean reachesFollower) {
    try (Transaction transaction = cluster.begin()) {
      accounts.add(transaction, MOVED, 1);
      if (twoPhases) {
        accounts.add(transaction, SAFE, 1);
      }
      if (reachesFollower) {
        cluster.primaryOf(0).disk.beforeEachCall((_, path) -> killAtHomesLog(path));
        transaction.commit();
      } else {
        victim.disk.beforeEachCall((_, path) -> killAtHomesLog(path));
        SqlException failure = catchThrowableOfType(SqlException.class, transaction::commit);
        assertThat(failure.code()).isEqualTo(ErrorCode.TRANSACTION_ROLLED_BACK);
        assertThat(new Recovery(() -> false).allowsRetry(transaction, failure)).isTrue();
      }
    }
    assertThat(balances())
        .containsEntry(MOVED, reachesFollower ? 1L : 0L)
        .containsEntry(SAFE, reachesFollower && twoPhases ? 1L : 0L);
  }

  private void killAtHomesLog(Path path) {
    if (path.toString().matches(".*/partitions/\\d+-1/.*")) {
      victim.kill();
    }
  }

  @Test
  void aFragmentThatMeetsADamagedFileIsAnsweredByTheOtherCopy() {
    TableSchema items = cluster.createTable();
    cluster.insert(items, 0, 2000);
    cluster.aggregator().optimize(items, OptimizeMode.FULL);
    UUID sound = cluster.primaryOf(0).node().id();
    victim.close();
    // In every partition, since a fragment that has given rows cannot go elsewhere.
    List<Path> segments =
        victim.filesUnder("partitions").stream()
            .filter(file -> file.toString().endsWith(".segment"))
            .toList();
    assertThat(segments).isNotEmpty();
    segments.forEach(file -> victim.disk.flipBit(file, victim.disk.size(file) / 3));
    victim.start().awaitReady();
    cluster.awaitHealthy();
    // Not resumed, or it would be given primaries again before the read.
    new Administration(cluster.aggregator().directory()).handOver(sound).await(() -> false);
    assertThat(cluster.primaryOf(1)).isSameAs(victim);
    assertThat(cluster.read(items)).isEqualTo(SimulatedCluster.ids(0, 2000));
  }
}
