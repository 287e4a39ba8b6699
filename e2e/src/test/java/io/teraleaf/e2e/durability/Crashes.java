package io.teraleaf.e2e.durability;

import static org.awaitility.Awaitility.await;

import io.teraleaf.e2e.harness.Deployment;
import io.teraleaf.e2e.harness.Seeds;
import io.teraleaf.e2e.jdbc.Step;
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

/** Kills the nodes of a database in turn, at random moments of some repeated steps. */
record Crashes(Deployment database, String name, List<Step> steps, int maxDelayMillis) {
  static final int ROUNDS = Integer.getInteger("rounds", 2);

  interface Check {
    void run(Connection connection) throws SQLException;
  }

  /** Runs the check after each recovery. */
  void run(Class<?> test, Check check) {
    for (int round = 0; round < ROUNDS; round++) {
      try {
        crashAndRecover(round);
        try (Connection connection = database.connect(name)) {
          check.run(connection);
        }
      } catch (Exception | AssertionError failure) {
        throw new AssertionError(
            "Round %d on %d nodes failed. Replay: %s -Drounds=%d"
                .formatted(round, database.size(), Seeds.replay(test), ROUNDS),
            failure);
      }
    }
  }

  private void crashAndRecover(int round) throws Exception {
    Random random = Seeds.random(round);
    int victim = round % database.size();
    killUnderLoad(victim, round, random.nextInt(maxDelayMillis));
    database.relaunch(victim);
    if (random.nextBoolean()) {
      // Not a wait for anything: the pause picks the moment of a second crash, during the start.
      Thread.sleep(random.nextInt(500, 1500));
      database.node(victim).kill();
      database.relaunch(victim);
    }
    database.awaitWhole();
  }

  /** Kills the node a while after every step has succeeded once. */
  private void killUnderLoad(int victim, int round, int delayMillis) throws Exception {
    AtomicBoolean killed = new AtomicBoolean();
    CountDownLatch allUnderWay = new CountDownLatch(steps.size());
    List<Future<?>> workers = new ArrayList<>();
    ExecutorService pool = Executors.newCachedThreadPool();
    try {
      for (Step step : steps) {
        Random random = Seeds.random(round, workers.size());
        workers.add(pool.submit(() -> repeat(step, random, allUnderWay, killed)));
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
  private int repeat(Step step, Random random, CountDownLatch underWay, AtomicBoolean killed)
      throws SQLException {
    int completed = 0;
    try (Connection connection = database.connect(name)) {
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
