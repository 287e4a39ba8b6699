package io.teraleaf.cluster;

import static io.teraleaf.cluster.SimulatedCluster.DATABASE;
import static io.teraleaf.cluster.SimulatedCluster.assertFails;
import static io.teraleaf.cluster.SimulatedCluster.ids;
import static io.teraleaf.cluster.SimulatedCluster.insert;
import static io.teraleaf.cluster.SimulatedCluster.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.cluster.transaction.CommitCounts;
import io.teraleaf.cluster.transaction.Isolation;
import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.statement.Statement.OptimizeMode;
import io.teraleaf.sql.statement.Statement.TableName;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Runs on an aggregator with one leaf in its process and one across the network. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TransactionTest {
  private static final TableName ITEMS = new TableName(DATABASE, "items");

  private final SimulatedCluster cluster = new SimulatedCluster(1, Role.ALL, 1);
  private final TableSchema table = cluster.createTable();
  private final SimulatedNode remote = cluster.nodes.getLast();

  @AfterEach
  void close() {
    cluster.close();
  }

  @Test
  void aTransactionSeesItsEarlierStatementsAndOthersSeeThemAfterCommit() {
    try (Transaction transaction = cluster.begin()) {
      insert(transaction, table, 0, 30);
      try (StatementScope statement = transaction.startStatement()) {
        statement.insert(table, rows(30, 30));
        assertThat(cluster.read(statement, table)).isEqualTo(ids(0, 30));
        statement.complete();
      }
      assertThat(cluster.read(transaction, table)).isEqualTo(ids(0, 60));
      assertThat(cluster.read(table)).isEmpty();
      transaction.commit();
    }
    assertThat(cluster.read(table)).isEqualTo(ids(0, 60));
  }

  @Test
  void anUndoneStatementLeavesTheOthers() {
    try (Transaction transaction = cluster.begin()) {
      insert(transaction, table, 0, 1);
      try (StatementScope undone = transaction.startStatement()) {
        undone.insert(table, rows(100, 5000));
      }
      insert(transaction, table, 1, 29);
      transaction.commit();
    }
    try (Transaction rolledBack = cluster.begin()) {
      insert(rolledBack, table, 100, 30);
    }
    assertThat(cluster.read(table)).isEqualTo(ids(0, 30));
  }

  @Test
  void threadsInsertIntoOneStatement() {
    try (Transaction transaction = cluster.begin();
        StatementScope statement = transaction.startStatement()) {
      Parallel.forEach(ids(0, 8), part -> statement.insert(table, rows(part * 1000, 1000)));
      statement.complete();
      transaction.commit();
    }
    assertThat(cluster.read(table)).isEqualTo(ids(0, 8000));
  }

  @Test
  void smallInsertsWithoutAShardKeyCommitInOnePhaseOnEachPartitionInTurn() {
    TableSchema keyless = cluster.createTable(DATABASE, "log", false);
    for (long turn = 0; turn < 4; turn++) {
      try (Transaction transaction = cluster.begin()) {
        insert(transaction, keyless, turn * 20, 10);
        insert(transaction, keyless, turn * 20 + 10, 10);
        transaction.commit();
      }
    }
    assertThat(cluster.aggregator().commitCounts()).isEqualTo(new CommitCounts(4, 0, 0, 0));
    assertThat(cluster.nodes)
        .extracting(node -> node.node().stats().storage().orElseThrow().tables().rows())
        .containsExactly(40L, 40L);
  }

  @Test
  void aRepeatableReadKeepsItsSnapshotAndItsFilesUntilItEnds() {
    for (long part = 0; part < 3; part++) {
      cluster.insert(table, part * 100, 100);
      cluster.aggregator().optimize(table, OptimizeMode.FLUSH);
    }
    int filesBefore = remote.filesUnder("partitions").size();
    try (Transaction reader = cluster.aggregator().begin(Isolation.REPEATABLE_READ, true)) {
      assertThat(cluster.read(reader, table)).isEqualTo(ids(0, 300));
      cluster.insert(table, 300, 100);
      cluster.aggregator().optimize(table, OptimizeMode.FULL);
      assertThat(cluster.read(reader, table)).isEqualTo(ids(0, 300));
      assertFails(ErrorCode.READ_ONLY_TRANSACTION, "READ ONLY", () -> insert(reader, table, 0, 1));
    }
    cluster.aggregator().optimize(table, OptimizeMode.FULL);
    assertThat(remote.filesUnder("partitions")).hasSizeLessThan(filesBefore);
    assertThat(cluster.read(table)).isEqualTo(ids(0, 400));
  }

  @Test
  void noSnapshotIsTornByConcurrentCommitsOnSkewedClocks() {
    remote.close();
    cluster.awaitOnline(1);
    remote.clockOffset = Duration.ofMinutes(5);
    remote.start().awaitReady();
    AtomicInteger writing = new AtomicInteger(3);
    Parallel.forEach(
        ids(0, 5),
        thread -> {
          if (thread < 3) {
            try {
              for (long group = thread; group < 150; group += 3) {
                cluster.insert(table, group * 16, 16);
                assertThat(cluster.read(table)).contains(group * 16);
              }
            } finally {
              writing.decrementAndGet();
            }
          }
          while (writing.get() > 0 && thread >= 3) {
            Map<Long, Long> rowsByGroup =
                cluster.read(table).stream()
                    .collect(Collectors.groupingBy(id -> id / 16, Collectors.counting()));
            assertThat(rowsByGroup.values()).allMatch(count -> count == 16);
          }
        });
    assertThat(cluster.read(table)).isEqualTo(ids(0, 150 * 16));
  }

  @Test
  void aLeafThatRestartsTakesTheWholeTransactionWithIt() {
    try (Transaction transaction = cluster.begin()) {
      insert(transaction, table, 0, 30);
      remote.powerOff();
      remote.start().awaitReady();
      ErrorCode code = ErrorCode.TRANSACTION_ROLLED_BACK;
      assertFails(code, "leaf:1", () -> cluster.read(transaction, table));
      assertFails(code, "leaf:1", () -> insert(transaction, table, 30, 30));
      assertFails(code, "leaf:1", transaction::commit);
    }
    assertThat(cluster.read(table)).isEmpty();
  }

  @Test
  void aLeafDropsTheOpenTransactionsOfALostAggregator() {
    LongSupplier memory = () -> remote.node().stats().storage().orElseThrow().memoryBytes();
    long idle = memory.getAsLong();
    insert(cluster.begin(), table, 0, 100);
    assertThat(memory.getAsLong()).isGreaterThan(idle);
    cluster.nodes.getFirst().kill();
    SimulatedCluster.awaitThat(() -> memory.getAsLong() == idle);
  }

  @Test
  void aTruncatedTableFailsItsOpenTransactionAndOldPlans() {
    cluster.insert(table, 0, 30);
    try (Transaction transaction = cluster.begin()) {
      insert(transaction, table, 30, 30);
      cluster.aggregator().truncate(ITEMS);
      assertFails(ErrorCode.TRANSACTION_ROLLED_BACK, "shop.items", transaction::commit);
    }
    assertFails(ErrorCode.TABLE_CHANGED, "shop.items", () -> cluster.read(table));
    assertThat(cluster.read(cluster.aggregator().catalog().requireTable(DATABASE, "items")))
        .isEmpty();
  }

  @Test
  void truncationRacingWithWritesAndScansGivesWholeStatementsOrClearErrors() {
    AtomicInteger truncations = new AtomicInteger();
    Parallel.forEach(
        ids(0, 3),
        thread -> {
          while (truncations.get() < 30) {
            TableSchema current = cluster.aggregator().catalog().requireTable(DATABASE, "items");
            try {
              cluster.insert(current, 0, 16);
              assertThat(cluster.read(current).size() % 16).isZero();
            } catch (SqlException e) {
              assertThat(e.code())
                  .as(e.getMessage())
                  .isIn(ErrorCode.TABLE_CHANGED, ErrorCode.TRANSACTION_ROLLED_BACK);
            } finally {
              if (thread == 0) {
                truncations.incrementAndGet();
                cluster.aggregator().truncate(ITEMS);
              }
            }
          }
        });
  }

  @Test
  void writingToASecondDatabaseIsRefusedAndLosesNothing() {
    TableSchema other = cluster.createTable("other", "items", true);
    try (Transaction transaction = cluster.begin()) {
      insert(transaction, table, 0, 30);
      assertFails(ErrorCode.NOT_SUPPORTED, "several", () -> insert(transaction, other, 0, 1));
      transaction.commit();
    }
    assertThat(cluster.read(table)).isEqualTo(ids(0, 30));
  }
}
