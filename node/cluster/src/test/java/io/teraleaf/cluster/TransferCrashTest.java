package io.teraleaf.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.cluster.transaction.Isolation;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.sql.statement.Statement.OptimizeMode;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Transfers from several threads, with flushes and merges, while nodes fail at a frame or a disk
 * call that the seed chooses. {@code -Dteraleaf.seeds=N} runs more seeds.
 */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TransferCrashTest {
  private static final int ACCOUNTS = 10;
  private static final int WRITERS = 3;
  private static final int ROUNDS = 4;
  private static final int TRANSFERS = 10;

  /** What the clients were told. Each writer counts its transfers in a row of its own. */
  private final AtomicLongArray committed = new AtomicLongArray(WRITERS);

  private final AtomicLongArray unknown = new AtomicLongArray(WRITERS);
  private volatile boolean struck;

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("io.teraleaf.cluster.CommitCrashTest#seeds")
  void transfersKeepTheirTotalInEverySnapshotAndNoneIsLost(long seed) {
    Random random = new Random(seed);
    Role founder = seed % 2 == 0 ? Role.ALL : Role.AGGREGATOR;
    boolean reference = seed % 6 >= 4;
    try (SimulatedCluster cluster =
        new SimulatedCluster(seed, founder, founder == Role.ALL ? 1 : 2)) {
      IndexSchema[] keys =
          seed % 12 >= 10
              ? new IndexSchema[0]
              : new IndexSchema[] {Accounts.PRIMARY, Accounts.UNIQUE_CODE};
      Accounts accounts = new Accounts(cluster, Accounts.options(seed % 4 >= 2, reference), keys);
      accounts.insert(
          LongStream.range(-WRITERS, ACCOUNTS)
              .mapToObj(id -> new Accounts.Row(id, id + 100, 0))
              .toArray(Accounts.Row[]::new));
      for (int round = 0; round < ROUNDS; round++) {
        runUntilFault(cluster, accounts, random);
        List<Accounts.Row> rows = accounts.read();
        assertBalanced(rows);
        for (int writer = 0; writer < WRITERS; writer++) {
          long count = rows.get(writer).balance();
          assertThat(count)
              .isBetween(committed.get(writer), committed.get(writer) + unknown.get(writer));
          committed.set(writer, count);
          unknown.set(writer, 0);
        }
        if (reference) {
          assertThat(accounts.copies()).containsExactly(rows, rows);
        } else {
          assertThat(accounts.hiddenCodes())
              .isEqualTo(rows.stream().map(Accounts.Row::code).sorted().toList());
        }
      }
      assertThat(IntStream.range(0, WRITERS).mapToLong(committed::get).sum()).isPositive();
    }
  }

  private void runUntilFault(SimulatedCluster cluster, Accounts accounts, Random random) {
    List<SimulatedNode> victims =
        random.nextInt(4) == 0
            ? cluster.nodes
            : List.of(cluster.nodes.get(random.nextInt(cluster.nodes.size())));
    boolean powerLoss = random.nextInt(4) > 0;
    // Half of the faults come at a disk call, and so in some phase of a commit, flush or merge.
    boolean atDisk = random.nextBoolean();
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    // At once, since a reader may be waiting for a transaction whose home is down.
    CompletableFuture<Void> restarted =
        over.thenRunAsync(
            () -> CommitCrashTest.restart(powerLoss ? victims : List.of(), random),
            Thread::startVirtualThread);
    long threadSeed = random.nextLong();
    Trigger trigger =
        new Trigger(
            atDisk ? 60 + random.nextInt(300) : 600 + random.nextInt(1500),
            () -> {
              struck = true;
              victims.forEach(powerLoss ? CommitCrashTest::crash : node -> node.endpoint.cut());
              over.complete(true);
            });
    struck = false;
    if (atDisk) {
      cluster.nodes.forEach(node -> node.disk.beforeEachCall((_, _) -> trigger.step()));
    } else {
      cluster.network.beforeEachFrame(trigger::step);
    }
    Parallel.forEach(
        SimulatedCluster.ids(0, WRITERS + 1),
        thread -> {
          Random own = new Random(threadSeed + thread);
          for (int turn = 0; turn < TRANSFERS && !struck; turn++) {
            try {
              if (thread < WRITERS) {
                transfer(cluster, accounts, thread.intValue(), own);
              } else {
                audit(cluster, accounts, own);
              }
            } catch (SqlException e) {
              if (!struck) {
                assertThat(e.code())
                    .as(e.getMessage())
                    .isIn(ErrorCode.DEADLOCK, ErrorCode.WRITE_CONFLICT, ErrorCode.DUPLICATE_KEY);
              }
            }
          }
        });
    trigger.disarm();
    over.complete(true);
    restarted.join();
    cluster.awaitOnline(2);
  }

  private void transfer(SimulatedCluster cluster, Accounts accounts, int writer, Random random) {
    Isolation isolation =
        random.nextBoolean() ? Isolation.READ_COMMITTED : Isolation.REPEATABLE_READ;
    long amount = random.nextInt(100);
    long newCode = 1L + random.nextInt(30);
    try (Transaction transaction = cluster.aggregator().begin(isolation, false)) {
      accounts.add(transaction, random.nextInt(ACCOUNTS), -amount);
      accounts.update(
          transaction,
          random.nextInt(ACCOUNTS),
          row -> amount % 3 == 0 ? row.plus(amount).withCode(newCode) : row.plus(amount));
      accounts.add(transaction, writer - WRITERS, 1);
      transaction.commit();
      committed.incrementAndGet(writer);
    } catch (SqlException e) {
      if (e.code() == ErrorCode.COMMIT_OUTCOME_UNKNOWN) {
        unknown.incrementAndGet(writer);
      }
      throw e;
    }
  }

  private static void audit(SimulatedCluster cluster, Accounts accounts, Random random) {
    try (Transaction reader = cluster.aggregator().begin(Isolation.REPEATABLE_READ, true)) {
      List<Accounts.Row> rows = accounts.read(reader);
      assertBalanced(rows);

      if (random.nextBoolean()) {
        cluster
            .aggregator()
            .optimize(
                accounts.table, random.nextBoolean() ? OptimizeMode.FLUSH : OptimizeMode.FULL);
      }
      assertThat(accounts.read(reader)).isEqualTo(rows);
    }
  }

  private static void assertBalanced(List<Accounts.Row> rows) {
    assertThat(rows)
        .map(Accounts.Row::id)
        .isEqualTo(SimulatedCluster.ids(-WRITERS, WRITERS + ACCOUNTS));
    assertThat(rows.stream().skip(WRITERS).mapToLong(Accounts.Row::balance).sum()).isZero();
  }
}
