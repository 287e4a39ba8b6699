package io.teraleaf.e2e.bench.tpch;

import io.teraleaf.e2e.cluster.Cluster;
import io.teraleaf.e2e.cluster.Member;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Http;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;

/** Times how long leaves go on working after KILL QUERY, or after {@code max_execution_time}. */
record Stops(Bench bench, Cluster cluster, Connection connection) {
  private static final double TARGET_SECONDS = 1;
  private static final Duration RUN_TIME = Duration.ofMillis(1500);
  private static final int INTERRUPTED = 1317;
  private static final int TIMED_OUT = 3024;
  private static final Pattern IDLE = Pattern.compile("(?m)^teraleaf_fragments_running 0\\.0$");

  /** Each has the rows of a large cross join go through another kind of operator. */
  private static final List<String> ENDLESS =
      List.of(
          "SELECT COUNT(*) FROM lineitem a JOIN lineitem b ON a.l_extendedprice + b.l_tax < 0",
          """
          SELECT COUNT(*) FROM (SELECT DISTINCT a.l_comment, b.l_comment c FROM lineitem a \
          JOIN lineitem b ON a.l_linenumber = b.l_linenumber) pairs\
          """,
          "SELECT l_comment, o_comment FROM lineitem, orders ORDER BY 1, 2",
          """
          SELECT MAX(place) FROM (SELECT RANK() OVER (PARTITION BY l_partkey ORDER BY o_comment) place \
          FROM lineitem, orders) ranked\
          """);

  void measure() throws IOException, InterruptedException, SQLException {
    double[] killed = new double[ENDLESS.size()];
    double[] timedOut = new double[ENDLESS.size()];
    for (int index = 0; index < ENDLESS.size(); index++) {
      killed[index] = afterKill(ENDLESS.get(index));
      timedOut[index] = afterTimeLimit(ENDLESS.get(index));
    }
    String beside = "joins, a group-by, a sort and a window";
    bench
        .findings()
        .addWorstTime("Two leaves are idle after KILL QUERY", killed, beside, TARGET_SECONDS);
    bench
        .findings()
        .addWorstTime("The same after max_execution_time", timedOut, beside, TARGET_SECONDS);
  }

  private double afterKill(String query) throws IOException, InterruptedException, SQLException {
    String kill = "KILL QUERY " + Sql.value(connection, "SELECT CONNECTION_ID()");
    try (Connection other = cluster.connect()) {
      FutureTask<Long> killedAt =
          new FutureTask<>(() -> {
            Thread.sleep(RUN_TIME);
            long now = System.nanoTime();
            Sql.execute(other, kill);
            return now;
          });
      Thread.startVirtualThread(killedAt);
      runUntil(INTERRUPTED, query);
      return secondsUntilIdle(killedAt.get());
    } catch (ExecutionException e) {
      throw new SQLException("KILL failed", e);
    }
  }

  private double afterTimeLimit(String query)
      throws IOException, InterruptedException, SQLException {
    Sql.execute(connection, "SET max_execution_time = " + RUN_TIME.toMillis());
    long deadline = System.nanoTime() + RUN_TIME.toNanos();
    runUntil(TIMED_OUT, query);
    double seconds = secondsUntilIdle(deadline);
    Sql.execute(connection, "SET max_execution_time = 0");
    return seconds;
  }

  private void runUntil(int error, String query) throws SQLException {
    try {
      Sql.execute(connection, query);
    } catch (SQLException e) {
      if (e.getErrorCode() == error) {
        return;
      }
      throw e;
    }
    throw new IllegalStateException("It ended by itself: " + query);
  }

  private double secondsUntilIdle(long sinceNanos) throws IOException, InterruptedException {
    for (Member leaf : cluster.leaves()) {
      while (!IDLE.matcher(Http.get(leaf.process(), "/metrics").body()).find()) {
        if (System.nanoTime() - sinceNanos > Duration.ofMinutes(1).toNanos()) {
          throw new IllegalStateException(leaf + " is still at work after a minute");
        }
        Thread.sleep(10);
      }
    }
    return (System.nanoTime() - sinceNanos) / 1e9;
  }
}
