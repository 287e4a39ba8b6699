package io.teraleaf.cluster;

import static io.teraleaf.cluster.SimulatedCluster.DATABASE;
import static io.teraleaf.cluster.SimulatedCluster.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.aggregator.Indexes;
import io.teraleaf.cluster.aggregator.TableSizes;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.leaf.PartitionStats;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.cluster.transaction.CommitCounts;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableOptions;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.sql.statement.Statement.OptimizeMode;
import io.teraleaf.sql.statement.Statement.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Unique keys that do not contain the shard key, and changes to a table's indexes. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class KeyTableTest {
  private final SimulatedCluster cluster = new SimulatedCluster(1, Role.ALL, 2);
  private final Aggregator aggregator = cluster.aggregator();
  private final Indexes indexes = aggregator.indexes();

  @AfterEach
  void close() {
    cluster.close();
  }

  private Accounts withCodes(boolean rowstore) {
    return new Accounts(
        cluster, Accounts.options(rowstore, false), Accounts.PRIMARY, Accounts.UNIQUE_CODE);
  }

  private long storedRows() {
    return cluster.nodes.stream()
        .mapToLong(node -> node.node().stats().storage().orElseThrow().tables().rows())
        .sum();
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false"})
  void ofRacingInsertsOfOneKeyExactlyOneWins(boolean rowstore, boolean sameId) {
    Accounts accounts = withCodes(rowstore);
    int codes = 40;
    AtomicIntegerArray winners = new AtomicIntegerArray(codes + 1);
    Parallel.forEach(
        SimulatedCluster.ids(0, 5),
        thread -> {
          Random random = new Random(thread);
          for (int code = 1; code <= codes; code++) {
            Accounts.Row row = new Accounts.Row(sameId ? code : thread * 1000 + code, code, 0);
            try (Transaction transaction = cluster.begin()) {
              accounts.insert(transaction, row);
              if (thread == 0 || random.nextBoolean()) {
                transaction.commit();
                winners.incrementAndGet(code);
              }
            } catch (SqlException e) {
              assertThat(e)
                  .hasMessage(
                      "Duplicate entry '%d' for key '%s'", code, sameId ? "PRIMARY" : "code");
            }
          }
        });
    assertThat(IntStream.rangeClosed(1, codes).map(winners::get)).containsOnly(1);
    assertThat(accounts.read()).hasSize(codes);
    assertThat(accounts.hiddenCodes()).isEqualTo(SimulatedCluster.ids(1, codes));
  }

  @Test
  void anUpdateThatKeepsTheKeyStaysInOnePartition() {
    Accounts accounts = withCodes(false);
    accounts.insert(new Accounts.Row(Accounts.idIn(0, 0), Accounts.idIn(1, 0), 0));
    accounts.commit(transaction -> accounts.add(transaction, Accounts.idIn(0, 0), 1));
    assertThat(aggregator.commitCounts())
        .extracting(CommitCounts::twoPhase, CommitCounts::onePhase)
        .containsExactly(1L, 1L);
  }

  @Test
  void aKeyThatIsBeingGivenUpIsWaitedFor() {
    Accounts accounts = withCodes(false);
    accounts.insert(new Accounts.Row(1, 7, 0));
    try (Transaction giver = cluster.begin();
        Transaction taker = cluster.begin()) {
      accounts.update(giver, 1, row -> row.withCode(0));
      Blocked waiter = Blocked.in(taker, () -> accounts.insert(taker, new Accounts.Row(2, 7, 0)));
      giver.commit();
      waiter.succeeds();
      taker.commit();
    }
    assertThat(accounts.hiddenCodes()).containsExactly(7L);
  }

  @Test
  void theHiddenRowsGoWithTheirIndexOrTable() {
    Accounts accounts = withCodes(false);
    TableSchema table = accounts.table;
    accounts.insert(new Accounts.Row(1, 1, 0), new Accounts.Row(2, 0, 0));
    assertThat(storedRows()).isEqualTo(3);
    indexes.drop(table, table.indexes().getLast().id());
    assertThat(storedRows()).isEqualTo(2);
    accounts.insert(new Accounts.Row(3, 1, 0));

    Accounts truncated = withCodes(false);
    truncated.insert(new Accounts.Row(1, 1, 0));
    aggregator.truncate(new TableName(DATABASE, truncated.table.name()));
    assertThat(storedRows()).isEqualTo(3);
    TableSchema emptied = aggregator.catalog().requireTable(DATABASE, truncated.table.name());
    truncated.commit(transaction ->
        Accounts.run(
            transaction,
            statement ->
                statement.insert(emptied, truncated.batchOf(List.of(new Accounts.Row(2, 1, 0))))));
    assertThat(storedRows()).isEqualTo(5);
    aggregator.dropTables(List.of(new TableName(DATABASE, emptied.name())), false);
    assertThat(storedRows()).isEqualTo(3);
  }

  @Test
  void aKeyThatIsBeingCheckedRefusesNewDuplicatesAndToleratesMissingEntries() {
    Accounts accounts = new Accounts(cluster, TableOptions.DEFAULT, Accounts.PRIMARY);
    accounts.insert(new Accounts.Row(1, 5, 0), new Accounts.Row(2, 5, 0));
    indexes.add(accounts.table, Accounts.UNIQUE_CODE.withState(IndexSchema.State.CHECKING));
    // These statements still name the first version of the table.
    accounts.insert(new Accounts.Row(3, 6, 0));
    assertFails(
        ErrorCode.DUPLICATE_KEY, "'code'", () -> accounts.insert(new Accounts.Row(4, 6, 0)));
    accounts.commit(transaction -> accounts.delete(transaction, 1));
    assertThat(accounts.hiddenCodes()).containsExactly(6L);
    accounts.commit(transaction ->
        assertFails(
            ErrorCode.TABLE_CHANGED,
            "has changed",
            () ->
                Accounts.run(
                    transaction,
                    statement ->
                        statement.delete(
                            accounts.table,
                            accounts.find(statement, 3).rowIds(),
                            List.of(),
                            Batch.ONE_EMPTY_ROW))));
    assertThat(accounts.read()).hasSize(2);
  }

  @Test
  void aNewVersionWaitsOnlyForTheWritersOfOlderOnes() {
    Accounts accounts = new Accounts(cluster, TableOptions.DEFAULT, Accounts.PRIMARY);
    try (Transaction older = cluster.begin();
        Transaction newer = cluster.begin()) {
      accounts.insert(older, new Accounts.Row(1, 1, 0));
      TableSchema next =
          indexes.add(accounts.table, Accounts.UNIQUE_CODE.withState(IndexSchema.State.BUILDING));
      accounts.insert(newer, new Accounts.Row(2, 2, 0));
      assertFails(
          ErrorCode.LOCK_WAIT_TIMEOUT,
          next.name(),
          () -> indexes.awaitOlderWriters(next, Duration.ZERO, () -> false));
      assertFails(
          ErrorCode.INTERRUPTED,
          "interrupted",
          () -> indexes.awaitOlderWriters(next, Duration.ofHours(1), () -> true));
      Thread.startVirtualThread(older::commit);
      indexes.awaitOlderWriters(next, Duration.ofHours(1), () -> false);
      assertThat(accounts.read()).hasSize(1);
    }
  }

  @Test
  void indexesHaveIdsOfTheirOwnAndNamesThatDiffer() {
    TableSchema first = withCodes(false).table;
    TableSchema second = withCodes(false).table;
    assertThat(
            Stream.of(first, second)
                .flatMap(table ->
                    Stream.concat(
                        Stream.of(table.id()), table.indexes().stream().map(IndexSchema::id))))
        .hasSize(6)
        .doesNotHaveDuplicates();
    assertFails(
        ErrorCode.DUPLICATE_KEY_NAME, "'code'", () -> indexes.add(first, Accounts.UNIQUE_CODE));
    assertFails(
        ErrorCode.MULTIPLE_PRIMARY_KEYS, "primary", () -> indexes.add(first, Accounts.PRIMARY));
    assertFails(ErrorCode.TABLE_CHANGED, first.name(), () -> indexes.drop(first, second.id()));
  }

  @Test
  void sizesComeFromEveryLeafAndTheRowCountFollowsWrites() {
    TableSchema table = cluster.createTable();
    TableSizes sizes = aggregator.sizes();
    assertThat(sizes.approximateRows(table)).isZero();
    cluster.insert(table, 0, 800);
    assertThat(sizes.approximateRows(table)).isEqualTo(800);
    cluster.insert(table, 800, 10);
    assertThat(sizes.approximateRows(table)).isEqualTo(800);
    aggregator.optimize(table, OptimizeMode.FULL);
    assertThat(sizes.stats(table)).map(PartitionStats::partition).containsExactly(0, 1, 2, 3);
    assertThat(sizes.segments(table).stream().mapToInt(each -> each.segment().rows()).sum())
        .isEqualTo(810);
    cluster.insert(table, 810, 190);
    assertThat(sizes.approximateRows(table)).isEqualTo(1000);
  }
}
