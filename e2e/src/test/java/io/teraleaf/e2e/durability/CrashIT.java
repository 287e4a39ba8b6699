package io.teraleaf.e2e.durability;

import static org.awaitility.Awaitility.await;

import io.teraleaf.e2e.harness.Deployment;
import io.teraleaf.e2e.harness.Seeds;
import io.teraleaf.e2e.jdbc.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** SIGKILL at random moments of inserts, loads, flushes, merges and recovery. */
class CrashIT {
  private static final int ROUNDS = Integer.getInteger("rounds", 6);
  private static final int MAX_DELAY_MILLIS = 800;

  private final Ledger ledger = new Ledger();

  private interface Step {
    void run(Connection connection, Random random) throws SQLException;
  }

  private final List<Step> steps =
      List.of(
          (connection, random) ->
              ledger.insert(connection, random.nextBoolean() ? 1 : random.nextInt(2, 300)),
          (connection, random) -> ledger.insertInTransaction(connection, random.nextInt(1, 50)),
          (connection, random) -> ledger.load(connection, random.nextInt(100, 40_000)),
          (connection, random) ->
              Sql.execute(
                  connection,
                  "OPTIMIZE TABLE ledger " + List.of("FLUSH", "", "FULL").get(random.nextInt(3))),
          (connection, _) -> ledger.verify(connection));

  @ParameterizedTest
  @EnumSource
  void noAcknowledgedRowIsLostAndNoStatementIsHalfKept(Deployment.Shape shape, @TempDir Path folder)
      throws Exception {
    try (Deployment database =
        Deployment.start(
            shape,
            folder,
            node -> node.withFlag("--segment-rows", 8192).withFlag("--buffer-rows", 2048))) {
      try (Connection connection = database.connect()) {
        Ledger.create(connection);
      }
      for (int round = 0; round < ROUNDS; round++) {
        try {
          crashAndRecover(database, round);
        } catch (Exception | AssertionError failure) {
          throw new AssertionError(
              "Round %d on %s failed. Replay: %s -Drounds=%d"
                  .formatted(round, shape, Seeds.replay(CrashIT.class), ROUNDS),
              failure);
        }
      }
    }
  }

  private void crashAndRecover(Deployment database, int round) throws Exception {
    Random random = Seeds.random(round);
    int victim = round % database.size();
    killUnderLoad(database, victim, round, random.nextInt(MAX_DELAY_MILLIS));
    database.relaunch(victim);
    if (random.nextInt(3) == 0) {
      // Not a wait for anything: the pause picks the moment of a second crash, during the start.
      Thread.sleep(random.nextInt(500, 2000));
      database.node(victim).kill();
      database.relaunch(victim);
    }
    database.awaitWhole();
    try (Connection connection = database.connect("books")) {
      ledger.settle(connection);
    }
  }

  /** Kills the node a while after every kind of step has succeeded once. */
  private void killUnderLoad(Deployment database, int victim, int round, int delayMillis)
      throws Exception {
    AtomicBoolean killed = new AtomicBoolean();
    CountDownLatch allUnderWay = new CountDownLatch(steps.size());
    List<Future<?>> workers = new ArrayList<>();
    ExecutorService pool = Executors.newCachedThreadPool();
    try {
      for (Step step : steps) {
        Random random = Seeds.random(round, workers.size());
        workers.add(pool.submit(() -> repeat(database, step, random, allUnderWay, killed)));
      }
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> allUnderWay.getCount() == 0 || workers.stream().anyMatch(Future::isDone));
      Thread.sleep(delayMillis);
    } finally {
      killed.set(true);
      database.node(victim).kill();
      pool.shutdown();
    }
    for (Future<?> worker : workers) {
      worker.get(2, TimeUnit.MINUTES);
    }
  }

  /** Gives the number of steps completed. Only the crash excuses an error. */
  private static int repeat(
      Deployment database, Step step, Random random, CountDownLatch underWay, AtomicBoolean killed)
      throws SQLException {
    int completed = 0;
    try (Connection connection = database.connect("books")) {
      while (!killed.get()) {
        step.run(connection, random);
        if (completed++ == 0) {
          underWay.countDown();
        }
      }
    } catch (SQLException e) {
      if (!killed.get()) {
        throw e;
      }
    }
    return completed;
  }
}
